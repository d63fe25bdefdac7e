find_package(benchmark CONFIG REQUIRED)

add_executable(film_bench film_bench.cc)
target_link_libraries(film_bench PRIVATE battles local_studio test_support
                                         benchmark::benchmark_main)
set_target_properties(film_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                            ${PROJECT_BINARY_DIR}/test-bin)
