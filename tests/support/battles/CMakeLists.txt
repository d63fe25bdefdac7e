eyebake_library(battles common)

add_executable(generate-battle main.cc)
target_link_libraries(generate-battle PRIVATE battles)
set_target_properties(generate-battle PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                 ${PROJECT_BINARY_DIR}/test-bin)
