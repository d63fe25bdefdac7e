eyebake_engine_library(reconstruct cameras absl::flat_hash_map)

# Its subfolders are parts of this one library.
file(GLOB parts CONFIGURE_DEPENDS */*.cc)
target_sources(reconstruct PRIVATE ${parts})
set_target_properties(reconstruct PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources reconstruct SOURCES)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
eyebake_simd_sources(prior/convolve.cc shape/carve_column.cc stereo/paths.cc)
set_property(TARGET reconstruct APPEND PROPERTY EYEBAKE_FILES
             worker/reconstruct/*/*)

# The assembler reads the weights. Their hash makes the compiler's cache notice.
set(flags -Wa,-I${PROJECT_SOURCE_DIR})
foreach(prior turntable one_view)
  set(weights ${CMAKE_CURRENT_SOURCE_DIR}/prior/${prior}.bin)
  file(SHA256 ${weights} digest)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${weights})
  list(APPEND flags -DWEIGHTS_${prior}=${digest})
endforeach()
set_source_files_properties(prior/network.cc PROPERTIES
                            COMPILE_OPTIONS "${flags}")
