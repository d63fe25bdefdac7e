# Run at build time: writes OUT from version.cc.in, if a hash has changed.
# cmake/Stages.cmake has written STAGES.

include(${STAGES})
foreach(stage IN LISTS stages)
  set(digests "${toolchain}\n")
  foreach(pattern IN LISTS ${stage}_files)
    file(GLOB files LIST_DIRECTORIES false RELATIVE ${ROOT} ${ROOT}/${pattern})
    # An editor's swap and backup files decide nothing.
    list(FILTER files EXCLUDE REGEX "/[.#][^/]*$|~$")
    foreach(file IN LISTS files)
      file(SHA256 ${ROOT}/${file} digest)
      string(APPEND digests "${file} ${digest}\n")
    endforeach()
  endforeach()
  string(SHA256 digest "${digests}")
  string(SUBSTRING ${digest} 0 16 digest)
  string(APPEND VERSIONS "  if (stage == \"${stage}\") return \"${digest}\";\n")
  if(NOT stage STREQUAL "import")
    string(SHA256 ENGINE "${ENGINE}${digest}")
  endif()
endforeach()
string(SUBSTRING ${ENGINE} 0 16 ENGINE)
configure_file(${CMAKE_CURRENT_LIST_DIR}/version.cc.in ${OUT} @ONLY)
