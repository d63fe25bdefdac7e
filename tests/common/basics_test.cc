// Sizes, digests, names and files.

#include "common/byte_size.h"
#include "common/digest.h"
#include "common/files.h"
#include "common/names.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

TEST(ByteSize, IsWrittenAsPeopleReadIt) {
  EXPECT_EQ(FormatByteSize(1536 * kMebibyte), "1.5 GiB");
}

TEST(Digest, IsSha256AndSafeAsAFileName) {
  const std::string abc =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  EXPECT_EQ(Digest::Of("abc").hex(), abc);
  EXPECT_OK(Digest::Parse(abc));
  EXPECT_FALSE(Digest::Parse("../" + abc.substr(3)).ok());
  EXPECT_FALSE(Digest::Parse(abc.substr(1)).ok());
}

TEST(Names, APathCannotLeaveItsFolder) {
  EXPECT_TRUE(IsContainedPath("d\u00e9j\u00e0 vu/eye/color.png"));
  for (const char* path :
       {"", "/etc", "..", "a/../..", "a//b", "./a", "a/", "a\\b", "a\nb"}) {
    EXPECT_FALSE(IsContainedPath(path)) << path;
  }
}

TEST(Names, TextCannotSteerATerminal) {
  EXPECT_EQ(Printable("\u00e9\x1b[2J\xC2\x9B\xFF\n"), "\u00e9?[2J???\n");
}

TEST(PendingFile, AppearsWholeOrNotAtAll) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.Write("file", "old");
  for (const bool commit : {false, true}) {
    {
      ASSERT_OK_AND_ASSIGN(PendingFile file, PendingFile::Create(path));
      ASSERT_OK(file.Append("new"));
      EXPECT_EQ(*ReadFile(path), "old");
      ASSERT_OK(commit ? file.Commit() : absl::OkStatus());
    }
    EXPECT_EQ(*ReadFile(path), commit ? "new" : "old");
    EXPECT_EQ(std::ranges::distance(
                  std::filesystem::directory_iterator(folder.path())),
              1);
  }
}

TEST(ReadFile, StopsAtItsLimitEvenWithoutASize) {
  EXPECT_THAT(ReadFile("/dev/zero", 1000), FailsWith("over the limit"));
}

}  // namespace
}  // namespace eyebake
