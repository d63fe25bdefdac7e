include(${PROJECT_SOURCE_DIR}/cmake/Web.cmake)

eyebake_control_library(reel console gltf out stage)
eyebake_bundle(player.js player.ts --minify)
eyebake_embed(reel player.js storyboard.css)
eyebake_subdirectories()
