# Compiler and linker settings for every target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# A folder compiles as one file, since most of a small file's time is its headers.
option(CMAKE_UNITY_BUILD "Compile each folder as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(EYEBAKE_WERROR "Treat warnings as errors" ON)
option(EYEBAKE_SANITIZE "Build with ASan and UBSan" OFF)
option(EYEBAKE_FUZZ "Build for libFuzzer, which needs clang" OFF)

add_compile_options(
  -Wall -Wextra -Wno-missing-field-initializers
  # g++ 12 reports these falsely inside std::string and std::optional.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
  # It takes a .cc that a unity build includes for a header.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
  # Collecting its garbage only above 600 MiB saves g++ a tenth of its time.
  $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=614400>
  $<$<BOOL:${EYEBAKE_WERROR}>:-Werror>
  # A fused multiply-add rounds differently, and every CPU must bake the same
  # bytes.
  -ffp-contract=off
  -fno-math-errno)
add_link_options(LINKER:--as-needed)

if(EYEBAKE_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(EYEBAKE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # With a base directory, checkouts in different folders share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
                                  ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
