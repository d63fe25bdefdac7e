// Writes a film's pictures as they arrive.

#ifndef EYEBAKE_CLIENT_REEL_VIDEO_H_
#define EYEBAKE_CLIENT_REEL_VIDEO_H_

#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"

namespace eyebake {

class VideoWriter {
 public:
  // Pipes to the ffmpeg on the PATH; NotFound if there is none. The file
  // appears whole at Finish(), or not at all.
  static absl::StatusOr<std::unique_ptr<VideoWriter>> Mp4(
      const std::filesystem::path& path, double fps);

  // Writes 000000.png, 000001.png and so on. Finish() removes any later frames
  // that a longer film left there.
  static std::unique_ptr<VideoWriter> Frames(
      const std::filesystem::path& folder);

  virtual ~VideoWriter() = default;

  virtual absl::Status Add(std::string_view png) = 0;
  // Returns the file or the folder.
  virtual absl::StatusOr<std::filesystem::path> Finish() = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_VIDEO_H_
