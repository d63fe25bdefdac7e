// Writes a film's pictures as they arrive.

#ifndef EYEBAKE_CLIENT_REEL_VIDEO_H_
#define EYEBAKE_CLIENT_REEL_VIDEO_H_

#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/reel/film_folder.h"

namespace eyebake {

// The ffmpeg on the PATH; NotFound if there is none.
absl::StatusOr<std::filesystem::path> FindFfmpeg();

class VideoWriter {
 public:
  static absl::StatusOr<std::unique_ptr<VideoWriter>> Mp4(
      const std::filesystem::path& ffmpeg, double fps, FilmFolder& folder);
  static std::unique_ptr<VideoWriter> Frames(FilmFolder& folder);

  virtual ~VideoWriter() = default;

  virtual absl::Status Add(std::string_view png) = 0;
  virtual absl::Status Finish() = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_VIDEO_H_
