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
constexpr Degrees kGuessedViewTilt(12);
// Surface that the art sees more aslant than this cosine has too few pixels.
constexpr float kLeastFacing = 0.15F;

// A point of the surface, in grid space.
struct Patch {
  glm::vec3 point{0};
  // Zero if there is no surface.
  glm::vec3 normal{0};
};

// What each pixel of a camera shows.
struct GBuffer {
  GBuffer(const Surface& surface, std::span<const PackedNormal> normals,
          const Camera& camera, glm::vec2 phase, const SiteGrid& grid) {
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
    // It is a wall that is matched, and not each bump on it.
    const Image<glm::vec3> around = BoxSums(
        MapPixels(patches, [](const Patch& patch) { return patch.normal; }),
        static_cast<int>(grid.cell() / 2));
    ForEachPixel(patches, [&](int x, int y) {
      glm::vec3& normal = patches(x, y).normal;
      if (normal != glm::vec3(0)) normal = DirectionOrUp(around(x, y));
    });
  }

  glm::vec2 pivot{0};
  Image<Patch> patches;
};

// A place in the art, from its corner.
using Source = std::optional<glm::vec2>;

// One of a square's symmetries, and then a shift.
struct Mapping {
  glm::vec3 operator()(glm::vec3 v) const {
    return (symmetry < 4 ? v : glm::vec3(v.y, v.x, v.z)) *
               glm::vec3(symmetry & 1 ? -1 : 1, symmetry & 2 ? -1 : 1, 1) +
           shift;
  }

  int symmetry = 0;
  glm::vec3 shift{0};
};

// Finds the part of the art that is most like a point of the surface.
class Matcher {
 public:
  Matcher(const ProjectedTexture& art, const SiteGrid& grid, GBuffer sight)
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
  std::optional<Mapping> Find(const Patch& patch) const {
    Match best;
    std::optional<Mapping> found;
    for (int symmetry = 0; symmetry < 8; ++symmetry) {
      const Mapping image{symmetry};
      const glm::vec3 normal = image(patch.normal);
      // An underside is like the wall beside it.
      if (glm::dot(glm::vec3(normal.x, normal.y, std::max(normal.z, 0.0F)),
                   toward_) < 0)
        continue;
      for (int lower = 0; lower < 4; ++lower) {
        const float cost = 0.1F * (symmetry & 1) + 0.06F * (symmetry & 2) +
                           (symmetry < 4 ? 0 : 0.5F) + 0.45F * lower;
        if (cost >= best.cost) break;
        const float drop = 0.12F * grid_.radius() * lower;
        Match match =
            Land({image(patch.point) - glm::vec3(0, 0, drop), normal});
        match.cost += cost;
        if (match.cost >= best.cost) continue;
        best = match;
        found = {symmetry, match.point - image(patch.point)};
      }
    }
    return found;
  }

  // Where a point falls in the art, if that shows anything there.
  Source ArtAt(glm::vec3 point) const {
    const glm::vec2 place = Project(point) + art_.frame.pivot;
    const glm::ivec2 pixel = glm::floor(place);
    const Image<Rgba>& color = art_.frame.color;
    if (!color.Contains(pixel.x, pixel.y) || color(pixel.x, pixel.y).a == 0)
      return std::nullopt;
    return place;
  }

 private:
  struct Match {
    float cost = std::numeric_limits<float>::infinity();
    glm::vec3 point{0};
  };

  const Patch& Seen(glm::ivec2 pixel) const {
    return sight_.patches(pixel.x, pixel.y);
  }

  glm::vec2 Project(glm::vec3 point) const {
    return art_.camera.FrameFromUnit(grid_.UnitFromGrid(point));
  }

  std::optional<glm::ivec2> PixelOf(glm::vec3 point) const {
    const glm::ivec2 pixel = glm::floor(Project(point) + sight_.pivot);
    if (!sight_.patches.Contains(pixel.x, pixel.y) ||
        Seen(pixel).normal == glm::vec3(0) || !ArtAt(point))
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
        if (cost < best.cost) best = {cost, patch.point};
        if (glm::length(gap) < 1) break;
      }
      slid += step;
      patch.point += patch.normal * step;
    }
    return best;
  }

  const ProjectedTexture& art_;
  const SiteGrid& grid_;
  GBuffer sight_;
  // The art's camera.
  glm::vec3 toward_;
};

// The art's pixel for each that the art does not show. Neighbours on one wall
// share a mapping, or their paint would be speckle.
Image<Source> FindSources(const Image<Patch>& patches, const SiteGrid& grid,
                          const Matcher& matcher) {
  // In cells: how far a mapping serves.
  constexpr float kReach = 7;
  constexpr float kSameWall = 0.7F;
  struct Seed {
    Patch patch;
    Mapping mapping;
  };
  Image<Source> sources(patches.width(), patches.height());
  const int side = static_cast<int>(kReach * grid.cell()) + 1;
  Image<std::vector<Seed>> tiles(patches.width() / side + 1,
                                 patches.height() / side + 1);
  ForEachPixel(patches, [&](int x, int y) {
    const Patch& patch = patches(x, y);
    if (patch.normal == glm::vec3(0) || matcher.Shows(patch)) return;
    std::vector<Seed>& seeds = tiles(x / side, y / side);
    for (const auto& [seed, mapping] : seeds) {
      if (glm::dot(seed.normal, patch.normal) < kSameWall ||
          glm::distance(seed.point, patch.point) > 2 * kReach)
        continue;
      sources(x, y) = matcher.ArtAt(mapping(patch.point));
      if (sources(x, y)) return;
    }
    // A tile's first pixel is often on an edge, so a wall's own is looked for.
    const Patch& inner = patches(std::min(x + side / 3, patches.width() - 1),
                                 std::min(y + side / 3, patches.height() - 1));
    const bool is_alike =
        seeds.empty() && glm::dot(inner.normal, patch.normal) > kSameWall;
    if (const std::optional<Mapping> mapping =
            matcher.Find(is_alike ? inner : patch)) {
      seeds.push_back({is_alike ? inner : patch, *mapping});
      sources(x, y) = matcher.ArtAt((*mapping)(patch.point));
    }
  });
  return sources;
}

// Between the pixels that show something. The nearest alone would be jagged.
Rgba Interpolate(const Image<Rgba>& color, glm::vec2 place) {
  glm::vec4 sum(0);
  ForEachAround(color, place.x, place.y, 1, [&](int x, int y) {
    const glm::vec2 near =
        glm::max(1.0F - glm::abs(FromPivot(x, y, place)), 0.0F);
    if (color(x, y).a > 0)
      sum += glm::vec4(glm::vec3(Channels(color(x, y))), 1) * near.x * near.y;
  });
  return ToPixel({glm::vec3(sum) / sum.a, 255});
}

Frame PaintSide(const GBuffer& sight, const Camera& camera,
                const SiteGrid& grid, const Frame& art,
                const Matcher& matcher) {
  const Image<Source> sources = FindSources(sight.patches, grid, matcher);
  Frame frame = art;
  // The art's normals would face the wrong way.
  frame.normal = {};
  ForEachLayer(frame, [&]<typename Pixel>(Image<Pixel>& layer) {
    if (layer.empty()) return;
    layer = MapPixels(sources, [&](Source from) {
      return from ? layer(from->x, from->y) : Pixel();
    });
  });
  ForEachPixel(sources, [&](int x, int y) {
    if (!sources(x, y)) return;
    frame.color(x, y) = Interpolate(art.color, *sources(x, y));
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
                                               const SiteGrid& grid,
                                               const Surface& surface) {
  const std::vector<PackedNormal> normals = SmoothNormals(surface);
  const Matcher matcher(
      art, grid,
      GBuffer(surface, normals, art.camera, glm::fract(art.frame.pivot), grid));
  const glm::vec3 x = grid.UnitDirection({1, 0, 0});
  std::vector<ProjectedTexture> sides;
  for (int i = 0; i < 4; ++i)
    sides.push_back({.camera = {Wrapped(Atan2(x.y, x.x) + Degrees(90 * i)),
                                kGuessedViewTilt},
                     .guessed = true});
  tbb::parallel_for(size_t{0}, sides.size(), [&](size_t i) {
    const Camera& camera = sides[i].camera;
    sides[i].frame = PaintSide(GBuffer(surface, normals, camera, {0, 0}, grid),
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
