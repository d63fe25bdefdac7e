eyebake_library(sound director common)
