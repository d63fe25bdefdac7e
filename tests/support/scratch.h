// Files for tests.

#ifndef EYEBAKE_TESTS_SUPPORT_SCRATCH_H_
#define EYEBAKE_TESTS_SUPPORT_SCRATCH_H_

#include <filesystem>
#include <string_view>

namespace eyebake {

// A new, empty folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const {
    return path_ / name;
  }

  // Writes a file below the folder and returns its path.
  std::filesystem::path Write(std::string_view name,
                              std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

// A path in the source tree, such as "docs/examples/roster.toml".
std::filesystem::path SourcePath(std::string_view relative);

// A path in the folder of third-party samples that $EYEBAKE_SAMPLES names.
// Empty if it is not there, and the test should then skip itself.
std::filesystem::path SamplePath(std::string_view relative);

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_SUPPORT_SCRATCH_H_
