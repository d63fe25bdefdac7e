eyebake_library(gltf json)
