# Every library comes from Debian; scripts/packages.txt names the packages.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(absl CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(Protobuf REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)
pkg_check_modules(GraphicsMagick REQUIRED IMPORTED_TARGET GraphicsMagick)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(libwebpdemux REQUIRED IMPORTED_TARGET libwebpdemux)
pkg_check_modules(qhull REQUIRED IMPORTED_TARGET qhull_r)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(SQUISH_LIBRARY squish REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

# OpenVDB's module defines TBB's targets itself unless TBB is found first.
find_package(TBB CONFIG REQUIRED)
list(APPEND CMAKE_MODULE_PATH
     /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/OpenVDB)
find_package(OpenVDB REQUIRED)

# The libraries that can change what a stage yields. Their versions are part of
# its own; list a new one here.
foreach(name absl Eigen3 fmt glm GraphicsMagick hwy libwebpdemux meshoptimizer
             nlohmann_json OpenVDB Protobuf pugixml qhull spng stb TBB TinyGLTF
             tomlplusplus zstd)
  list(APPEND EYEBAKE_LIBRARY_VERSIONS "${name}=${${name}_VERSION}")
endforeach()
foreach(library ${CSV_LIBRARY} ${SQUISH_LIBRARY} ${UNISTRING_LIBRARY}
                ${ZLIB_LIBRARIES})
  file(REAL_PATH ${library} library)
  cmake_path(GET library FILENAME library)
  list(APPEND EYEBAKE_LIBRARY_VERSIONS ${library})
endforeach()
