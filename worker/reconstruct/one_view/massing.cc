#include "worker/reconstruct/one_view/massing.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// A level cut through the solid, in cells.
struct Section {
  float area = 0;
  glm::vec2 low{0};
  glm::vec2 high{0};

  glm::vec2 size() const { return high - low; }
};

// Its box leaves out a porch or a post.
Section SectionAt(const SiteGrid& grid, const Field& distances, int z) {
  constexpr float kLeastShare = 0.3F;
  const int radius = grid.radius();
  Section section;
  std::vector<glm::vec2> widths(2 * radius, glm::vec2(0));
  for (int y = -radius; y < radius; ++y) {
    for (int x = -radius; x < radius; ++x) {
      const float inside = glm::clamp(0.5F - distances[{x, y, z}], 0.0F, 1.0F);
      section.area += inside;
      widths[x + radius].x += inside;
      widths[y + radius].y += inside;
    }
  }
  for (int axis = 0; axis < 2; ++axis) {
    const float widest = std::ranges::max(
        widths, {}, [&](glm::vec2 w) { return w[axis]; })[axis];
    const auto counts = [&](glm::vec2 width) {
      return width[axis] >= kLeastShare * widest;
    };
    section.low[axis] =
        std::ranges::find_if(widths, counts) - widths.begin() - radius;
    section.high[axis] = widths.rend() -
                         std::find_if(widths.rbegin(), widths.rend(), counts) -
                         radius;
  }
  return section;
}

// In cells.
struct Bulk {
  Section base;
  int eaves = 0;
  int ridge = 0;
  Roof roof = Roof::kFlat;
};

Bulk Measure(const SiteGrid& grid, const Distance& solid) {
  const Field distances = Sampled(grid, solid);
  std::vector<Section> sections;
  // The lowest may be a tile of ground.
  for (int z = 0; z < grid.height(); ++z)
    sections.push_back(SectionAt(grid, distances, std::max(z, 1)));
  const auto height_of = [&](float area) {
    return static_cast<int>(
        sections.rend() -
        std::find_if(sections.rbegin(), sections.rend(),
                     [&](const Section& one) { return one.area >= area; }));
  };
  const Section widest = std::ranges::max(sections, {}, &Section::area);
  Bulk bulk{.ridge = height_of(0.08F * widest.area)};
  bulk.base = std::ranges::max(std::span(sections).first(bulk.ridge / 3 + 1),
                               {}, &Section::area);
  bulk.eaves = height_of(0.88F * bulk.base.area);
  const glm::vec2 size = bulk.base.size();
  if (bulk.ridge - bulk.eaves <= 1 + 0.1F * std::min(size.x, size.y))
    return bulk;
  // Halfway up, a gable keeps its length, a hip half its sides, and a dome
  // most.
  const glm::vec2 left = sections[(bulk.eaves + bulk.ridge) / 2].size() / size;
  const float narrow = std::min(left.x, left.y);
  const float wide = std::max(left.x, left.y);
  bulk.roof = wide > 0.85F && narrow < 0.75F * wide ? Roof::kGable
              : narrow > 0.68F                      ? Roof::kDome
                                                    : Roof::kHip;
  return bulk;
}

Massing InPixels(const Bulk& bulk, float cell) {
  return {std::max(std::round(bulk.eaves * cell), 1.0F),
          glm::max(glm::round(bulk.base.size() * cell), 1.0F), bulk.roof};
}

// From the middle of the eaves of a house of this half `size`.
float RoofDistance(Roof roof, glm::vec2 size, float rise, glm::vec3 point) {
  const glm::vec2 past = glm::abs(glm::vec2(point)) - size;
  const float walls = std::max(past.x, past.y);
  const float run = std::min(size.x, size.y);
  if (roof == Roof::kFlat) return std::max(walls, point.z);
  if (roof == Roof::kDome)
    return (glm::length(point / glm::vec3(size, rise)) - 1) *
           std::min(run, rise);
  const float across = roof == Roof::kHip ? walls
                       : size.x < size.y  ? past.x
                                          : past.y;
  return std::max(walls, (across * rise + point.z * run) /
                             glm::length(glm::vec2(run, rise)));
}

}  // namespace

Massing MeasureMassing(const SiteGrid& grid, const Distance& solid) {
  return InPixels(Measure(grid, solid), grid.cell());
}

Massing Overruled(Massing guess, const ShapeSettings& settings) {
  return {settings.wall_height.value_or(guess.wall_height),
          settings.footprint.value_or(guess.footprint),
          settings.roof.value_or(guess.roof)};
}

Distance Reshaped(const SiteGrid& grid, const Massing& wanted, Distance solid) {
  const Bulk bulk = Measure(grid, solid);
  const Massing own = InPixels(bulk, grid.cell());
  const glm::vec3 stretch = glm::vec3(wanted.footprint, wanted.wall_height) /
                            glm::vec3(own.footprint, own.wall_height);
  const glm::vec2 middle = (bulk.base.low + bulk.base.high) / 2.0F;
  const glm::vec2 size = bulk.base.size() * glm::vec2(stretch) / 2.0F;
  const float eaves = bulk.eaves * stretch.z;
  // The roof reaches as high as the old one did, or else has a usual pitch.
  const float rise =
      std::max(bulk.ridge - eaves, 0.6F * std::min(size.x, size.y));
  return [=, solid = std::move(solid)](glm::vec3 place) {
    const glm::vec3 point = place - glm::vec3(middle, eaves);
    const glm::vec3 from =
        point / glm::vec3(glm::vec2(stretch), point.z < 0 ? stretch.z : 1);
    const float stretched = solid(from + glm::vec3(middle, bulk.eaves));
    if (wanted.roof == own.roof) return stretched;
    return std::min(
        std::max(stretched, point.z),
        std::max(RoofDistance(wanted.roof, size, rise, point), -point.z - 1));
  };
}

}  // namespace eyebake
