eyebake_test(bake_test bake)
eyebake_subdirectories()
