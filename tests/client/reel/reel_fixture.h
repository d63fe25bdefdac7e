// Runs `reel` in a scratch folder.

#ifndef EYEBAKE_TESTS_CLIENT_REEL_REEL_FIXTURE_H_
#define EYEBAKE_TESTS_CLIENT_REEL_REEL_FIXTURE_H_

#include <cstdlib>
#include <sstream>

#include "client/reel/reel.h"
#include "common/files.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"
#include "tests/support/studio/local_studio.h"

namespace eyebake {

inline bool HasFfmpeg() {
  return std::system("command -v ffprobe >/dev/null") == 0;
}

// Bakes no units, and may fail.
class BareStudio : public LocalStudio {
 public:
  explicit BareStudio(absl::Status failure = {})
      : LocalStudio(""), failure_(std::move(failure)) {}

  absl::StatusOr<std::vector<CastMember>> Cast(
      std::span<const std::string>) override {
    return cast;
  }
  absl::Status Render(const FilmScene& scene,
                      std::span<const FilmScript> scripts,
                      const PictureSink& on_picture) override {
    RETURN_IF_ERROR(LocalStudio::Render(scene, scripts, on_picture));
    return failure_;
  }

  // Members that no picture may show.
  std::vector<CastMember> cast;

 private:
  absl::Status failure_;
};

class Reel : public testing::Test {
 protected:
  ~Reel() override { setenv("PATH", path_.c_str(), 1); }

  ExitCode Run(Studio* studio = nullptr) {
    return RunReel(options_, studio, out_, err_);
  }
  std::string Output(std::string_view name) {
    return ReadFile(options_.out / name).value();
  }
  void UseOnlyOurPrograms() { setenv("PATH", folder_.path().c_str(), 1); }

  const std::string path_ = std::getenv("PATH");
  ScratchFolder folder_;
  ReelOptions options_{.battle = SourcePath("docs/examples/battle.csv"),
                       .out = folder_ / "-out: it's",
                       .size = "161x90",
                       .fps = 5,
                       .from = 2,
                       .to = 6};
  std::ostringstream out_;
  std::ostringstream err_;
};

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_CLIENT_REEL_REEL_FIXTURE_H_
