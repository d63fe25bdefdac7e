include(${PROJECT_SOURCE_DIR}/cmake/Web.cmake)

eyebake_library(viewer absl::strings)
eyebake_bundle(report.js report/main.ts --minify --alias:three=${THREE_JS_DIR})
eyebake_bundle(report.css viewer.css --minify)
eyebake_embed(viewer report.css report.js)
