eyebake_test(export_test export art)
eyebake_subdirectories()
