include(${PROJECT_SOURCE_DIR}/cmake/Web.cmake)

eyebake_typescript_tests()
add_test(NAME deploy.alerts_test
         COMMAND promtool test rules ${CMAKE_CURRENT_SOURCE_DIR}/alerts_test.yml)
