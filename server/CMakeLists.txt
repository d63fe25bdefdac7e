eyebake_subdirectories()
eyebake_program(eyebake-server server_commands)
