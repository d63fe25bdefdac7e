// A pose's directions laid over one another at their pivots, which shows what
// does not turn with the unit.

#ifndef EYEBAKE_WORKER_VIEWS_OVERLAY_H_
#define EYEBAKE_WORKER_VIEWS_OVERLAY_H_

#include <optional>
#include <span>
#include <vector>

#include "common/sprite.h"
#include "worker/views/mask.h"

namespace eyebake {

class Overlay {
 public:
  // Of up to nine of the `chosen` frames, which must outlive it. Nothing if
  // they lie so far apart that they can have little in common.
  static std::optional<Overlay> Of(std::span<const Frame> frames,
                                   std::span<const int> chosen);

  int count() const { return static_cast<int>(solids_.size()); }
  const Mask& solid(int i) const { return solids_[i]; }
  double MeanArea() const;
  // The pixels that at least `least` of the frames cover.
  Mask CoveredBy(int least) const;

  // Any frame of the pose, on the common canvas.
  Frame Place(Frame frame) const;

  struct Background {
    Frame picture;
    // How many frames have each pixel's colour.
    Image<uint8_t> votes;
  };
  // Each pixel's commonest colour within `mask`, with its other layers.
  Background Commonest(const Mask& mask) const;

  // The solid pixels of a placed frame whose colour no other direction has
  // there, but for those that have hardly turned.
  Mask Unmatched(const Frame& placed) const;

 private:
  Rect CanvasIn(const Frame& frame) const;

  glm::vec2 pivot_{0};
  glm::ivec2 size_{0};
  std::vector<const Frame*> frames_;
  std::vector<Image<Rgba>> colors_;
  std::vector<Mask> solids_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_OVERLAY_H_
