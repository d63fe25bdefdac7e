#include "worker/reconstruct/quality.h"

#include <cmath>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// The side of a square as large as the usual outline, in pixels.
float SizeOf(std::span<const View> views) {
  double area = 0;
  for (const View& view : views)
    area += static_cast<double>(SolidArea(view.frame.color));
  return static_cast<float>(
      std::sqrt(area / static_cast<double>(views.size())));
}

}  // namespace

float ExpectedIou(const Solid& solid, std::span<const View> views,
                  bool mirrored) {
  const float misfit = 1 - solid.fit.iou;
  // By least squares, on the models that training holds out.
  if (solid.doubt)
    return glm::clamp(1.027F - 0.44F * *solid.doubt - 0.47F * misfit, 0.0F,
                      0.98F);
  // Mirrored art has only half the circle to cover.
  const float unseen = (solid.depth == DepthUse::kAll ? 0.25F : 0.5F) /
                       static_cast<float>(views.size() * (mirrored ? 2 : 1));
  return glm::clamp(0.98F - unseen - misfit, 0.0F, 1.0F);
}

std::string LowQualityWarning(const Solid& solid, std::span<const View> views) {
  constexpr float kPoorFit = 0.85F;
  constexpr float kTiny = 18;
  constexpr Degrees kSteep(55);
  const char* cause =
      "the outlines leave much of its shape open; more directions, or `depth`, "
      "would help";
  if (views.size() <= 4) {
    cause = "it has so few directions; more, or `depth`, would help";
  } else if (views[0].camera.tilt >= kSteep) {
    cause =
        "it is drawn from so high that its sides hardly show; `depth` would "
        "help";
  } else if (SizeOf(views) < kTiny) {
    cause = "its parts are only a pixel or two wide; larger art would help";
  } else if (solid.fit.iou < kPoorFit) {
    cause =
        "its directions do not show quite the same solid; check `pivot`, "
        "`headings` and `tilt`";
  }
  return std::string("its `quality` is low, most likely because ") + cause;
}

}  // namespace eyebake
