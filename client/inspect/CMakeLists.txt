eyebake_subdirectories()
eyebake_control_library(inspect console guess import)
