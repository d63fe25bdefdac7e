// A model, and how a game might have drawn it.

#ifndef EYEBAKE_TRAIN_UNIT_H_
#define EYEBAKE_TRAIN_UNIT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "train/scene.h"
#include "train/soup.h"
#include "worker/reconstruct/prior/evidence.h"

namespace eyebake {

// One line of the input.
struct Order {
  // "sample" or "sheets", of a "turntable" or of "one_view".
  std::string prior;
  std::string task;
  std::string out;
  // "-" for a vehicle or a building of our own.
  std::string model;
  std::string kind;
  // Its length lies along x.
  bool sideways = false;
  uint32_t seed = 0;
};

// A unit, and how its game drew it.
struct Unit {
  Soup soup;
  Style style;
  Degrees tilt;
  std::vector<Degrees> headings;
  bool mirror = false;
  bool floats = false;
  // Of a cell that holds it from any side.
  int side = 0;
};

// Varied, and about one unit large.
absl::StatusOr<Soup> MakeSoup(const Order& order, Random& chance);

// A record for each voxel, as train/samples.py reads them. The scene is in the
// voxels' space.
std::string EncodeSample(const Evidence& evidence, const Scene& scene);

// The art, and the true pictures from eye level. Prints what a roster needs.
absl::Status WriteSheets(const Unit& unit, const std::string& out);

}  // namespace eyebake

#endif  // EYEBAKE_TRAIN_UNIT_H_
