#include "worker/export/unwrap.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/vec4.hpp>
#include <numeric>

#include "common/packing.h"
#include "common/stopwatch.h"
#include "worker/model/nearest.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// In texels.
constexpr int kGrid = 4;
constexpr int kGutter = 1;
constexpr int kMaxTextureSide = 4096;
// Even as one chart each, so many triangles fit the texture at some density.
constexpr int kMaxTriangles = 250'000;

// Texels per pixel. More than one keeps the art crisp through two resamplings,
// which small units need most, as they are magnified most.
float ChooseDensity(const Triangles& surface) {
  constexpr double kUsualTexels = 100'000;
  constexpr double kMaxTexels = 2'000'000;
  double area = 0;
  for (size_t i = 0; i < surface.count(); ++i) {
    area += glm::length(surface.AreaNormal(i));
  }
  return static_cast<float>(
      std::min(std::clamp(std::sqrt(kUsualTexels / area), 1.5, 2.0),
               std::sqrt(kMaxTexels / area)));
}

// Weighted by area, so that a flat panel stays flat up to its edges.
std::vector<glm::vec3> PointNormals(const Triangles& surface) {
  std::vector<glm::vec3> normals(surface.points.size(), glm::vec3(0));
  for (size_t i = 0; i < surface.indices.size(); ++i) {
    normals[surface.indices[i]] += surface.AreaNormal(i / 3);
  }
  for (glm::vec3& normal : normals) normal = DirectionOrUp(normal);
  return normals;
}

// False if the charts do not fit one texture.
bool Pack(Unwrapped& layout) {
  constexpr int kMaxSide = kMaxTextureSide / kGrid;
  std::vector<glm::ivec2> sizes;
  for (const Chart& chart : layout.charts) {
    sizes.push_back((chart.size + 2 * kGutter + kGrid - 1) / kGrid);
    if (std::max(sizes.back().x, sizes.back().y) > kMaxSide) return false;
  }
  const Packing packing = PackRectangles(sizes, kMaxSide);
  if (packing.pages.size() > 1) return false;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const glm::ivec2 corner = packing.places[i].corner * kGrid;
    layout.places.push_back(
        {corner.x, corner.y, sizes[i].x * kGrid, sizes[i].y * kGrid});
  }
  const glm::uvec2 page = packing.pages[0] * kGrid;
  layout.size = {std::bit_ceil(page.x), std::bit_ceil(page.y)};
  return true;
}

// From a chart's texels to those of its place, in whose middle it lies.
glm::ivec2 ShiftOf(const Chart& chart, const Rect& place) {
  return (glm::ivec2(place.width, place.height) - chart.size) / 2 - chart.low;
}

// Gives what lies outside the places their mean colour.
void FillRest(std::span<const Rect> places, Image<Rgba>& texture) {
  glm::dvec4 sum(0);
  double count = 0;
  std::vector<Image<Rgba>> used;
  for (const Rect& place : places) {
    const double area = 1.0 * place.width * place.height;
    sum += area * glm::dvec4(Channels(texture(place.x + place.width / 2,
                                              place.y + place.height / 2)));
    count += area;
    used.push_back(texture.Crop(place));
  }
  std::ranges::fill(texture.pixels(), ToPixel(sum / count));
  for (size_t i = 0; i < places.size(); ++i)
    texture.Paste(used[i], places[i].x, places[i].y);
}

}  // namespace

glm::vec2 Unwrapped::Uv(size_t chart, glm::vec3 point) const {
  const Rect& place = places[chart];
  const glm::vec2 at =
      charts[chart].Project(point) + glm::vec2(ShiftOf(charts[chart], place));
  return (glm::clamp(at, glm::vec2(0.5F),
                     glm::vec2(place.width, place.height) - 0.5F) +
          glm::vec2(place.x, place.y)) /
         glm::vec2(size);
}

Unwrapped Unwrap(const Volume& volume, int max_triangles) {
  constexpr float kRetreat = 0.7F;
  Unwrapped layout{Simplify(volume, std::min(max_triangles, kMaxTriangles))};
  if (layout.surface.count() == 0) return layout;
  const StageTimer timer("unwrap");
  layout.normals = PointNormals(layout.surface);
  for (float density = ChooseDensity(layout.surface);; density *= kRetreat) {
    layout.charts = CutCharts(layout.surface, density);
    if (Pack(layout)) return layout;
  }
}

std::vector<Image<Rgba>> BakeTextures(
    const Unwrapped& layout, int layers,
    const std::function<void(const Chart&, const Chart::Texel&,
                             std::span<Rgba>)>& paint) {
  const StageTimer timer("texture");
  std::vector<Image<Rgba>> textures(layers);
  for (Image<Rgba>& texture : textures)
    texture = {layout.size.x, layout.size.y};
  tbb::parallel_for(size_t{0}, layout.charts.size(), [&](size_t i) {
    const Chart& chart = layout.charts[i];
    const Rect& place = layout.places[i];
    Image<uint8_t> needed(place.width, place.height);
    std::vector<Rgba> values(layers);
    for (const Chart::Texel& texel : chart.texels) {
      const glm::ivec2 at = texel.place + ShiftOf(chart, place);
      needed(at.x, at.y) = 1;
      paint(chart, texel, values);
      for (int layer = 0; layer < layers; ++layer)
        textures[layer](place.x + at.x, place.y + at.y) = values[layer];
    }
    const Image<glm::ivec2> nearest = NearestSet(needed);
    for (Image<Rgba>& texture : textures) {
      ForEachPixel(nearest, [&](int x, int y) {
        texture(place.x + x, place.y + y) =
            texture(place.x + nearest(x, y).x, place.y + nearest(x, y).y);
      });
    }
  });
  for (Image<Rgba>& texture : textures) FillRest(layout.places, texture);
  return textures;
}

}  // namespace eyebake
