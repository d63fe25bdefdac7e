#include "worker/views/inflate.h"

#include <utility>

#include "worker/model/pixels.h"
#include "worker/views/depth_map.h"

namespace eyebake {

Inflation Inflate(const View& view) {
  constexpr float kPlumpness = 0.7F;
  constexpr double kLean = 0.25;
  const Image<Rgba>& color = view.frame.color;
  Image<float> front(color.width(), color.height(), kNoDepth);
  ForEachPixel(color, [&](int x, int y) {
    if (color(x, y).a > 0) front(x, y) = 0;
  });
  Image<float> back = RoundHeights(front);
  const Degrees lean = view.camera.tilt * kLean;
  const auto slope = static_cast<float>(Sin(lean) / Cos(lean));
  ForEachPixel(color, [&](int x, int y) {
    const float middle =
        front(x, y) + FromPivot(x, y, view.frame.pivot).y * slope;
    const float height = kPlumpness * back(x, y);
    front(x, y) = middle - height;
    back(x, y) = middle + height;
  });
  return {std::move(front), std::move(back)};
}

}  // namespace eyebake
