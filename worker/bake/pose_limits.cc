#include "worker/bake/pose_limits.h"

#include <algorithm>
#include <cmath>

#include "common/status.h"
#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// False for NaN.
bool Within(double value, double low, double high) {
  return value >= low && value <= high;
}

absl::Status CheckSettings(const PoseRequest& request) {
  const Calibration& camera = request.calibration;
  const PoseSettings& settings = request.settings;
  if (!(camera.tilt >= Degrees(0) && camera.tilt < Degrees(90))) {
    return InvalidArgument("`tilt` is {:g}; it must be from 0 to under 90",
                           camera.tilt.value());
  }
  if (!(std::abs(settings.eye_tilt.value()) < 90)) {
    return InvalidArgument("`eye_tilt` is {:g}; it must be between -90 and 90",
                           settings.eye_tilt.value());
  }
  if (settings.eye_headings.size() > kMaxDirections) {
    return InvalidArgument("{} eye directions; the most is {}",
                           settings.eye_headings.size(), kMaxDirections);
  }
  if (!Within(settings.voxel, 1.0 / kMaxVoxelsAcross, kMaxFrameSide)) {
    return InvalidArgument(
        "`voxel` is {:g}; it must be a size in pixels, such as 1",
        settings.voxel);
  }
  if (const std::optional<DepthCode> code = camera.depth_code) {
    const float levels =
        std::max(std::abs(code->zero), std::abs(code->zero - 255));
    if (!Within(levels / std::abs(code->per_pixel), 0, kMaxReach)) {
      return InvalidArgument(
          "a depth code of zero {:g} and {:g} levels per pixel reaches past {} "
          "px",
          code->zero, code->per_pixel, kMaxReach);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckFrame(const Frame& frame, const PoseRequest& request) {
  const int width = frame.color.width();
  const int height = frame.color.height();
  if (std::max(width, height) > kMaxFrameSide) {
    return InvalidArgument("it is {}x{}; the most is {} a side", width, height,
                           kMaxFrameSide);
  }
  bool alike = true;
  ForEachLayer(frame, [&](const auto& layer) {
    alike &=
        layer.empty() || (layer.width() == width && layer.height() == height);
  });
  if (!alike) return InvalidArgument("its layers differ in size");
  if (frame.color.empty()) return absl::OkStatus();

  const glm::vec2 pivot =
      frame.pivot + glm::vec2(request.calibration.axis_offset, 0);
  if (!Within(pivot.x, width - kMaxReach, kMaxReach) ||
      !Within(pivot.y, height - kMaxReach, kMaxReach)) {
    return InvalidArgument(
        "its `pivot` ({:g}, {:g}) is more than {} px from the art", pivot.x,
        pivot.y, kMaxReach);
  }
  const float across = Across(frame);
  if (across / request.settings.voxel > kMaxVoxelsAcross) {
    return InvalidArgument(
        "it spans {:.0f} voxels; the most is {}, so raise `voxel`",
        across / request.settings.voxel, kMaxVoxelsAcross);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckLimits(const PoseArt& art, const PoseRequest& request) {
  RETURN_IF_ERROR(CheckSettings(request));
  if (art.frames.size() > kMaxDirections) {
    return InvalidArgument("{} directions; the most is {}", art.frames.size(),
                           kMaxDirections);
  }
  for (size_t i = 0; i < art.frames.size(); ++i) {
    RETURN_IF_ERROR(Annotate(CheckFrame(art.frames[i], request),
                             fmt::format("direction {}", i)));
  }
  return absl::OkStatus();
}

}  // namespace eyebake
