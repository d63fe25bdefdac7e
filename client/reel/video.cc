#include "client/reel/video.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <vector>

#include "absl/strings/str_split.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr int kSoundDescriptor = 3;

std::vector<std::string> FfmpegArguments(const fs::path& output, double fps,
                                         bool has_sound) {
  std::vector<std::string> arguments = {
      "ffmpeg",     "-loglevel", "error", "-y",         "-f",
      "image2pipe", "-c:v",      "png",   "-framerate", fmt::format("{}", fps),
      "-i",         "pipe:0"};
  if (has_sound) {
    arguments.insert(arguments.end(), {"-f", "wav", "-i",
                                       fmt::format("pipe:{}", kSoundDescriptor),
                                       "-c:a", "aac", "-b:a", "192k"});
  }
  arguments.insert(
      arguments.end(),
      {// H.264 needs even sides, and players assume BT.709 of HD pictures.
       "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
       "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc",
       "bt709", "-color_range", "tv", "-pix_fmt", "yuv420p", "-c:v", "libx264",
       "-preset", "veryfast", "-crf", "18", "-movflags", "+faststart", "-f",
       "mp4",
       // The prefix keeps a path from being read as an option or a URL.
       "file:" + output.string()});
  return arguments;
}

absl::Status Failure() {
  return Aborted("{}: ffmpeg failed; --frames writes PNG frames without it",
                 kVideoFile);
}

}  // namespace

absl::StatusOr<fs::path> FindFfmpeg() {
  const char* path = std::getenv("PATH");
  for (const auto folder : absl::StrSplit(path != nullptr ? path : "", ':')) {
    const fs::path program = fs::path(std::string(folder)) / "ffmpeg";
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return NotFound("ffmpeg is not installed");
}

absl::StatusOr<Mp4Writer> Mp4Writer::Start(const fs::path& ffmpeg, double fps,
                                           const UniqueFd& sound,
                                           FilmFolder& folder) {
  // Unlike a pipe, a socket can report a dead reader without raising SIGPIPE.
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return ErrnoStatus("socketpair");
  }
  UniqueFd ours(ends[0]);
  const UniqueFd theirs(ends[1]);
  SpawnOptions options{.descriptors = {{STDIN_FILENO, theirs.get()}}};
  if (sound.valid()) {
    if (lseek(sound.get(), 0, SEEK_SET) != 0) return ErrnoStatus("lseek");
    options.descriptors.emplace_back(kSoundDescriptor, sound.get());
  }
  ASSIGN_OR_RETURN(
      Process process,
      Process::Spawn(
          ffmpeg, FfmpegArguments(folder.Draft(kVideoFile), fps, sound.valid()),
          options));
  return Mp4Writer(std::move(ours), std::move(process));
}

absl::Status Mp4Writer::Add(std::string_view png) {
  while (!png.empty()) {
    const ssize_t sent =
        send(socket_.get(), png.data(), png.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return Failure();
    if (sent > 0) png.remove_prefix(sent);
  }
  return absl::OkStatus();
}

absl::Status Mp4Writer::Finish() {
  shutdown(socket_.get(), SHUT_WR);
  return ffmpeg_.Wait() == 0 ? absl::OkStatus() : Failure();
}

}  // namespace eyebake
