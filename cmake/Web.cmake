# Bundles TypeScript and CSS, and compiles the results into libraries. Debian's
# esbuild and three.js do the work, so that the build needs no Node.

include_guard(GLOBAL)

find_program(ESBUILD esbuild REQUIRED)
find_path(THREE_JS_DIR build/three.module.js PATHS /usr/share/javascript/three
          REQUIRED)

# eyebake_bundle(OUTPUT ENTRY [esbuild option...]): ENTRY of this folder and all
# that it imports, as OUTPUT in this folder's build directory.
function(eyebake_bundle output entry)
  # esbuild writes no depfile. Imports stay within these folders.
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.ts *.css
       ${PROJECT_SOURCE_DIR}/viewer/*.ts
       ${PROJECT_SOURCE_DIR}/viewer/*.css)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${output})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${ESBUILD} ${entry} --bundle --target=es2022 --log-level=warning
            --outfile=${output} ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${sources}
    VERBATIM)
endfunction()

# eyebake_embed(TARGET FILE...): lets TARGET's sources include "NAME.inc", which
# is the text of the file NAME as a string literal. A FILE is a bundle, or a
# file of this folder.
function(eyebake_embed target)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
  foreach(name IN LISTS ARGN)
    set(input ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    if(NOT EXISTS ${input})
      set(input ${CMAKE_CURRENT_BINARY_DIR}/${name})
    endif()
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -P ${script}
      DEPENDS ${input} ${script}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# Makes each *_test.ts of this folder a test, which drives the built programs.
function(eyebake_typescript_tests)
  file(GLOB tests CONFIGURE_DEPENDS *_test.ts)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  foreach(test IN LISTS tests)
    cmake_path(GET test STEM name)
    add_test(NAME ${folder}.${name}
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/run-ts.sh ${test})
    set_tests_properties(${folder}.${name} PROPERTIES
      ENVIRONMENT EYEBAKE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} TIMEOUT 900)
  endforeach()
endfunction()
