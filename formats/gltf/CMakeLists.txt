eyebake_control_library(gltf json)
