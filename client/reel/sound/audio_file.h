// Reads files of sound through ffmpeg, and writes WAV.

#ifndef EYEBAKE_CLIENT_REEL_SOUND_AUDIO_FILE_H_
#define EYEBAKE_CLIENT_REEL_SOUND_AUDIO_FILE_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "client/reel/sound/mixer.h"
#include "common/files.h"

namespace eyebake {

// A file's sound, decoded to disk, since music may be long.
class AudioFile {
 public:
  // Its first `seconds`. NotFound, or InvalidArgument if ffmpeg finds no sound
  // in it. A playlist is refused, so that nothing but this file is opened.
  static absl::StatusOr<AudioFile> Decode(const std::filesystem::path& ffmpeg,
                                          const std::filesystem::path& file,
                                          double seconds);

  // From sample `first` on. It starts again after its end.
  absl::Status Read(int64_t first, std::span<Stereo> samples) const;
  absl::StatusOr<Waveform> ReadAsMono() const;

 private:
  AudioFile(UniqueFd decoded, int64_t length)
      : decoded_(std::move(decoded)), length_(length) {}

  UniqueFd decoded_;
  // Never 0.
  int64_t length_;
};

// A WAV of 16 bits is this, and then WavBytes of so many samples.
std::string WavHeader(int64_t samples);
std::string WavBytes(std::span<const Stereo> samples);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_SOUND_AUDIO_FILE_H_
