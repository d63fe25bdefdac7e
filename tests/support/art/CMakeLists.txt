eyebake_library(art common)
eyebake_subdirectories()
