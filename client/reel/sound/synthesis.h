// The sounds that eyebake makes itself.

#ifndef EYEBAKE_CLIENT_REEL_SOUND_SYNTHESIS_H_
#define EYEBAKE_CLIENT_REEL_SOUND_SYNTHESIS_H_

#include <vector>

namespace eyebake {

inline constexpr int kSampleRate = 48000;

// One channel, from -1 to 1.
using Waveform = std::vector<float>;

enum class BuiltInSound {
  // Shots.
  kRifle,
  kCannon,
  kRocket,
  kBeam,
  kSpit,
  kFlame,
  kSwing,
  // Hits.
  kClang,
  kThud,
  kBlast,
  // Deaths.
  kExplosion,
  kFall,
  kBurst,
  // These loop.
  kEngine,
  kJet,
};

// A shot starts with its first sample.
Waveform Synthesize(BuiltInSound sound);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_SOUND_SYNTHESIS_H_
