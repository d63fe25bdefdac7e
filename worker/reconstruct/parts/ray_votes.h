// Asks a pose's other directions what lies along a pixel's ray.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PARTS_RAY_VOTES_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PARTS_RAY_VOTES_H_

#include <optional>
#include <vector>

#include "worker/model/calibration.h"
#include "worker/model/view.h"
#include "worker/views/mask.h"

namespace eyebake {

// Const methods are thread-safe. A `frame` is one of the art, not yet placed.
class RayVotes {
 public:
  // `calibration` must outlive this.
  explicit RayVotes(const Calibration& calibration)
      : calibration_(calibration) {}

  // A direction, with the pixels that it marks. One that is close to the last
  // adds little, and is left out.
  void Add(const Frame& frame, Mask marked);

  // The ray meets a point that is within all of their outlines, and that most
  // of them mark.
  bool MeetsMarked(const Frame& frame, glm::ivec2 pixel) const;

  // The w at which most of them mark the ray through `at`, a place on the
  // image. Nothing if none does.
  std::optional<float> MostMarked(const Frame& frame, glm::vec2 at) const;

 private:
  struct Voter {
    Degrees stated_heading;
    View view;
    Mask marked;
  };
  struct Tally {
    int asked = 0;
    int covered = 0;
    int marked = 0;
  };

  // Calls `visit(w, tally)` along the ray until it gives true.
  template <typename Visitor>
  bool Walk(const Frame& frame, glm::vec2 at, Visitor visit) const;

  const Calibration& calibration_;
  std::vector<Voter> voters_;
  // How far the art reaches from the pivot, in pixels.
  float reach_ = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PARTS_RAY_VOTES_H_
