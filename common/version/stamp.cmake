# Run at build time: writes OUT from version.cc.in, if a hash has changed.

function(hash_sources out)
  set(digests)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${folder}/*.cc
         ${ROOT}/${folder}/*.h ${ROOT}/${folder}/*.proto)
    list(FILTER files EXCLUDE REGEX "^common/(daemon|rpc|viewer)/")
    foreach(file IN LISTS files)
      file(SHA256 ${ROOT}/${file} digest)
      string(APPEND digests "${file} ${digest}\n")
    endforeach()
  endforeach()
  string(SHA256 digest "${digests}")
  string(SUBSTRING ${digest} 0 16 digest)
  set(${out} ${digest} PARENT_SCOPE)
endfunction()

hash_sources(ENGINE common proto worker/bake worker/export worker/film
             worker/jobs)
hash_sources(IMPORTER common proto client/import client/plan client/roster
             client/text)
configure_file(${CMAKE_CURRENT_LIST_DIR}/version.cc.in ${OUT} @ONLY)
