eyebake_library(commands fetch reel)
