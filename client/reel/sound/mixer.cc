#include "client/reel/sound/mixer.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace eyebake {
namespace {

// A source is at its loudest within this many of its radii, through a lens of
// this half height.
constexpr float kNearRadii = 5;
constexpr float kUsualLens = 0.414f;
// At 1, a source at the picture's edge would be in one ear alone.
constexpr float kWidestPan = 0.85f;

// More at once would only be noise.
constexpr size_t kMaxVoices = 48;
constexpr float kFaintest = 0.002f;

// The limiter's ceiling leaves room for a codec's overshoot.
constexpr float kCeiling = 0.8f;
constexpr float kReleasePerSample = 1 - 4.0f / kSampleRate;

}  // namespace

Hearing HearingOf(const Frustum& view, const Ball& source) {
  const glm::vec3 offset = source.center - view.eye;
  const float side = glm::dot(offset, view.right);
  const float edge = std::abs(glm::dot(offset, view.forward)) * view.half.x;
  const float pan =
      kWidestPan * side / std::max({edge, std::abs(side), source.radius});
  // A long lens brings sounds near, as it does their sources.
  const float radii =
      glm::length(offset) / source.radius * view.half.y / kUsualLens;
  const float nearness = kNearRadii / std::max(radii, kNearRadii);
  return {nearness * glm::sqrt(Stereo(1 - pan, 1 + pan) / 2.0f),
          std::clamp(2 * nearness, 0.1f, 1.0f)};
}

void Mixer::Play(const Waveform& sound, const Hearing& hearing, float pitch,
                 int delay) {
  const Voice voice{&sound, hearing.gain, hearing, pitch, delay};
  if (!sound.empty() && voice.loudness() > kFaintest)
    starting_.push_back(voice);
}

void Mixer::Hold(int64_t key, const Waveform& sound, const Hearing& hearing,
                 float pitch) {
  if (sound.empty()) return;
  Voice& voice = held_[key];
  if (voice.sound != &sound) voice = {.sound = &sound, .loops = true};
  voice.target = hearing;
  voice.pitch = pitch;
}

void Mixer::Mix(float speed, std::span<Stereo> block) {
  // A voice counts for less as it nears its end.
  playing_.insert(playing_.end(), starting_.begin(), starting_.end());
  starting_.clear();
  std::ranges::stable_sort(playing_, std::greater(), [](const Voice& voice) {
    return voice.loudness() *
           (1 - voice.place / static_cast<double>(voice.sound->size()));
  });
  for (size_t i = 0; i < playing_.size(); ++i) {
    Voice& voice = playing_[i];
    if (i >= kMaxVoices) voice.target.gain = Stereo(0);
    if (i < kMaxVoices || voice.place > 0) Add(voice, speed, block);
  }
  std::erase_if(playing_, [](const Voice& voice) {
    return voice.loudness() == 0 ||
           voice.place >= static_cast<double>(voice.sound->size());
  });

  for (auto& [key, voice] : held_) Add(voice, speed, block);
  std::erase_if(held_,
                [](const auto& entry) { return entry.second.loudness() == 0; });
  for (auto& [key, voice] : held_) voice.target.gain = Stereo(0);

  for (Stereo& sample : block) {
    peak_ = std::max({peak_ * kReleasePerSample, std::abs(sample.x),
                      std::abs(sample.y), kCeiling});
    sample *= kCeiling / peak_;
  }
}

void Mixer::Add(Voice& voice, float speed, std::span<Stereo> block) {
  const Waveform& sound = *voice.sound;
  const auto length = static_cast<double>(sound.size());
  const Stereo glide =
      (voice.target.gain - voice.gain) / static_cast<float>(block.size());
  for (size_t i = std::exchange(voice.delay, 0); i < block.size(); ++i) {
    if (voice.place >= length) {
      if (!voice.loops) break;
      voice.place = std::fmod(voice.place, length);
    }
    const auto index = static_cast<size_t>(voice.place);
    const float next = sound[index + 1 < sound.size() ? index + 1 : 0];
    const float value =
        glm::mix(sound[index], next,
                 static_cast<float>(voice.place - static_cast<double>(index)));
    voice.filtered += voice.target.clarity * (value - voice.filtered);
    voice.gain += glide;
    block[i] += voice.gain * voice.filtered;
    voice.place += voice.pitch * speed;
  }
  voice.gain = voice.target.gain;
}

}  // namespace eyebake
