add_executable(engine_bench engine_bench.cc plain_loop.cc)
eyebake_simd_sources(plain_loop.cc)
target_link_libraries(engine_bench PRIVATE draw import reconstruct test_support
                                           benchmark::benchmark_main)
set_target_properties(engine_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                              ${PROJECT_BINARY_DIR}/test-bin)
