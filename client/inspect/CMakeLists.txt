eyebake_subdirectories()
eyebake_library(inspect console guess import)
