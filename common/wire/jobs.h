// What the client sends with each kind of job, and reads of a result. All have
// codecs. ports.h names the jobs' inputs and outputs.

#ifndef EYEBAKE_COMMON_WIRE_JOBS_H_
#define EYEBAKE_COMMON_WIRE_JOBS_H_

#include <optional>
#include <string>
#include <vector>

#include "common/unit_spec.h"
#include "common/wire/codec.h"

namespace eyebake {

struct CalibrateJob {
  CameraHints hints;
};

struct ReconstructJob {
  ShapeSettings settings;
  // Given for the pose on which a turret is seated.
  std::vector<TurretOffset> turret_offsets;
};

struct DrawJob {
  DrawSettings settings;
};

struct ExportJob {
  // A name of common/outputs.h.
  std::string output;
  MeshSettings settings;
  SizeSettings size;
};

struct SurveyJob {
  UnitKind kind = UnitKind::kGround;
  // How many poses' facts it takes.
  int poses = 0;
};

struct CorrectJob {
  // For an artist's mesh, and for painted cells.
  ShapeSettings shape;
  DrawSettings draw;
};

struct AssembleJob {
  UnitSpec unit;
  std::vector<std::string> outputs;
  int turret_poses = 0;
  std::vector<Animation> turret_animations;
};

struct GameFileJob {
  GameFile file;
  std::vector<UnitSpec> units;
  // For lights, in place of `units`: the image of each input of shifts.
  std::vector<int> images;
};

// Scripts are large, so they travel as blobs.
struct ShotJob {
  // How many poses each member of the script's cast has.
  std::vector<int> poses;
};

// What a film's director needs to know of a pose, in unit space.
struct Figure {
  // The z of its feet.
  float ground = 0;
  // The box around it.
  glm::vec3 low{0};
  glm::vec3 high{0};
  // Where its turret's origin sits.
  std::optional<glm::vec3> mount;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_WIRE_JOBS_H_
