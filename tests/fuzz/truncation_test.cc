// Feeds each parser every truncation of the valid files that seeds.py writes.

#include <gtest/gtest.h>

#include <cstdlib>
#include <vector>

#include "client/roster/paths.h"
#include "common/files.h"
#include "tests/fuzz/parsers.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

void TryEveryCut(const Parser& parser, const std::string& whole) {
  // A PNG's last checksum and a TGA's footer hold no pixels.
  constexpr size_t kTrailerBytes = 26;
  ASSERT_OK(parser.run(whole));
  for (size_t size = 0; size < whole.size(); ++size) {
    // A copy of its own, so that ASan sees a read past the cut.
    const std::vector<char> cut(whole.data(), whole.data() + size);
    const bool accepted = parser.run({cut.data(), size}).ok();
    ASSERT_FALSE(accepted && parser.knows_length &&
                 size + kTrailerBytes < whole.size())
        << "cut to " << size << " of " << whole.size() << " bytes";
  }
}

TEST(Parsers, SurviveEveryTruncationOfAValidFile) {
  const ScratchFolder seeds;
  const std::string command =
      fmt::format("'{}' '{}'", SourcePath("tests/fuzz/seeds.py").native(),
                  seeds.path().native());
  ASSERT_EQ(std::system(command.c_str()), 0);
  ASSERT_EQ(NamesIn(seeds.path()).size(), Parsers().size());
  for (const Parser& parser : Parsers()) {
    const std::vector<std::string> names = NamesIn(seeds / parser.name);
    EXPECT_FALSE(names.empty()) << parser.name;
    for (const std::string& name : names) {
      SCOPED_TRACE(fmt::format("{}/{}", parser.name, name));
      TryEveryCut(parser, *ReadFile(seeds / parser.name / name));
    }
  }
}

}  // namespace
}  // namespace eyebake
