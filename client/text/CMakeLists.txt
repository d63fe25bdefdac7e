eyebake_library(text common)
