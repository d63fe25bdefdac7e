eyebake_library(parsers import reel test_support)
eyebake_test(truncation_test parsers)

# scripts/fuzz.sh builds this. libFuzzer brings main().
if(EYEBAKE_FUZZ)
  add_executable(fuzzer entry_point.cc)
  target_link_libraries(fuzzer PRIVATE parsers -fsanitize=fuzzer)
endif()
