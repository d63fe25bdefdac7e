// Every parser of ours that meets bytes from outside, behind one signature.

#ifndef EYEBAKE_TESTS_FUZZ_PARSERS_H_
#define EYEBAKE_TESTS_FUZZ_PARSERS_H_

#include <span>
#include <string_view>

#include "absl/status/status.h"

namespace eyebake {

struct Parser {
  // seeds.py writes valid files into a folder of this name.
  std::string_view name;
  // Parses, and goes on to use the result as the product would.
  absl::Status (*run)(std::string_view bytes);
  // The format says how long it is, so a cut file must be refused.
  bool knows_length = false;
};

std::span<const Parser> Parsers();

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_FUZZ_PARSERS_H_
