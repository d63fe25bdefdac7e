include(${PROJECT_SOURCE_DIR}/cmake/Web.cmake)

eyebake_typescript_tests()
