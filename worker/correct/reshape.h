// Makes a volume's outlines those that an artist has painted.

#ifndef EYEBAKE_WORKER_CORRECT_RESHAPE_H_
#define EYEBAKE_WORKER_CORRECT_RESHAPE_H_

#include <span>

#include "common/sprite.h"
#include "worker/model/volume.h"

namespace eyebake {

struct PaintedView {
  // The unit's own, which a stroke of opaque paint does not raise. Never 0.
  uint8_t Opacity() const;

  Camera camera;
  // Its colour alone is read.
  Frame painted;
  // All that the same camera shows now, of which the volume may be only a part.
  Frame drawn;
  // Of a line that is drawn round the volume, in the frames' pixels.
  float line = 0;
};

// Without what lies outside any of the outlines.
Volume Carved(const Volume& volume, std::span<const PaintedView> views);

// The same, after it has grown into what is painted and not drawn. A new part
// lies at the depth of the nearest old one, or where two views cross.
Volume Reshaped(const Volume& volume, std::span<const PaintedView> views);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CORRECT_RESHAPE_H_
