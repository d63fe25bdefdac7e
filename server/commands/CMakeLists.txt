eyebake_library(server_commands daemon services web)
