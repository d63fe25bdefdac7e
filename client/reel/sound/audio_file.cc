#include "client/reel/sound/audio_file.h"

#include <unistd.h>

#include <cmath>
#include <cstring>

#include "common/bytes.h"
#include "common/process.h"
#include "common/status.h"

namespace eyebake {
namespace {

// ffmpeg's names. None of these refers to another file or to an address.
constexpr char kFormats[] =
    "wav,w64,aiff,au,voc,caf,flac,ogg,mp3,aac,mov,matroska,asf";

constexpr int64_t kSampleBytes = sizeof(Stereo);

}  // namespace

absl::StatusOr<AudioFile> AudioFile::Decode(const std::filesystem::path& ffmpeg,
                                            const std::filesystem::path& file,
                                            double seconds) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error)) {
    return NotFound("{}: there is no such file", file.string());
  }
  ASSIGN_OR_RETURN(UniqueFd decoded, NewScratchFile());
  ASSIGN_OR_RETURN(
      Process process,
      Process::Spawn(
          ffmpeg,
          {"ffmpeg", "-nostdin", "-loglevel", "quiet", "-protocol_whitelist",
           "file", "-format_whitelist", kFormats,
           // The prefix keeps a path from being read as an option or a URL.
           "-i", "file:" + file.string(), "-map", "0:a:0", "-t",
           fmt::format("{:.3f}", seconds), "-ac", "2", "-ar",
           std::to_string(kSampleRate), "-f", "f32le", "pipe:1"},
          {.descriptors = {{STDOUT_FILENO, decoded.get()}}}));
  const bool decodes = process.Wait() == 0;
  ASSIGN_OR_RETURN(const int64_t bytes, FileSize(decoded.get()));
  if (!decodes || bytes < kSampleBytes) {
    return InvalidArgument(
        "{}: ffmpeg finds no sound in it; give a WAV, FLAC, Ogg, MP3 or M4A "
        "file",
        file.string());
  }
  return AudioFile(std::move(decoded), bytes / kSampleBytes);
}

absl::Status AudioFile::Read(int64_t first, std::span<Stereo> samples) const {
  for (std::span<Stereo> rest = samples; !rest.empty(); first = 0) {
    first %= length_;
    const int64_t count = std::min(std::ssize(rest), length_ - first);
    ASSIGN_OR_RETURN(
        const std::string bytes,
        ReadAt(decoded_.get(), first * kSampleBytes, count * kSampleBytes));
    std::memcpy(&rest[0].x, bytes.data(), bytes.size());
    rest = rest.subspan(count);
  }
  // A file of floats may hold anything, NaN included.
  for (Stereo& sample : samples) {
    sample = {std::fmax(std::fmin(sample.x, 1), -1),
              std::fmax(std::fmin(sample.y, 1), -1)};
  }
  return absl::OkStatus();
}

absl::StatusOr<Waveform> AudioFile::ReadAsMono() const {
  std::vector<Stereo> samples(length_);
  RETURN_IF_ERROR(Read(0, samples));
  Waveform mono;
  mono.reserve(samples.size());
  for (const Stereo sample : samples) mono.push_back((sample.x + sample.y) / 2);
  return mono;
}

std::string WavHeader(int64_t samples) {
  constexpr uint16_t kPcm = 1;
  constexpr uint16_t kChannels = 2;
  constexpr uint16_t kBits = 16;
  constexpr uint16_t kFrameBytes = kChannels * kBits / 8;
  const auto data = static_cast<uint32_t>(samples * kFrameBytes);
  std::string header = "RIFF";
  AppendBytes<uint32_t>(36 + data, header);
  header += "WAVEfmt ";
  AppendBytes<uint32_t>(16, header);
  AppendBytes<uint16_t>(kPcm, header);
  AppendBytes<uint16_t>(kChannels, header);
  AppendBytes<uint32_t>(kSampleRate, header);
  AppendBytes<uint32_t>(kSampleRate * kFrameBytes, header);
  AppendBytes<uint16_t>(kFrameBytes, header);
  AppendBytes<uint16_t>(kBits, header);
  header += "data";
  AppendBytes<uint32_t>(data, header);
  return header;
}

std::string WavBytes(std::span<const Stereo> samples) {
  std::string bytes;
  for (const Stereo sample : samples) {
    for (const float channel : {sample.x, sample.y}) {
      AppendBytes<int16_t>(std::lround(32767 * channel), bytes);
    }
  }
  return bytes;
}

}  // namespace eyebake
