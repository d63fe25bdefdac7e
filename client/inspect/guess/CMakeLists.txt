eyebake_library(guess import)
