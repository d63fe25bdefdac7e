eyebake_library(memory common)
