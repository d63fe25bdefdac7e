eyebake_test(reel_test local_studio TinyGLTF::TinyGLTF)
eyebake_subdirectories()
