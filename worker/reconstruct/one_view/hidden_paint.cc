#include "worker/reconstruct/one_view/hidden_paint.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "worker/model/pixels.h"
#include "worker/model/raster.h"

namespace eyebake {
namespace {

// Low enough to see under the eaves, and high enough to see a roof's far slope.
constexpr Degrees kTilt(12);
// Surface that the art sees more aslant than this cosine has too few pixels.
constexpr float kLeastFacing = 0.15F;

// A point of the surface, in grid space.
struct Patch {
  glm::vec3 point{0};
  // Zero if there is no surface.
  glm::vec3 normal{0};
};

// What each pixel of a camera shows.
struct Sight {
  Sight(const Surface& surface, std::span<const PackedNormal> normals,
        const Camera& camera, glm::vec2 phase, const Grid& grid) {
    Raster raster;
    Rasterize(surface, normals, camera, 1, phase, raster);
    pivot = raster.pivot;
    patches = {raster.size.x, raster.size.y};
    ForEachPixel(patches, [&](int x, int y) {
      const size_t index = raster.Index(x, y);
      if (raster.depths[index] == Raster::kMiss) return;
      patches(x, y) = {grid.GridFromUnit(camera.UnitFromFrame(
                           {FromPivot(x, y, pivot), raster.depths[index]})),
                       grid.GridDirection(Unpack(raster.normals[index]))};
    });
  }

  glm::vec2 pivot{0};
  Image<Patch> patches;
};

// Finds the pixel of the art that is most like a point of the surface.
class Matcher {
 public:
  Matcher(const ProjectedTexture& art, const Grid& grid, Sight sight)
      : art_(art),
        grid_(grid),
        sight_(std::move(sight)),
        toward_(-grid.GridDirection(art.camera.Ray())) {}

  // The art shows that very point.
  bool Shows(const Patch& patch) const {
    const auto pixel = PixelOf(patch.point);
    return pixel && glm::dot(patch.normal, toward_) > 2 * kLeastFacing &&
           glm::distance(Seen(*pixel).point, patch.point) * grid_.cell() < 1.5F;
  }

  // It tries the point's images under a square's symmetries, the likelier
  // first, and then the same wall lower down, as for what eaves hide.
  std::optional<glm::ivec2> Find(const Patch& patch) const {
    Match best;
    for (int turn = 0; turn < 8; ++turn) {
      const auto image = [&](glm::vec3 v) {
        return (turn < 4 ? v : glm::vec3(v.y, v.x, v.z)) *
               glm::vec3(turn & 1 ? -1 : 1, turn & 2 ? -1 : 1, 1);
      };
      const glm::vec3 normal = image(patch.normal);
      // An underside is like the wall beside it.
      if (glm::dot(glm::vec3(normal.x, normal.y, std::max(normal.z, 0.0F)),
                   toward_) < 0)
        continue;
      for (int lower = 0; lower < 4; ++lower) {
        const float cost = 0.1F * (turn & 1) + 0.06F * (turn & 2) +
                           (turn < 4 ? 0 : 0.5F) + 0.45F * lower;
        if (cost >= best.cost) break;
        const float drop = 0.12F * grid_.radius() * lower;
        Match match =
            Land({image(patch.point) - glm::vec3(0, 0, drop), normal});
        match.cost += cost;
        if (match.cost < best.cost) best = match;
      }
    }
    if (best.cost == Match().cost) return std::nullopt;
    return best.pixel + glm::ivec2(glm::round(art_.frame.pivot - sight_.pivot));
  }

 private:
  struct Match {
    float cost = std::numeric_limits<float>::infinity();
    glm::ivec2 pixel{0};
  };

  const Patch& Seen(glm::ivec2 pixel) const {
    return sight_.patches(pixel.x, pixel.y);
  }

  std::optional<glm::ivec2> PixelOf(glm::vec3 point) const {
    const glm::vec2 seen = art_.camera.FrameFromUnit(grid_.UnitFromGrid(point));
    const glm::ivec2 pixel = glm::floor(seen + sight_.pivot);
    const glm::ivec2 own = glm::floor(seen + art_.frame.pivot);
    if (!sight_.patches.Contains(pixel.x, pixel.y) ||
        Seen(pixel).normal == glm::vec3(0) ||
        !art_.frame.color.Contains(own.x, own.y) ||
        art_.frame.color(own.x, own.y).a == 0)
      return std::nullopt;
    return pixel;
  }

  // Slides the patch along its normal onto what the art shows, since no
  // building is quite symmetric.
  Match Land(Patch patch) const {
    Match best;
    float slid = 0;
    for (int round = 0; round < 3; ++round) {
      const std::optional<glm::ivec2> pixel = PixelOf(patch.point);
      float step = -0.1F * grid_.radius();
      if (pixel) {
        const Patch& seen = Seen(*pixel);
        const glm::vec3 gap = seen.point - patch.point;
        step = glm::dot(gap, patch.normal);
        const float cost =
            2.5F * (1 - glm::dot(seen.normal, patch.normal)) +
            (6 * glm::length(gap) + 2 * std::abs(slid)) / grid_.radius() +
            (glm::dot(seen.normal, toward_) < kLeastFacing ? 1 : 0);
        if (cost < best.cost) best = {cost, *pixel};
        if (glm::length(gap) < 1) break;
      }
      slid += step;
      patch.point += patch.normal * step;
    }
    return best;
  }

  const ProjectedTexture& art_;
  const Grid& grid_;
  Sight sight_;
  // The art's camera.
  glm::vec3 toward_;
};

// The sight's pixels that the art does not show, with the layers of their
// matches.
Frame PaintSide(const Sight& sight, const Camera& camera, const Grid& grid,
                const Frame& art, const Matcher& matcher) {
  Image<std::optional<glm::ivec2>> sources =
      MapPixels(sight.patches, [&](const Patch& patch) {
        return patch.normal == glm::vec3(0) || matcher.Shows(patch)
                   ? std::nullopt
                   : matcher.Find(patch);
      });
  Frame frame = art;
  // The art's normals would face the wrong way.
  frame.normal = {};
  ForEachLayer(frame, [&]<typename Pixel>(Image<Pixel>& layer) {
    if (layer.empty()) return;
    layer = MapPixels(sources, [&](std::optional<glm::ivec2> from) {
      return from ? layer(from->x, from->y) : Pixel();
    });
  });
  ForEachPixel(sources, [&](int x, int y) {
    if (!sources(x, y)) return;
    frame.depth(x, y) = DepthPixel(
        camera.FrameFromUnit(grid.UnitFromGrid(sight.patches(x, y).point)).z,
        ProjectedTexture::kDepthPerPixel);
  });
  frame.heading = camera.heading;
  frame.pivot = sight.pivot;
  return Trimmed(frame);
}

}  // namespace

std::vector<ProjectedTexture> PaintHiddenSides(const ProjectedTexture& art,
                                               const Grid& grid,
                                               const Surface& surface) {
  const std::vector<PackedNormal> normals = SmoothNormals(surface);
  const Matcher matcher(
      art, grid,
      Sight(surface, normals, art.camera, glm::fract(art.frame.pivot), grid));
  const glm::vec3 x = grid.UnitDirection({1, 0, 0});
  std::vector<ProjectedTexture> sides;
  for (int i = 0; i < 4; ++i)
    sides.push_back(
        {.camera = {Wrapped(Atan2(x.y, x.x) + Degrees(90 * i)), kTilt},
         .guessed = true});
  tbb::parallel_for(size_t{0}, sides.size(), [&](size_t i) {
    const Camera& camera = sides[i].camera;
    sides[i].frame = PaintSide(Sight(surface, normals, camera, {0, 0}, grid),
                               camera, grid, art.frame, matcher);
  });
  std::erase_if(sides, [](const ProjectedTexture& side) {
    const Image<Rgba>& color = side.frame.color;
    return color.empty() ||
           std::max(color.width(), color.height()) > kMaxFrameSide;
  });
  return sides;
}

}  // namespace eyebake
