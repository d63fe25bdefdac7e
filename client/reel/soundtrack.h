// The sound of a film, as its camera hears it.

#ifndef EYEBAKE_CLIENT_REEL_SOUNDTRACK_H_
#define EYEBAKE_CLIENT_REEL_SOUNDTRACK_H_

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "client/reel/sound/audio_file.h"
#include "client/reel/stage/stage.h"

namespace eyebake {

class Soundtrack {
 public:
  // Errors name the file.
  absl::Status LoadMusic(const std::filesystem::path& ffmpeg,
                         const std::filesystem::path& file, float volume,
                         double seconds);
  // The roster's files. Those that are never loaded give way to our own sounds.
  absl::Status LoadSounds(const std::filesystem::path& ffmpeg,
                          std::span<const CastMember> cast);

  // A WAV file, as long as the film.
  absl::Status Write(const Stage& stage, const Film& film,
                     const ByteSink& sink);

 private:
  const Waveform& SoundOf(const Cue& cue);
  void HoldEngines(const Stage& stage, double time, const Frustum& view,
                   Mixer& mixer);

  std::optional<AudioFile> music_;
  float music_volume_ = 0;
  std::map<std::string, Waveform> files_;
  std::map<BuiltInSound, Waveform> built_in_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_SOUNDTRACK_H_
