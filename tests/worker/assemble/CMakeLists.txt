eyebake_test(assemble_test assemble export TinyGLTF::TinyGLTF)
