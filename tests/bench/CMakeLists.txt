find_package(benchmark CONFIG REQUIRED)

eyebake_subdirectories()
