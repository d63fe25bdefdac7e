eyebake_control_library(corrections source_art json TinyGLTF::TinyGLTF)
