eyebake_library(reel battle_log console gltf out)
eyebake_subdirectories()
