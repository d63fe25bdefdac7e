#include "client/reel/soundtrack.h"

#include <algorithm>
#include <cmath>

#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

// A roster's longer file is cut short.
constexpr double kLongestSoundSeconds = 30;
constexpr double kMusicFadeSeconds = 1;
constexpr size_t kMaxEngines = 6;

// Units differ in pitch by up to this share, or an army would sound as one.
constexpr float kPitchSpread = 0.08f;

float PitchOf(const Cue& cue) {
  return 1 + kPitchSpread * static_cast<float>(2 * FractionOf(cue.unit) - 1);
}

int64_t FirstSample(const Film& film, int frame) {
  return std::llround(film.SecondsTo(frame) * kSampleRate);
}

}  // namespace

absl::Status Soundtrack::LoadMusic(const std::filesystem::path& ffmpeg,
                                   const std::filesystem::path& file,
                                   float volume, double seconds) {
  ASSIGN_OR_RETURN(music_, AudioFile::Decode(ffmpeg, file, seconds));
  music_volume_ = volume;
  return absl::OkStatus();
}

absl::Status Soundtrack::LoadSounds(const std::filesystem::path& ffmpeg,
                                    std::span<const CastMember> cast) {
  for (const CastMember& member : cast) {
    for (const std::string& path : member.film.sounds.Files()) {
      if (files_.contains(path)) continue;
      const absl::StatusOr<AudioFile> file =
          AudioFile::Decode(ffmpeg, path, kLongestSoundSeconds);
      RETURN_IF_ERROR(
          Annotate(file.status(),
                   fmt::format("unit {}: `sounds`", Quoted(member.spec.name))));
      ASSIGN_OR_RETURN(files_[path], file->ReadAsMono());
    }
  }
  return absl::OkStatus();
}

absl::Status Soundtrack::Write(const Stage& stage, const Film& film,
                               const ByteSink& sink) {
  const auto frames = static_cast<int>(film.frames.size());
  RETURN_IF_ERROR(sink(WavHeader(FirstSample(film, frames))));
  Mixer mixer;
  std::vector<Stereo> block;
  for (int frame = 0; frame < frames; ++frame) {
    const int64_t first = FirstSample(film, frame);
    block.assign(FirstSample(film, frame + 1) - first, Stereo(0));
    const auto samples = static_cast<double>(block.size());
    if (music_) {
      RETURN_IF_ERROR(music_->Read(first, block));
      for (size_t i = 0; i < block.size(); ++i) {
        const double left =
            film.seconds() - static_cast<double>(first + i) / kSampleRate;
        block[i] *= music_volume_ * Progress(left, kMusicFadeSeconds);
      }
    }

    // What happens up to the next frame is first seen in that one, unless a
    // trailer skips there.
    const FilmFrame& now = film.frames[frame];
    const double step = 1 / film.span.fps;
    const bool runs_on = frame + 1 < frames &&
                         film.frames[frame + 1].time < now.time + 1.5 * step;
    const FilmFrame next = runs_on ? film.frames[frame + 1]
                                   : FilmFrame{now.time + step, now.camera};
    const Frustum view(next.camera, film.aspect);
    const double seconds = next.time - now.time;
    for (const Cue& cue : stage.Events(now.time, next.time)) {
      mixer.Play(SoundOf(cue), HearingOf(view, cue.source), PitchOf(cue),
                 static_cast<int>(samples * (cue.time - now.time) / seconds));
    }
    HoldEngines(stage, now.time, view, mixer);
    // Slow motion lowers the pitch, but by less, or it would be lost.
    mixer.Mix(static_cast<float>(std::sqrt(seconds / step)), block);

    const float from = 1 - film.FadeAt(frame - 1);
    const float to = 1 - film.FadeAt(frame);
    for (size_t i = 0; i < block.size(); ++i) {
      block[i] *= glm::mix(from, to, Progress(static_cast<double>(i), samples));
    }
    RETURN_IF_ERROR(sink(WavBytes(block)));
  }
  return absl::OkStatus();
}

const Waveform& Soundtrack::SoundOf(const Cue& cue) {
  if (cue.file != nullptr) {
    if (const auto file = files_.find(*cue.file); file != files_.end()) {
      return file->second;
    }
  }
  const auto [entry, is_new] = built_in_.try_emplace(cue.sound);
  if (is_new) entry->second = Synthesize(cue.sound);
  return entry->second;
}

void Soundtrack::HoldEngines(const Stage& stage, double time,
                             const Frustum& view, Mixer& mixer) {
  std::vector<Cue> engines = stage.Engines(time);
  std::ranges::stable_sort(engines, {}, [&](const Cue& cue) {
    return glm::distance(cue.source.center, view.eye) /
           (cue.source.radius * cue.strength);
  });
  if (engines.size() > kMaxEngines) engines.resize(kMaxEngines);
  for (const Cue& cue : engines) {
    Hearing hearing = HearingOf(view, cue.source);
    hearing.gain *= cue.strength;
    mixer.Hold(cue.unit, SoundOf(cue), hearing, PitchOf(cue));
  }
}

}  // namespace eyebake
