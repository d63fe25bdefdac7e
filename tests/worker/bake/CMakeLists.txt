eyebake_test(bake_test bake art formats)
eyebake_subdirectories()
