eyebake_library(parsers import reel test_support)
# The fuzzer compiles it too, so it must not come in with the rest.
set_source_files_properties(entry_point.cc PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
eyebake_test(truncation_test parsers)

# scripts/fuzz.sh builds this. libFuzzer brings main().
if(EYEBAKE_FUZZ)
  add_executable(fuzzer entry_point.cc)
  target_link_libraries(fuzzer PRIVATE parsers -fsanitize=fuzzer)
endif()
