include(${PROJECT_SOURCE_DIR}/cmake/Web.cmake)

eyebake_library(page_assets)
eyebake_bundle(farm.css page.css --minify)
# three.js is ten times the rest, so it is fetched only to show a model.
eyebake_bundle(farm.js main.ts --minify --format=esm
               --external:*/model_stage.js)
eyebake_bundle(model_stage.js model_stage.ts --minify --format=esm
               --alias:three=${THREE_JS_DIR})
eyebake_embed(page_assets index.html icon.svg farm.css farm.js model_stage.js)
