#include "worker/draw/draw.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/draw/render.h"
#include "worker/draw/stroke.h"
#include "worker/draw/visibility.h"
#include "worker/model/nearest.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Both frames on one canvas, with the nearer over the further at each pixel.
// They have the same layers.
Frame Composite(Frame a, Frame b) {
  if (a.color.empty()) return b;
  if (b.color.empty()) return a;
  const glm::vec2 pivot = glm::max(a.pivot, b.pivot);
  const glm::ivec2 size = pivot + glm::max(FarCorner(a), FarCorner(b));
  for (Frame* frame : {&a, &b}) {
    const glm::ivec2 corner = std::exchange(frame->pivot, pivot) - pivot;
    CropLayers({corner.x, corner.y, size.x, size.y}, *frame);
  }
  ForEachPixel(a.color, [&](int x, int y) {
    glm::vec2 shares(a.color(x, y).a, b.color(x, y).a);
    if (shares[1] == 0) return;
    const int near = b.depth(x, y) > a.depth(x, y) ? 1 : 0;
    shares[1 - near] *= 1 - shares[near] / 255;
    const float alpha = shares[0] + shares[1];
    const glm::vec3 color = glm::mix(
        Channels(a.color(x, y)), Channels(b.color(x, y)), shares[1] / alpha);
    a.color(x, y) = ToPixel({color, alpha});
    if (shares[1] <= shares[0]) return;
    a.depth(x, y) = b.depth(x, y);
    a.normal(x, y) = b.normal(x, y);
    if (!a.team.empty() && !b.team.empty()) a.team(x, y) = b.team(x, y);
    for (size_t i = 0; i < std::min(a.extras.size(), b.extras.size()); ++i)
      a.extras[i].pixels(x, y) = b.extras[i].pixels(x, y);
  });
  return a;
}

// The artist's colour, with the other layers of the nearest pixel that is
// drawn.
Frame Repainted(const Frame& drawn, const Frame& painted) {
  if (drawn.color.empty()) return drawn;
  const Image<glm::ivec2> nearest =
      NearestSet(MapPixels(drawn.color, [](Rgba pixel) { return pixel.a; }));
  const glm::ivec2 shift = glm::round(drawn.pivot - painted.pivot);
  const glm::ivec2 last(nearest.width() - 1, nearest.height() - 1);
  Frame frame = drawn;
  ForEachLayer(frame, [&](auto& layer) {
    if (layer.empty()) return;
    std::remove_reference_t<decltype(layer)> moved(painted.color.width(),
                                                   painted.color.height());
    ForEachPixel(moved, [&](int x, int y) {
      const glm::ivec2 at =
          glm::clamp(glm::ivec2(x, y) + shift, glm::ivec2(0), last);
      if (painted.color(x, y).a != 0)
        moved(x, y) = layer(nearest(at.x, at.y).x, nearest(at.x, at.y).y);
    });
    layer = std::move(moved);
  });
  frame.color = painted.color;
  frame.pivot = painted.pivot;
  return frame;
}

// The cell that an artist has painted of this very picture, if any.
const Frame* PaintedCell(const PoseModels& pose, const DrawSettings& settings,
                         Degrees heading) {
  if (settings.eye_tilt != pose.painted_for.eye_tilt ||
      settings.eye_scale != pose.painted_for.eye_scale) {
    return nullptr;
  }
  const auto cell = std::ranges::find_if(pose.painted, [&](const Frame& one) {
    return Apart(one.heading, heading) < kSameHeading;
  });
  return cell == pose.painted.end() ? nullptr : &*cell;
}

// Adds the model, one of `models`, to each picture in which it is shown.
absl::Status Render(const Model& model, std::span<const Model> models,
                    std::span<const Degrees> headings,
                    const DrawSettings& settings,
                    std::span<Rendering> pictures) {
  std::vector<std::pair<Camera, Rendering*>> shots;
  for (size_t i = 0; i < headings.size(); ++i) {
    if (const auto from = SeenFrom(model, models, headings[i]))
      shots.emplace_back(settings.CameraAt(*from), &pictures[i]);
  }
  if (shots.empty() || model.volume.empty()) return absl::OkStatus();
  std::optional<StageTimer> timer(std::in_place, "colour");
  const Renderer renderer(model, settings.eye_scale);
  for (const auto& [camera, picture] : shots) {
    if (const float side = renderer.FrameSide(camera);
        !(side <= kMaxEyeFrameSide)) {
      return InvalidArgument(
          "an eye frame would be {:.0f} px across, and the most is {}; lower "
          "`eye_scale`",
          side, kMaxEyeFrameSide);
    }
  }
  timer.emplace("redraw");
  tbb::enumerable_thread_specific<Raster> rasters;
  tbb::parallel_for(size_t{0}, shots.size(), [&](size_t i) {
    const auto& [camera, picture] = shots[i];
    Rendering part = renderer.Render(camera, rasters.local());
    *picture = {Composite(std::move(picture->frame), std::move(part.frame)),
                picture->area + part.area};
  });
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Drawing> Draw(const PoseModels& pose,
                             const DrawSettings& settings) {
  const std::span<const Model> models =
      std::span(pose.models).subspan(pose.first_drawn);
  // Each picture is drawn once, however many eye frames show it.
  std::vector<Degrees> headings;
  std::vector<size_t> picture_of;
  for (const Degrees wanted : settings.eye_headings) {
    const Degrees heading =
        ShownHeading(models, IsMirrored(pose, wanted) ? -wanted : wanted);
    const auto known = std::ranges::find_if(headings, [&](Degrees other) {
      return Apart(other, heading) < kSameHeading;
    });
    picture_of.push_back(known - headings.begin());
    if (known == headings.end()) headings.push_back(heading);
  }
  std::vector<Rendering> pictures(headings.size());
  for (const Model& model : models)
    RETURN_IF_ERROR(Render(model, models, headings, settings, pictures));
  if (pose.outline) {
    // It is one of the art's pixels wide.
    tbb::parallel_for(size_t{0}, pictures.size(), [&](size_t i) {
      Frame& frame = pictures[i].frame;
      frame = Stroked(std::move(frame), *pose.outline, settings.eye_scale);
    });
  }

  Drawing drawing;
  Area area;
  for (size_t i = 0; i < picture_of.size(); ++i) {
    const Degrees heading = settings.eye_headings[i];
    const Rendering& picture = pictures[picture_of[i]];
    drawing.frames.push_back(IsMirrored(pose, heading) ? Mirrored(picture.frame)
                                                       : picture.frame);
    Frame& frame = drawing.frames.back();
    if (const Frame* cell = PaintedCell(pose, settings, heading)) {
      frame = Repainted(frame, *cell);
    } else if (const Frame* twin = PaintedCell(pose, settings, -heading);
               twin != nullptr && pose.mirrored) {
      frame = Repainted(frame, Mirrored(*twin));
    }
    frame.heading = heading;
    area = area + picture.area;
  }
  drawing.unseen = area.covered > 0 ? area.unseen / area.covered : 0;
  return drawing;
}

}  // namespace eyebake
