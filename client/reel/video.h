// Encodes a film's pictures as they arrive.

#ifndef EYEBAKE_CLIENT_REEL_VIDEO_H_
#define EYEBAKE_CLIENT_REEL_VIDEO_H_

#include <filesystem>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "client/reel/film_folder.h"
#include "common/files.h"
#include "common/process.h"

namespace eyebake {

// The ffmpeg on the PATH; NotFound if there is none.
absl::StatusOr<std::filesystem::path> FindFfmpeg();

class Mp4Writer {
 public:
  // `sound` is an open WAV file, or is not valid for a silent film.
  static absl::StatusOr<Mp4Writer> Start(const std::filesystem::path& ffmpeg,
                                         double fps, const UniqueFd& sound,
                                         FilmFolder& folder);

  absl::Status Add(std::string_view png);
  absl::Status Finish();

 private:
  Mp4Writer(UniqueFd socket, Process ffmpeg)
      : socket_(std::move(socket)), ffmpeg_(std::move(ffmpeg)) {}

  UniqueFd socket_;
  Process ffmpeg_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_VIDEO_H_
