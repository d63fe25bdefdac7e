# A folder is a library, and its tests are one program under tests/.

# eyebake_library(NAME [dependency...]): every .cc of this folder but main.cc.
function(eyebake_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "(/main|_test)\\.cc$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set_target_properties(${name} PROPERTIES EYEBAKE_FILES ${folder}/*)
  set_property(GLOBAL APPEND PROPERTY EYEBAKE_TARGETS ${name})
endfunction()

# The same, for a library that loops over pixels. Neither flag changes a result:
# they let those loops be vectorised.
function(eyebake_engine_library name)
  eyebake_library(${name} ${ARGN})
  if(NOT EYEBAKE_SANITIZE)
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O3>
                                           -fno-trapping-math)
  endif()
endfunction()

# The same, for a library that mostly parses, waits or calls others. It compiles
# a fifth sooner.
function(eyebake_control_library name)
  eyebake_library(${name} ${ARGN})
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# eyebake_simd_sources(FILE...): Highway includes each of these again for every
# instruction set, so it cannot share a unity build.
function(eyebake_simd_sources)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# eyebake_program(NAME [dependency...]): this folder's main.cc, installed.
function(eyebake_program name)
  add_executable(${name} main.cc)
  target_link_libraries(${name} PRIVATE CLI11::CLI11 version ${ARGN})
  # Parsing flags is not worth the optimiser's time.
  target_compile_options(${name} PRIVATE -O0)
  install(TARGETS ${name})
  set_property(GLOBAL APPEND PROPERTY EYEBAKE_TARGETS ${name})
endfunction()

# eyebake_test(NAME [dependency...]): every *_test.cc of this folder.
function(eyebake_test name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_support GTest::gmock
                                        GTest::gtest_main ${ARGN})
  # GoogleTest's macros take three times as long to compile when optimised.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                           ${PROJECT_BINARY_DIR}/test-bin)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600)
endfunction()

# eyebake_python_tests([VARIABLE=value...]): makes each *_test.py of this folder
# a test, which drives the built programs with these variables set.
function(eyebake_python_tests)
  set(tests ${PROJECT_SOURCE_DIR}/tests)
  set(environment EYEBAKE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
      EYEBAKE_SANITIZE=${EYEBAKE_SANITIZE}
      PYTHONPATH=${tests}/farm:${tests}/support ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB suites CONFIGURE_DEPENDS *_test.py)
  foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM name)
    add_test(NAME ${folder}.${name} COMMAND /usr/bin/python3 -B ${suite} -v)
    set_tests_properties(${folder}.${name} PROPERTIES
                         ENVIRONMENT "${environment}" TIMEOUT 1200)
  endforeach()
endfunction()

# Adds each child folder that has a CMakeLists.txt.
function(eyebake_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

function(eyebake_top_folder target out)
  get_target_property(folder ${target} SOURCE_DIR)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
  string(REGEX REPLACE "/.*" "" folder "${folder}")
  set(${out} ${folder} PARENT_SCOPE)
endfunction()

# No program links another's libraries, and only the worker links OpenVDB.
function(eyebake_check_layering)
  get_property(targets GLOBAL PROPERTY EYEBAKE_TARGETS)
  foreach(target IN LISTS targets)
    eyebake_top_folder(${target} home)
    get_target_property(links ${target} LINK_LIBRARIES)
    foreach(link IN LISTS links)
      if(link IN_LIST targets)
        eyebake_top_folder(${link} owner)
      elseif(link MATCHES "^OpenVDB::")
        set(owner worker)
      else()
        continue()
      endif()
      if(NOT owner MATCHES "^(${home}|common|formats|proto|viewer)$"
         AND NOT home MATCHES "^(tests|train)$")
        message(FATAL_ERROR
                "${target} in ${home}/ may not link ${link} of ${owner}/")
      endif()
    endforeach()
  endforeach()
endfunction()
