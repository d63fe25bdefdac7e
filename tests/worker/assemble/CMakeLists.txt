eyebake_test(assemble_test assemble)
