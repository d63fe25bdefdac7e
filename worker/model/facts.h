// What is known of a pose once it is reconstructed.

#ifndef EYEBAKE_WORKER_MODEL_FACTS_H_
#define EYEBAKE_WORKER_MODEL_FACTS_H_

#include <optional>
#include <string>
#include <vector>

#include "common/geometry.h"
#include "common/settings.h"

namespace eyebake {

struct PoseFacts {
  Method method = Method::kCarve;
  // Stored directions that are not copies, empty or left out.
  int views = 0;
  // IoU of the outlines and their own hull.
  float agreement = 0;
  // IoU of the outlines and the finished model, drawn by the art's cameras.
  float fit = 1;
  // How well the pose matches its mirror image, from 0 to 1.
  float symmetry = 0;
  // The lowest z of the shape; absent for an empty pose.
  std::optional<float> ground;
  // Where its turret's origin sits, if it seats one.
  std::optional<glm::vec3> mount;
  // What needs a person, and what was dealt with.
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_FACTS_H_
