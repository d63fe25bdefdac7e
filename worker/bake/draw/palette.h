// Colours a shape's surface from the frames that show it.

#ifndef EYEBAKE_WORKER_BAKE_DRAW_PALETTE_H_
#define EYEBAKE_WORKER_BAKE_DRAW_PALETTE_H_

#include <optional>
#include <span>
#include <vector>

#include "worker/bake/draw/skin.h"
#include "worker/bake/draw/swatch.h"
#include "worker/bake/draw/wash.h"
#include "worker/bake/model.h"
#include "worker/bake/shape/mirror.h"
#include "worker/bake/view.h"

namespace eyebake {

// Const methods are thread-safe.
class Palette {
 public:
  // One of the frames that a picture may take colour from.
  struct Choice {
    int swatch = 0;
    // The most that it may give of what earlier choices have left.
    float limit = 1;
    // It stands for the unit's other side.
    bool mirrored = false;
  };

  // With a `mirror`, what one side lacks is taken from the other.
  Palette(std::span<const View> views, const Skin& skin,
          std::optional<Mirror> mirror);

  const Layers& layers() const { return layers_; }

  // The frames for a picture from `heading`, best first. The light is baked
  // into the art, so the nearest heading is the best.
  std::vector<Choice> ChoicesFor(Degrees heading) const;

  struct Finding {
    // No frame drew it, even by the relaxed test.
    bool unseen = false;
    // From the art's normal layer, as far as that shows the point.
    glm::vec3 normal{0};
  };

  // Fills `texel` for a point of the surface.
  Finding Mix(glm::vec3 point, glm::vec3 normal,
              std::span<const Choice> choices, Texel texel) const;

  // The colour for no viewpoint in particular.
  Paint PaintAt(glm::vec3 point, glm::vec3 normal) const;

 private:
  // What the frames that show a point say of it.
  struct Testimony {
    // The share of the point's colour that they leave open.
    float doubt = 1;
    glm::vec3 normal{0};
    // The frame that passes the relaxed test best, if any does.
    const Swatch* nearly = nullptr;
    Swatch::Spot nearly_spot;
  };

  // Sets `texel` to their values, times the share that is not in doubt.
  Testimony Consult(glm::vec3 point, glm::vec3 normal,
                    std::span<const Choice> choices, Texel texel) const;

  std::span<const Choice> ChoicesFacing(glm::vec3 normal) const;
  float MeasureShade(const Skin& skin) const;

  Layers layers_;
  std::vector<Swatch> swatches_;
  Mirror mirror_;
  std::vector<int> lacking_twins_;
  Wash wash_;
  // For headings in even steps round the circle.
  std::vector<std::vector<Choice>> choices_;
  // How much darker unseen surface is when it faces straight down.
  float shade_ = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_DRAW_PALETTE_H_
