add_executable(draw-examples main.cc)
target_link_libraries(draw-examples PRIVATE art)
set_target_properties(draw-examples PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                               ${PROJECT_BINARY_DIR}/test-bin)
