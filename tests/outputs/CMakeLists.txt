# Real consumers read one bake of the examples, made by the real programs.

set(python /usr/bin/python3 -B)
set(baked ${CMAKE_CURRENT_BINARY_DIR}/baked)

add_test(NAME outputs.bake
         COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/bake.py
                 ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/eyebake ${baked})
set_tests_properties(outputs.bake PROPERTIES FIXTURES_SETUP baked TIMEOUT 600)

set(environment EYEBAKE_OUT=${baked} EYEBAKE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    EYEBAKE_SANITIZE=${EYEBAKE_SANITIZE} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/farm)
file(GLOB tests CONFIGURE_DEPENDS *_test.py *_test.ts)
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  if(test MATCHES "\\.py$")
    add_test(NAME outputs.${name} COMMAND ${python} ${test})
  else()
    add_test(NAME outputs.${name}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/run-ts.sh ${test})
  endif()
  set_tests_properties(outputs.${name} PROPERTIES
    FIXTURES_REQUIRED baked ENVIRONMENT "${environment}" TIMEOUT 600)
endforeach()
