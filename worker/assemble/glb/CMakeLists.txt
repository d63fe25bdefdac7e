eyebake_control_library(glb_export gltf model PkgConfig::qhull)
