eyebake_test(common_test common)
eyebake_subdirectories()
