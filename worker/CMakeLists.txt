eyebake_subdirectories()
eyebake_program(eyebake-worker agent)
