# Lists what decides each stage's bytes, for common/version/stamp.cmake to hash.

# eyebake_stage(NAME TARGET): the stage NAME is TARGET and all that it links.
function(eyebake_stage name target)
  set_property(GLOBAL APPEND PROPERTY EYEBAKE_STAGES ${name})
  set_property(GLOBAL PROPERTY EYEBAKE_STAGE_${name} ${target})
endfunction()

# Patterns for every file of the folders that `target` links, weights and
# CMakeLists.txt included. Of proto/, only the messages that it links count.
function(eyebake_stage_files target out)
  set(open ${target})
  set(patterns)
  while(open)
    list(POP_FRONT open target)
    if(target IN_LIST seen OR NOT TARGET ${target})
      continue()
    endif()
    list(APPEND seen ${target})
    get_target_property(files ${target} EYEBAKE_FILES)
    if(files)
      get_target_property(links ${target} LINK_LIBRARIES)
      list(APPEND open ${links})
      list(APPEND patterns ${files})
    endif()
  endwhile()
  list(SORT patterns)
  set(${out} ${patterns} PARENT_SCOPE)
endfunction()

function(eyebake_write_stages)
  string(TOUPPER ${CMAKE_BUILD_TYPE} type)
  get_directory_property(options COMPILE_OPTIONS)
  set(toolchain ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}
      ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${options}
      ${EYEBAKE_LIBRARY_VERSIONS})
  list(FILTER toolchain EXCLUDE REGEX "-W")
  get_property(stages GLOBAL PROPERTY EYEBAKE_STAGES)
  set(text "set(toolchain [[${toolchain}]])\nset(stages ${stages})\n")
  foreach(stage IN LISTS stages)
    get_property(target GLOBAL PROPERTY EYEBAKE_STAGE_${stage})
    eyebake_stage_files(${target} patterns)
    string(APPEND text "set(${stage}_files ${patterns})\n")
  endforeach()
  file(WRITE ${PROJECT_BINARY_DIR}/stages.cmake "${text}")
endfunction()
