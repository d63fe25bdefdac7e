#include "client/reel/video.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <vector>

#include "absl/strings/str_split.h"
#include "common/files.h"
#include "common/process.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

class FrameWriter : public VideoWriter {
 public:
  explicit FrameWriter(fs::path folder) : folder_(std::move(folder)) {}

  absl::Status Add(std::string_view png) override {
    return WriteFile(NextPath(), png);
  }

  absl::StatusOr<fs::path> Finish() override {
    std::error_code ignored;
    while (fs::remove(NextPath(), ignored)) continue;
    return folder_;
  }

 private:
  fs::path NextPath() { return folder_ / fmt::format("{:06}.png", count_++); }

  fs::path folder_;
  int count_ = 0;
};

std::vector<std::string> FfmpegArguments(const fs::path& output, double fps) {
  return {"ffmpeg", "-loglevel", "error", "-y", "-f", "image2pipe", "-c:v",
          "png", "-framerate", fmt::format("{}", fps), "-i", "pipe:0",
          // H.264 needs even sides, and players assume BT.709 of HD pictures.
          "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
          "-colorspace", "bt709", "-pix_fmt", "yuv420p", "-c:v", "libx264",
          "-preset", "veryfast", "-crf", "18", "-movflags", "+faststart", "-f",
          "mp4",
          // The prefix keeps a path from being read as an option or a URL.
          "file:" + output.string()};
}

absl::StatusOr<fs::path> FindFfmpeg() {
  const char* path = std::getenv("PATH");
  for (const auto folder : absl::StrSplit(path != nullptr ? path : "", ':')) {
    const fs::path program = fs::path(std::string(folder)) / "ffmpeg";
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return NotFound("ffmpeg is not installed");
}

class Mp4Writer : public VideoWriter {
 public:
  Mp4Writer(fs::path path, fs::path draft, UniqueFd socket, Process ffmpeg)
      : path_(std::move(path)),
        draft_(std::move(draft)),
        socket_(std::move(socket)),
        ffmpeg_(std::move(ffmpeg)) {}

  ~Mp4Writer() override {
    ffmpeg_.reset();
    std::error_code ignored;
    fs::remove(draft_, ignored);
  }

  absl::Status Add(std::string_view png) override {
    while (!png.empty()) {
      const ssize_t sent =
          send(socket_.get(), png.data(), png.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return Failure();
      if (sent > 0) png.remove_prefix(sent);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<fs::path> Finish() override {
    shutdown(socket_.get(), SHUT_WR);
    if (ffmpeg_->Wait() != 0) return Failure();
    if (rename(draft_.c_str(), path_.c_str()) != 0) {
      return ErrnoStatus(path_.string());
    }
    return path_;
  }

 private:
  absl::Status Failure() const {
    return Aborted("{}: ffmpeg failed; --frames writes PNG frames without it",
                   path_.string());
  }

  fs::path path_;
  fs::path draft_;
  UniqueFd socket_;
  std::optional<Process> ffmpeg_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<VideoWriter>> VideoWriter::Mp4(
    const fs::path& path, double fps) {
  ASSIGN_OR_RETURN(const fs::path program, FindFfmpeg());
  // Unlike a pipe, a socket can report a dead reader without raising SIGPIPE.
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return ErrnoStatus("socketpair");
  }
  UniqueFd ours(ends[0]);
  const UniqueFd theirs(ends[1]);
  const fs::path draft = fs::path(path).concat(kDraftSuffix);
  ASSIGN_OR_RETURN(
      Process ffmpeg,
      Process::Spawn(program, FfmpegArguments(draft, fps),
                     {.descriptors = {{STDIN_FILENO, theirs.get()}}}));
  return std::make_unique<Mp4Writer>(path, draft, std::move(ours),
                                     std::move(ffmpeg));
}

std::unique_ptr<VideoWriter> VideoWriter::Frames(const fs::path& folder) {
  return std::make_unique<FrameWriter>(folder);
}

}  // namespace eyebake
