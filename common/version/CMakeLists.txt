set(stamp ${CMAKE_CURRENT_BINARY_DIR}/version.cc)
add_custom_target(version_stamp
  COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -D OUT=${stamp}
          -D RELEASE=${PROJECT_VERSION}
          -D STAGES=${PROJECT_BINARY_DIR}/stages.cmake
          -P ${CMAKE_CURRENT_SOURCE_DIR}/stamp.cmake
  BYPRODUCTS ${stamp})
add_library(version STATIC ${stamp})
target_include_directories(version PUBLIC ${PROJECT_SOURCE_DIR})
