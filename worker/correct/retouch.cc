#include "worker/correct/retouch.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/names.h"
#include "common/status.h"
#include "worker/correct/reshape.h"
#include "worker/draw/draw.h"
#include "worker/draw/visibility.h"
#include "worker/model/pixels.h"
#include "worker/model/raster.h"
#include "worker/views/mask.h"

namespace eyebake {
namespace {

double AreaOf(const Frame& frame) {
  double area = 0;
  for (const Rgba pixel : frame.color.pixels()) area += pixel.a / 255.0;
  return area;
}

Rgba ColorAt(const Frame& frame, glm::vec2 from_pivot) {
  const glm::ivec2 at = glm::floor(from_pivot + frame.pivot);
  return frame.color.Contains(at.x, at.y) ? frame.color(at.x, at.y) : Rgba();
}

// The IoU of cells of that scale, and frames of scale 1.
double Overlap(std::span<const Frame> cells, float scale,
               std::span<const Frame> drawn) {
  double both = 0;
  double sum = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    ForEachPixel(cells[i].color, [&](int x, int y) {
      const Rgba under =
          ColorAt(drawn[i], FromPivot(x, y, cells[i].pivot) / scale);
      both += std::min(cells[i].color(x, y).a, under.a) / 255.0;
    });
    sum += AreaOf(cells[i]) + AreaOf(drawn[i]) * scale * scale;
  }
  return both / std::max(sum - both, 1.0);
}

// The share of the colours of frames of scale 1 that the cells have kept, plus
// that of their outlines.
double Likeness(std::span<const Frame> cells, float scale,
                std::span<const Frame> drawn) {
  constexpr int kAlike = 24;
  // Each is how many pixels are kept, and of how many.
  glm::dvec2 colors(0, 1);
  glm::dvec2 outline(0, 1);
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto painted = [&](glm::vec2 at) {
      return ColorAt(cells[i], at * scale);
    };
    ForEachPixel(drawn[i].color, [&](int x, int y) {
      const Rgba own = drawn[i].color(x, y);
      if (own.a == 0) return;
      const glm::vec2 at = FromPivot(x, y, drawn[i].pivot);
      colors += glm::dvec2(ColorDistance(own, painted(at)) < kAlike, 1);
      for (const glm::vec2 out : kSideSteps) {
        if (ColorAt(drawn[i], at + out).a != 0) continue;
        outline += glm::dvec2(
            painted(at - out).a != 0 && painted(at + 2.0F * out).a == 0, 1);
      }
    });
  }
  return colors.x / colors.y + outline.x / outline.y;
}

// The roster's, unless it has been changed since the cells were painted. A
// large new part also makes a cell overlap a larger unit, but not look like
// one.
float ScaleOf(std::span<const Frame> cells, std::span<const Frame> drawn,
              float stated) {
  constexpr double kClearlyBetter = 0.12;
  float best = stated;
  double to_beat = Overlap(cells, stated, drawn) + kClearlyBetter;
  for (const float scale :
       {1.0F, 1.5F, 2.0F, 2.5F, 3.0F, 4.0F, 5.0F, 6.0F, 7.0F, 8.0F}) {
    const double overlap = Overlap(cells, scale, drawn);
    if (overlap <= to_beat) continue;
    best = scale;
    to_beat = overlap;
  }
  return Likeness(cells, best, drawn) > Likeness(cells, stated, drawn) ? best
                                                                       : stated;
}

absl::StatusOr<std::vector<Frame>> DrawAs(std::span<const Frame> cells,
                                          const PoseModels& pose,
                                          DrawSettings settings) {
  settings.eye_headings.clear();
  for (const Frame& cell : cells) settings.eye_headings.push_back(cell.heading);
  ASSIGN_OR_RETURN(Drawing drawing, Draw(pose, settings));
  return std::move(drawing.frames);
}

bool IsUnchanged(const Frame& cell, const Frame& drawn) {
  constexpr int kRounding = 2;
  const auto is_within = [](const Frame& one, const Frame& other) {
    bool alike = true;
    ForEachPixel(one.color, [&](int x, int y) {
      const Rgba own = one.color(x, y);
      const Rgba under = ColorAt(other, FromPivot(x, y, one.pivot));
      alike &= own.a == 0 ||
               (own.a == under.a && ColorDistance(own, under) <= kRounding);
    });
    return alike;
  };
  return is_within(cell, drawn) && is_within(drawn, cell);
}

// The cells that correct the unit, and their scale.
struct Cells {
  std::vector<Frame> frames;
  DrawSettings settings;
};

absl::StatusOr<Cells> Vet(std::span<const Frame> cells,
                          const DrawSettings& settings,
                          Reconstruction& result) {
  // A cell that overlaps the unit less would carve nearly all of it away.
  constexpr double kLeastOverlap = 0.25;
  ASSIGN_OR_RETURN(const std::vector<Frame> drawn,
                   DrawAs(cells, result.pose, {settings.eye_tilt}));
  const float scale = ScaleOf(cells, drawn, settings.eye_scale);
  Cells vetted{.settings = {.eye_tilt = settings.eye_tilt, .eye_scale = scale}};
  // `drawn` is at a scale of 1.
  ASSIGN_OR_RETURN(
      const std::vector<Frame> baked,
      scale == 1 ? drawn : DrawAs(cells, result.pose, vetted.settings));
  int unchanged = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    // Such a cell would bring back what the others rub out.
    if (IsUnchanged(cells[i], baked[i])) {
      ++unchanged;
    } else if (Overlap({&cells[i], 1}, scale, {&drawn[i], 1}) >=
               kLeastOverlap) {
      vetted.frames.push_back(cells[i]);
    } else {
      result.facts.warnings.push_back(fmt::format(
          "the cell of `retouch` for heading {:g} shows little of the unit, "
          "and is left out; clear it, or paint the whole unit in it, with the "
          "pivot at the cell's centre",
          cells[i].heading.value()));
    }
  }
  if (unchanged > 0) {
    result.facts.notes.push_back(
        fmt::format("it ignores {} of `retouch` with no change",
                    Counted(unchanged, "cell")));
  }
  if (scale != settings.eye_scale && !vetted.frames.empty()) {
    result.facts.notes.push_back(fmt::format(
        "`retouch` was painted at an `eye_scale` of {:g}, and is read so",
        scale));
  }
  return vetted;
}

// The cells that show one of the pose's models, each by the camera that does.
std::vector<PaintedView> ViewsOf(const Model& model, const PoseModels& pose,
                                 const Cells& cells,
                                 std::span<const Frame> drawn) {
  const std::span<const Model> shown =
      std::span(pose.models).subspan(pose.first_drawn);
  const float line = pose.outline ? cells.settings.eye_scale : 0;
  std::vector<PaintedView> views;
  for (size_t i = 0; i < drawn.size(); ++i) {
    const Frame& cell = cells.frames[i];
    const bool flip = IsMirrored(pose, cell.heading);
    const std::optional<Degrees> from = SeenFrom(
        model, shown, ShownHeading(shown, flip ? -cell.heading : cell.heading));
    if (!from) continue;
    views.push_back({cells.settings.CameraAt(*from),
                     flip ? Mirrored(cell) : cell,
                     flip ? Mirrored(drawn[i]) : drawn[i], line});
  }
  return views;
}

// The art's depth says which pixel shows which point, so it follows the shape.
void FollowShape(const Surface& before, const Surface& after,
                 ProjectedTexture& texture) {
  constexpr float kMoved = 0.5F;
  Frame& frame = texture.frame;
  const glm::ivec2 size(frame.color.width(), frame.color.height());
  const Image<float> was = DrawDepth(before, texture.camera, size, frame.pivot);
  const Image<float> now = DrawDepth(after, texture.camera, size, frame.pivot);
  ForEachPixel(now, [&](int x, int y) {
    if (frame.color(x, y).a != 0 && now(x, y) != Raster::kMiss &&
        std::abs(now(x, y) - was(x, y)) > kMoved) {
      frame.depth(x, y) =
          DepthPixel(now(x, y), ProjectedTexture::kDepthPerPixel);
    }
  });
}

absl::Status ReshapeModels(const Cells& cells, PoseModels& pose) {
  ASSIGN_OR_RETURN(const std::vector<Frame> drawn,
                   DrawAs(cells.frames, pose, cells.settings));
  for (Model& model : pose.models) {
    const std::vector<PaintedView> views = ViewsOf(model, pose, cells, drawn);
    if (views.empty() || model.volume.empty()) continue;
    // A new part belongs to the body, and not to a flash or a haze beside it.
    const bool is_body =
        &model - pose.models.data() <= pose.first_drawn ||
        std::ranges::none_of(
            pose.models.data(), &model, [&](const Model& other) {
              return !other.heading || other.heading == model.heading;
            });
    Volume volume =
        is_body ? Reshaped(model.volume, views) : Carved(model.volume, views);
    if (volume.empty()) {
      model.textures.clear();
    } else {
      const Surface before = ExtractSurface(model.volume);
      const Surface after = ExtractSurface(volume);
      for (ProjectedTexture& texture : model.textures)
        FollowShape(before, after, texture);
    }
    model.volume = std::move(volume);
  }
  if (!pose.models[0].volume.empty()) return absl::OkStatus();
  return InvalidArgument(
      "no solid fits the cells of `retouch`; check that each shows the unit in "
      "its place");
}

// Only what the artist has changed is used. The rest is the art, resampled
// once.
std::optional<ProjectedTexture> TextureOf(const PaintedView& view,
                                          const Surface& surface) {
  constexpr int kLeastChange = 6;
  const uint8_t opacity = view.Opacity();
  const Image<Rgba>& color = view.painted.color;
  const glm::ivec2 corner = glm::round(view.drawn.pivot - view.painted.pivot);
  Frame frame = view.drawn;
  frame.normal = {};
  CropLayers({corner.x, corner.y, color.width(), color.height()}, frame);
  const Image<float> depth =
      DrawDepth(surface, view.camera, {color.width(), color.height()},
                view.painted.pivot);
  // The line round the outline is no paint of the surface's.
  Mask inside = MaskWhere(
      color, [&](int x, int y) { return color(x, y).a > opacity / 4; });
  for (int i = 0; i < view.line; ++i) inside = Eroded(inside);
  frame.depth = {color.width(), color.height()};
  bool is_changed = false;
  ForEachPixel(color, [&](int x, int y) {
    const bool differs =
        ColorDistance(color(x, y), frame.color(x, y)) > kLeastChange;
    frame.color(x, y) = color(x, y);
    frame.color(x, y).a = inside(x, y) * opacity;
    if (!differs || inside(x, y) == 0 || depth(x, y) == Raster::kMiss) return;
    frame.depth(x, y) =
        DepthPixel(depth(x, y), ProjectedTexture::kDepthPerPixel);
    is_changed = true;
  });
  if (!is_changed) return std::nullopt;
  frame.heading = view.camera.heading;
  frame.pivot = view.painted.pivot;
  return ProjectedTexture{
      .camera = view.camera, .frame = std::move(frame), .painted = true};
}

absl::Status RepaintModels(const Cells& cells, PoseModels& pose) {
  ASSIGN_OR_RETURN(const std::vector<Frame> drawn,
                   DrawAs(cells.frames, pose, cells.settings));
  for (Model& model : pose.models) {
    if (model.volume.empty()) continue;
    const Surface surface = ExtractSurface(model.volume);
    for (const PaintedView& view : ViewsOf(model, pose, cells, drawn)) {
      if (std::optional<ProjectedTexture> texture = TextureOf(view, surface)) {
        // Guessed textures stay last.
        model.textures.insert(
            std::ranges::find_if(model.textures, &ProjectedTexture::guessed),
            *std::move(texture));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Retouch(std::span<const Frame> cells, const DrawSettings& settings,
                     Reconstruction& result) {
  auto& [facts, pose] = result;
  if (pose.models[0].volume.empty()) {
    facts.warnings.emplace_back(
        "it has no solid, so `retouch` has no shape to correct; give it a "
        "`model`, or clear its row");
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(Cells vetted, Vet(cells, settings, result));
  if (vetted.frames.empty()) return absl::OkStatus();
  const float lowest = Lowest(ExtractSurface(pose.models[0].volume));
  RETURN_IF_ERROR(ReshapeModels(vetted, pose));
  RETURN_IF_ERROR(RepaintModels(vetted, pose));
  // A building's ground is its pivot's, and an artist's mesh is placed by it.
  if (facts.ground && !facts.massing && !facts.sculpted)
    *facts.ground += Lowest(ExtractSurface(pose.models[0].volume)) - lowest;
  // The painted frames are right, and the others no worse than they were.
  facts.quality = glm::mix(
      facts.quality, 1.0F,
      std::min(1.0F, static_cast<float>(vetted.frames.size()) /
                         static_cast<float>(settings.eye_headings.size())));
  facts.notes.push_back(fmt::format("it follows {} of `retouch`",
                                    Counted(vetted.frames.size(), "cell")));
  pose.painted = std::move(vetted.frames);
  pose.painted_for = vetted.settings;
  return absl::OkStatus();
}

}  // namespace eyebake
