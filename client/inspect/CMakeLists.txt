eyebake_subdirectories()
eyebake_library(inspect guess import)
