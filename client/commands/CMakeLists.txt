eyebake_control_library(commands fetch reel)
