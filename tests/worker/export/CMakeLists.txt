eyebake_test(export_test assemble art TinyGLTF::TinyGLTF)
eyebake_subdirectories()
