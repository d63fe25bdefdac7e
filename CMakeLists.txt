cmake_minimum_required(VERSION 3.25)
project(eyebake VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Redraws top-down RTS sprites at eye level")

option(EYEBAKE_TESTS "Build the tests and benchmarks" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Stages.cmake)
include(cmake/Targets.cmake)

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(formats)
add_subdirectory(viewer)
add_subdirectory(client)
add_subdirectory(server)
add_subdirectory(worker)
if(EYEBAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(train)
endif()

eyebake_check_layering()
eyebake_write_stages()
include(cmake/Package.cmake)
