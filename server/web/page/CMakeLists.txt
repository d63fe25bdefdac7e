include(${PROJECT_SOURCE_DIR}/cmake/Web.cmake)

eyebake_library(page_assets)
eyebake_bundle(farm.css page.css --minify)
eyebake_bundle(farm.js main.ts --minify --format=esm
               --alias:three=${THREE_JS_DIR})
eyebake_embed(page_assets index.html icon.svg farm.css farm.js)
