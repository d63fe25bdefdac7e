// Each sound is a few layers of filtered noise or of a tone, whose pitch glides
// while they die away.

#include "client/reel/sound/synthesis.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "client/director/random.h"

namespace eyebake {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

enum class Source { kRumble, kHiss, kSine, kSaw };

struct Layer {
  // Rumble is noise below the pitch, and hiss is noise around it.
  Source source;
  // In hertz.
  double first_pitch;
  double last_pitch;
  // Its root mean square, at its loudest.
  double level;
  // In seconds. It falls to 1/e in `decay`; at 0 it is steady.
  double decay;
  double attack = 0.0005;
  double delay = 0;
  // It throbs so many times a second.
  double throb = 0;
};

std::vector<Layer> LayersOf(BuiltInSound sound) {
  using enum Source;
  switch (sound) {
    case BuiltInSound::kRifle:
      return {{kHiss, 3200, 900, 0.3, 0.018},
              {kRumble, 1400, 300, 0.22, 0.06},
              {kSine, 190, 60, 0.2, 0.035},
              {kRumble, 900, 400, 0.03, 0.16}};
    case BuiltInSound::kCannon:
      return {{kHiss, 2200, 500, 0.3, 0.03},
              {kRumble, 800, 90, 0.32, 0.2},
              {kSine, 110, 32, 0.32, 0.13}};
    case BuiltInSound::kRocket:
      return {{kRumble, 1200, 300, 0.22, 0.04},
              {kHiss, 900, 2600, 0.14, 0.17, 0.02}};
    case BuiltInSound::kBeam:
      return {{kSaw, 1900, 160, 0.16, 0.07}, {kSine, 950, 90, 0.18, 0.08}};
    case BuiltInSound::kSpit:
      return {{kHiss, 700, 3000, 0.17, 0.05, 0.004, 0, 45},
              {kSine, 180, 520, 0.1, 0.04}};
    case BuiltInSound::kFlame:
      return {{kRumble, 500, 900, 0.2, 0.22, 0.015, 0, 17},
              {kHiss, 2500, 1500, 0.05, 0.2, 0.015}};
    case BuiltInSound::kSwing:
      return {{kHiss, 500, 2200, 0.1, 0.035, 0.02}};
    case BuiltInSound::kClang:
      return {{kHiss, 4200, 2500, 0.08, 0.012},
              {kSine, 1730, 1700, 0.035, 0.05},
              {kSine, 2870, 2820, 0.025, 0.035}};
    case BuiltInSound::kThud:
      return {{kRumble, 900, 200, 0.12, 0.03}, {kSine, 150, 65, 0.12, 0.035}};
    case BuiltInSound::kBlast:
      return {{kRumble, 1600, 160, 0.2, 0.12}, {kSine, 95, 40, 0.14, 0.08}};
    case BuiltInSound::kExplosion:
      return {{kHiss, 2000, 400, 0.25, 0.05},
              {kRumble, 900, 60, 0.42, 0.5},
              {kSine, 75, 26, 0.36, 0.3},
              {kHiss, 3000, 1200, 0.035, 0.4, 0.05, 0.2, 23}};
    case BuiltInSound::kFall:
      return {{kSaw, 170, 70, 0.1, 0.14, 0.02, 0, 31},
              {kHiss, 750, 420, 0.05, 0.13, 0.02},
              {kRumble, 450, 110, 0.2, 0.06, 0.003, 0.62},
              {kSine, 85, 42, 0.2, 0.06, 0.003, 0.62}};
    case BuiltInSound::kBurst:
      return {{kHiss, 1500, 350, 0.24, 0.11, 0.002, 0, 34},
              {kSine, 140, 45, 0.24, 0.08}};
    case BuiltInSound::kEngine:
      return {{kSaw, 44, 44, 0.028, 0, 0, 0, 11},
              {kRumble, 260, 260, 0.026, 0, 0, 0, 22}};
    case BuiltInSound::kJet:
      return {{kRumble, 600, 600, 0.028, 0},
              {kHiss, 1900, 1900, 0.01, 0},
              {kSine, 1240, 1240, 0.003, 0}};
  }
  return {};
}

// So many decays leave a layer too faint to hear.
constexpr double kDecays = 6;
// A whole number of periods of each steady pitch and throb.
constexpr double kLoopSeconds = 2;

void AddLayer(const Layer& layer, Random& random, Waveform& sound) {
  const double seconds =
      layer.decay > 0 ? layer.attack + kDecays * layer.decay : kLoopSeconds;
  const auto first = static_cast<size_t>(layer.delay * kSampleRate);
  const auto count = static_cast<size_t>(seconds * kSampleRate);
  sound.resize(std::max(sound.size(), first + count));
  // Of Chamberlin's state-variable filter.
  double low = 0;
  double band = 0;
  double phase = 0;
  for (size_t i = 0; i < count; ++i) {
    const double time = static_cast<double>(i) / kSampleRate;
    const double glide = std::sqrt(time / seconds);
    const double turns = layer.first_pitch *
                         std::pow(layer.last_pitch / layer.first_pitch, glide) /
                         kSampleRate;
    phase = std::fmod(phase + turns, 1.0);
    const bool tone =
        layer.source == Source::kSine || layer.source == Source::kSaw;
    // Noise is scaled so that what passes the filter is as strong at any pitch.
    const double input =
        tone ? 3.4 * (phase - 0.5) : random.Between(-1, 1) / std::sqrt(turns);
    const double width = std::min(kTurn * turns * (tone ? 6 : 1), 0.9);
    low += width * band;
    band += width * (input - low - band);
    const double value = layer.source == Source::kSine
                             ? std::numbers::sqrt2 * std::sin(kTurn * phase)
                         : layer.source == Source::kHiss ? band
                                                         : low;
    const double envelope = layer.decay == 0 ? 1
                            : time < layer.attack
                                ? time / layer.attack
                                : std::exp((layer.attack - time) / layer.decay);
    const double throb = 1 + 0.6 * std::sin(kTurn * layer.throb * time);
    sound[first + i] +=
        static_cast<float>(layer.level * envelope * throb * value);
  }
}

}  // namespace

Waveform Synthesize(BuiltInSound sound) {
  Random random(static_cast<uint64_t>(sound));
  Waveform waveform;
  for (const Layer& layer : LayersOf(sound)) AddLayer(layer, random, waveform);
  for (float& sample : waveform) sample = std::tanh(sample);
  return waveform;
}

}  // namespace eyebake
