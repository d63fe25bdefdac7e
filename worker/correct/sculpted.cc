#include "worker/correct/sculpted.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/correct/draw_sculpt.h"
#include "worker/correct/voxelize.h"
#include "worker/model/ground.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/shape/fit.h"
#include "worker/shading/occlusion.h"
#include "worker/shading/view_blender.h"

namespace eyebake {
namespace {

// In voxels: this near to the art's surface, the artist has left it alone.
constexpr float kUnmoved = 0.9F * Volume::kBand;

uint8_t OpacityOf(const Model& art) {
  uint8_t peak = 0;
  for (const ProjectedTexture& texture : art.textures)
    peak = std::max(peak, PeakAlpha(texture.frame.color));
  return peak == 0 ? 255 : peak;
}

// A relief is shown from its own side alone, until an artist gives it a back.
// Reliefs of several directions become one mesh, which must turn to show them.
bool HasBack(const Surface& surface, const PoseModels& pose) {
  const Model& art = pose.models[0];
  constexpr double kLeastNew = 0.15;
  if (!art.heading) return false;
  if (std::ranges::any_of(pose.models, [&](const Model& other) {
        return other.heading != art.heading;
      }))
    return true;
  const auto moved =
      std::ranges::count_if(surface.points, [&](glm::vec3 point) {
        return std::abs(art.volume.Sample(point)) > kUnmoved;
      });
  return art.has_back || moved > kLeastNew * surface.points.size();
}

// From here both walls and roofs show well. What that leaves hidden is seen
// from below, by views that only fill in.
std::vector<ProjectedTexture> BlankTextures(float scale) {
  constexpr int kAbove = 16;
  constexpr int kBelow = 6;
  std::vector<ProjectedTexture> textures;
  for (int i = 0; i < kAbove; ++i)
    textures.push_back(
        {Camera(Degrees(360.0 * i / kAbove), Degrees(28), scale)});
  for (int i = 0; i < kBelow; ++i) {
    textures.push_back(
        {.camera = Camera(Degrees(360.0 * i / kBelow), Degrees(-25), scale),
         .guessed = true});
  }
  return textures;
}

class TexturePainter {
 public:
  TexturePainter(const Sculpt& sculpt, const Volume& volume,
                 const Surface& surface, const Lamp& lamp, const Model& art)
      : sculpt_(sculpt),
        surface_(surface),
        lamp_(lamp),
        art_(art),
        occlusion_(volume),
        opacity_(OpacityOf(art)),
        has_mask_(
            std::ranges::any_of(sculpt.parts, &Sculpt::Part::is_team_mask)) {
    const Layers layers(art);
    if (!layers.extras.empty() || (layers.team && !has_mask_))
      blender_.emplace(art);
  }

  Frame Paint(const Camera& camera) const {
    Frame frame = BlankFrame(camera);
    const Image<SculptPixel> picture =
        DrawSculpt(sculpt_, camera, {frame.color.width(), frame.color.height()},
                   frame.pivot);
    const ShadowMap shadows(surface_, lamp_, camera.heading);
    ForEachPixel(picture, [&](int x, int y) {
      const SculptPixel& pixel = picture(x, y);
      if (pixel.w == SculptPixel::kMiss) return;
      const glm::vec3 point =
          camera.UnitFromFrame({FromPivot(x, y, frame.pivot), pixel.w});
      Incidence incidence = shadows.At(point, pixel.normal);
      incidence.occluded = occlusion_.At(point, pixel.normal);
      const glm::vec3 light =
          pixel.lit ? lamp_.LightOn(incidence) : glm::vec3(1);
      frame.color(x, y) =
          ToPixel({glm::max(pixel.color * light, pixel.glow), opacity_});
      frame.depth(x, y) = DepthPixel(pixel.w, ProjectedTexture::kDepthPerPixel);
      frame.normal(x, y) = NormalPixel(camera.FrameDirection(pixel.normal));
      if (has_mask_) frame.team(x, y) = pixel.team;
    });
    if (blender_) BorrowLayers(camera, picture, frame);
    return frame;
  }

 private:
  Frame BlankFrame(const Camera& camera) const {
    glm::vec2 low(SculptPixel::kMiss);
    glm::vec2 high = -low;
    for (const glm::vec3 point : surface_.points) {
      low = glm::min(low, glm::vec2(camera.FrameFromUnit(point)));
      high = glm::max(high, glm::vec2(camera.FrameFromUnit(point)));
    }
    const glm::vec2 pivot = 2.0F - glm::floor(low);
    const glm::ivec2 size = glm::min(high + pivot + 3.0F, float{kMaxFrameSide});
    Frame frame{.heading = camera.heading,
                .pivot = pivot,
                .color = {size.x, size.y},
                .depth = {size.x, size.y},
                .normal = {size.x, size.y}};
    if (has_mask_ || (blender_ && blender_->layers().team))
      frame.team = {size.x, size.y};
    for (size_t i = 0; blender_ && i < blender_->layers().extras.size(); ++i)
      frame.extras.push_back({blender_->layers().extras[i], {size.x, size.y}});
    return frame;
  }

  // From the art, wherever the artist has left the surface where it was.
  void BorrowLayers(const Camera& camera, const Image<SculptPixel>& picture,
                    Frame& frame) const {
    const std::vector<ViewBlender::Source> sources =
        blender_->SourcesFor(camera.heading);
    std::vector<glm::vec4> texel(blender_->layers().count());
    ForEachPixel(picture, [&](int x, int y) {
      if (frame.color(x, y).a == 0) return;
      const glm::vec3 point =
          camera.UnitFromFrame({FromPivot(x, y, frame.pivot), picture(x, y).w});
      if (std::abs(art_.volume.Sample(point)) > kUnmoved) return;
      blender_->Shade(point, picture(x, y).normal, sources, texel);
      if (!has_mask_ && !frame.team.empty())
        frame.team(x, y) = ToByte(texel[0].a);
      for (size_t i = 0; i < frame.extras.size(); ++i)
        frame.extras[i].pixels(x, y) = ToPixel(texel[1 + i]);
    });
  }

  const Sculpt& sculpt_;
  const Surface& surface_;
  const Lamp& lamp_;
  const Model& art_;
  AmbientOcclusion occlusion_;
  uint8_t opacity_;
  bool has_mask_;
  std::optional<ViewBlender> blender_;
};

// Moves the mesh into unit space, and gives the triangles of its shape.
std::vector<Triangle> Place(float origin, Sculpt& sculpt) {
  std::vector<Triangle> triangles;
  for (Sculpt::Part& part : sculpt.parts) {
    std::vector<Sculpt::Corner>& corners = part.corners;
    for (Sculpt::Corner& corner : corners) corner.position.z += origin;
    for (size_t i = 0; i < corners.size() && !part.is_team_mask; i += 3)
      triangles.push_back({corners[i].position, corners[i + 1].position,
                           corners[i + 2].position});
  }
  return triangles;
}

float SpanOf(std::span<const Triangle> triangles) {
  glm::vec3 low = triangles[0][0];
  glm::vec3 high = low;
  for (const Triangle& triangle : triangles) {
    for (const glm::vec3 point : triangle) {
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
  }
  return glm::distance(low, high);
}

// By the art's own cameras. 1 if there is no art.
float FitTo(const Model& art, const Surface& surface) {
  std::vector<View> views;
  for (const ProjectedTexture& texture : art.textures) {
    if (texture.guessed) continue;
    // With room for the model to overshoot.
    const Image<Rgba> color = MapPixels(texture.frame.color, [](Rgba pixel) {
      return pixel.a == 0 ? pixel : Rgba{0, 0, 0, 255};
    });
    const glm::ivec2 size(color.width(), color.height());
    views.push_back(
        {texture.camera,
         {.pivot = texture.frame.pivot + glm::vec2(size),
          .color = color.Crop({-size.x, -size.y, 3 * size.x, 3 * size.y})}});
  }
  return views.empty() ? 1 : MeasureFit(surface, views).iou;
}

PoseFacts FactsOf(const Surface& surface, UnitKind kind,
                  const Reconstruction& replaced) {
  constexpr float kLeastFit = 0.5F;
  PoseFacts facts = replaced.facts;
  facts.sculpted = true;
  facts.fit = FitTo(replaced.pose.models[0], surface);
  facts.quality = 1;
  facts.notes = {"it is made from `model`"};
  facts.warnings.clear();
  if (facts.fit < kLeastFit) {
    facts.warnings.emplace_back(
        "`model` covers other pixels than the art does; it must be in metres "
        "(see `pixels_per_metre`), with its front toward +z and its origin "
        "where pose_000.glb has it");
  }
  // Otherwise the ground is what has placed the mesh, and so it stays.
  if (!HasOriginAtFeet(kind)) facts.ground = Lowest(surface);
  return facts;
}

}  // namespace

absl::StatusOr<Reconstruction> Sculpted(Sculpt sculpt,
                                        const SculptRequest& request,
                                        const Reconstruction& replaced) {
  constexpr float kMaxVoxelsAcross = 2048;
  // Smaller units are the ones that are magnified.
  constexpr float kSmall = 256;
  const StageTimer timer("sculpt");
  const float voxel = request.settings.voxel;
  const std::vector<Triangle> triangles = Place(request.origin, sculpt);
  const float span = SpanOf(triangles);
  if (span / voxel > kMaxVoxelsAcross) {
    return InvalidArgument(
        "`model` spans {:.0f} voxels; the most is {}, so raise `voxel`",
        span / voxel, kMaxVoxelsAcross);
  }
  const Model& art = replaced.pose.models[0];
  Model model{.volume = Voxelize(triangles, voxel),
              .textures = BlankTextures(span < kSmall ? 2 : 1),
              .heading = art.heading};
  const Surface surface = ExtractSurface(model.volume);
  if (surface.points.empty())
    return InvalidArgument("`model` fills no voxel; lower `voxel`");
  model.has_back = HasBack(surface, replaced.pose);
  const TexturePainter painter(sculpt, model.volume, surface, request.lamp,
                               art);
  tbb::parallel_for(size_t{0}, model.textures.size(), [&](size_t i) {
    model.textures[i].frame = painter.Paint(model.textures[i].camera);
  });
  Reconstruction result{
      FactsOf(surface, request.settings.kind, replaced),
      {.mirrored = replaced.pose.mirrored, .outline = replaced.pose.outline}};
  result.facts.has_back = model.has_back;
  result.pose.models.push_back(std::move(model));
  return result;
}

}  // namespace eyebake
