eyebake_library(art common)
eyebake_test(art_test art)
eyebake_subdirectories()
