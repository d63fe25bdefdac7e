// Takes out a shadow that was drawn into the art's colour layer, where it would
// be carved as a slab beside the unit.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_SHADOW_H_
#define EYEBAKE_CLIENT_IMPORT_ART_SHADOW_H_

#include <optional>
#include <span>

#include "common/sprite.h"

namespace eyebake {

struct OpaqueShadow {
  Rgba color;
  // The unit's own paint does not use that colour.
  bool exclusive = false;
};

// For the poses of one unit, in order. A shadow is dark and flat, and is
// translucent, dithered or opaque.
class ShadowRemover {
 public:
  // Clears the pose's shadow, and says whether it had one.
  bool Remove(std::span<Frame> frames);

 private:
  // Only a turning pose tells an opaque shadow from paint, so later poses go by
  // what it showed.
  std::optional<OpaqueShadow> opaque_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_SHADOW_H_
