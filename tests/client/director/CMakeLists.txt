eyebake_test(director_test director)

# Built here as well, so that it has the project's warnings and lint.
add_executable(live_director
               ${PROJECT_SOURCE_DIR}/docs/examples/live_director/main.cc)
target_link_libraries(live_director PRIVATE eyebake::director)
set_target_properties(live_director PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                               ${PROJECT_BINARY_DIR}/test-bin)

add_test(NAME InstalledDirector.BuildsTheManualsExample
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
                 -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER}
                 -DFLAGS=$<$<BOOL:${EYEBAKE_SANITIZE}>:-fsanitize=address,undefined>
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/installed_test.cmake)

eyebake_subdirectories()
