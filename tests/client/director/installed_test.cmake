# Installs the live director, and builds and runs the manual's example against
# that alone, as a game would.

set(example ${SOURCE}/docs/examples/live_director)
set(work ${BUILD}/installed-director)
file(REMOVE_RECURSE ${work})

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output
                  COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --component director --prefix ${work})
run(${CMAKE_COMMAND} -S ${example} -B ${work}/build -G Ninja
    -DCMAKE_PREFIX_PATH=${work} -DCMAKE_CXX_COMPILER=${COMPILER}
    -DCMAKE_CXX_FLAGS=${FLAGS})
run(${CMAKE_COMMAND} --build ${work}/build)
run(${work}/build/live_director)
if(NOT output MATCHES "^frame 0: .* of unit 1\n"
   OR NOT output MATCHES " of unit 2\n")
  message(FATAL_ERROR "The example should film both units:\n${output}")
endif()

file(READ ${example}/main.cc code)
file(READ ${SOURCE}/docs/films.md manual)
string(FIND "${manual}" "${code}" place)
if(place EQUAL -1)
  message(FATAL_ERROR "docs/films.md does not show ${example}/main.cc as it is")
endif()
