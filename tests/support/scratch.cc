#include "tests/support/scratch.h"

#include <cstdlib>
#include <string>

#include "common/files.h"
#include "common/status.h"

namespace eyebake {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "eyebake-test-XXXXXX";
  CHECK(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::Write(std::string_view name,
                              std::string_view bytes) const {
  CHECK(WriteFile(path_ / name, bytes).ok());
  return path_ / name;
}

fs::path SourcePath(std::string_view relative) {
  return fs::path(EYEBAKE_SOURCE_DIR) / relative;
}

fs::path SamplePath(std::string_view relative) {
  const char* root = std::getenv("EYEBAKE_SAMPLES");
  if (root == nullptr || !fs::exists(fs::path(root) / relative)) return {};
  return fs::path(root) / relative;
}

}  // namespace eyebake
