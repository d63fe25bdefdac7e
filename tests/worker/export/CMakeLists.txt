eyebake_test(export_test export survey reconstruct art)
eyebake_subdirectories()
