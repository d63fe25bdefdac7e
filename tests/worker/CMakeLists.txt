eyebake_subdirectories()
