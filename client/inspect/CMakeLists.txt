eyebake_library(inspect import)
