# Real processes, driven as a user's scripts would drive them.
file(GLOB suites CONFIGURE_DEPENDS *_test.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME farm.${name} COMMAND /usr/bin/python3 -B ${suite} -v)
  set_tests_properties(farm.${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT
    "EYEBAKE_BIN=${PROJECT_BINARY_DIR}/bin;DISK_FAULT_LIBRARY=$<TARGET_FILE:disk_fault>;EYEBAKE_SANITIZE=${EYEBAKE_SANITIZE}")
endforeach()
