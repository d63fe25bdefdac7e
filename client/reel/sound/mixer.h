// Adds sounds up into two channels.

#ifndef EYEBAKE_CLIENT_REEL_SOUND_MIXER_H_
#define EYEBAKE_CLIENT_REEL_SOUND_MIXER_H_

#include <cstdint>
#include <glm/vec2.hpp>
#include <map>
#include <span>
#include <vector>

#include "client/director/space.h"
#include "client/reel/sound/synthesis.h"

namespace eyebake {

// Left and right.
using Stereo = glm::vec2;

// How a sound reaches the camera.
struct Hearing {
  Stereo gain{0};
  // From 1, where it is heard as it is, toward 0 as it is muffled.
  float clarity = 1;
};

// Louder the larger its source is in the picture, and from its side of it.
Hearing HearingOf(const Frustum& view, const Ball& source);

class Mixer {
 public:
  // It starts `delay` samples into the next block. `sound` must outlive the
  // mixer, and `pitch` multiplies its speed.
  void Play(const Waveform& sound, const Hearing& hearing, float pitch,
            int delay);

  // Keeps a sound going through the next block, in which it glides to this
  // `hearing`. It fades out in a block for which it is not held.
  void Hold(int64_t key, const Waveform& sound, const Hearing& hearing,
            float pitch);

  // Adds the next block, in which all sounds run at `speed`, and keeps the sum
  // from clipping.
  void Mix(float speed, std::span<Stereo> block);

 private:
  struct Voice {
    float loudness() const { return target.gain.x + target.gain.y; }

    const Waveform* sound = nullptr;
    Stereo gain{0};
    Hearing target;
    float pitch = 1;
    int delay = 0;
    bool loops = false;
    // In the sound's samples.
    double place = 0;
    float filtered = 0;
  };

  static void Add(Voice& voice, float speed, std::span<Stereo> block);

  std::vector<Voice> starting_;
  std::vector<Voice> playing_;
  std::map<int64_t, Voice> held_;
  float peak_ = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_SOUND_MIXER_H_
