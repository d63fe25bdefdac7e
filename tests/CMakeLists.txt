find_package(GTest CONFIG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
include(GoogleTest)

eyebake_subdirectories()
