// What libFuzzer calls. $EYEBAKE_PARSER names the parser.

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/parsers.h"

namespace {

const eyebake::Parser& ChosenParser() {
  const char* name = std::getenv("EYEBAKE_PARSER");
  for (const eyebake::Parser& parser : eyebake::Parsers()) {
    if (name && parser.name == name) return parser;
  }
  std::cerr << "set EYEBAKE_PARSER to a name in tests/fuzz/parsers.cc\n";
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const eyebake::Parser& parser = ChosenParser();
  parser.run({reinterpret_cast<const char*>(data), size}).IgnoreError();
  return 0;
}
