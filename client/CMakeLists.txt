eyebake_subdirectories()
eyebake_program(eyebake cli)
