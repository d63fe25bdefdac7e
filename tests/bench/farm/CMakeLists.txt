add_executable(farm_bench farm_bench.cc)
target_link_libraries(farm_bench PRIVATE rpc test_support version
                                         benchmark::benchmark_main)
target_compile_definitions(farm_bench PRIVATE
                           SERVER_PROGRAM="$<TARGET_FILE:eyebake-server>")
target_compile_options(farm_bench PRIVATE -O1)
set_target_properties(farm_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                            ${PROJECT_BINARY_DIR}/test-bin)
