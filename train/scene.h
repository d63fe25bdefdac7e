// Draws a unit as old games drew theirs, and measures its true shape.

#ifndef EYEBAKE_TRAIN_SCENE_H_
#define EYEBAKE_TRAIN_SCENE_H_

#include <optional>

#include "common/sprite.h"
#include "train/soup.h"

struct RTCSceneTy;

namespace eyebake {

// How a game's art was rendered.
struct Style {
  static Style Choose(Random& chance);

  // Toward the lamp, in frame space: it stays put while the unit turns.
  glm::vec3 lamp{0};
  float ambient = 0;
  float gloss = 0;
  bool shadows = false;
  bool hard_edges = false;
  // The strength of a pattern over the model's flat colours, and its size in
  // pixels.
  float pattern = 0;
  float grain = 1;
  // The strength of joints between courses of bricks or planks.
  float joints = 0;
};

class Scene {
 public:
  // `soup` is in pixels, and must outlive this.
  explicit Scene(const Soup& soup);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  // With the pivot at the middle of a square of `side` pixels.
  Frame Draw(const Camera& camera, int side, const Style& style) const;

  // The w of each pixel of that frame.
  Image<float> DrawDepth(const Camera& camera, int side) const;

  // Negative inside, which is where no ray gets out. Only within two pixels of
  // the surface is it near the truth.
  float Distance(glm::vec3 point) const;

  // How much of a square pixel about `point` is covered, seen along a level
  // `direction`.
  float Coverage(glm::vec3 point, glm::vec3 direction) const;

 private:
  struct Hit {
    float distance = 0;
    glm::vec3 normal{0};
    const Soup::Triangle* triangle = nullptr;
    glm::vec2 place{0};
  };

  std::optional<Hit> Cast(glm::vec3 from, glm::vec3 direction) const;
  glm::vec3 Shade(const Hit& hit, glm::vec3 point, const Camera& camera,
                  const Style& style) const;

  const Soup& soup_;
  RTCSceneTy* scene_;
};

}  // namespace eyebake

#endif  // EYEBAKE_TRAIN_SCENE_H_
