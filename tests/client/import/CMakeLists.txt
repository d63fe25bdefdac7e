eyebake_test(import_test import)

# The real programs, on files that Pillow and tests/support write.
set(modules ${PROJECT_SOURCE_DIR}/tests/farm:${PROJECT_SOURCE_DIR}/tests/support)
file(GLOB suites CONFIGURE_DEPENDS *_test.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME import.${name} COMMAND /usr/bin/python3 -B ${suite} -v)
  set_tests_properties(import.${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT
    "EYEBAKE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${modules}")
endforeach()
