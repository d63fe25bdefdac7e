#include "worker/reconstruct/one_view/evidence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/reconstruct/shape/view_field.h"
#include "worker/views/edges.h"

namespace eyebake {
namespace {

enum Feature {
  // How far outside the outline, or before the depth, lie the cell and its
  // images under a square's symmetries and under any turn.
  kClearance,
  kDepthInOutline,
  kMirrorXClearance,
  kMirrorYClearance,
  kOppositeClearance,
  kQuarterClearance,
  kRoundClearance,
  // The same of the ground under it, and of the column between.
  kGroundClearance,
  kMirroredGroundClearance,
  kColumnClearance,
  kMirroredColumnClearance,
  // Where it is.
  kBehindFoot,
  kHeight,
  kAlongX,
  kAlongY,
  kAway,
  // What its pixels show.
  kRed,
  kGreen,
  kBlue,
  kUprightEdges,
  kXEdges,
  kYEdges,
  kOtherEdges,
  kMirrorXMismatch,
  kMirrorYMismatch,
  kNearDepth,
  kMirrorNearDepth,
  // The same for every cell.
  kTilt,
  kAxes,
  kSureCentre,
  kNotBuilding,
  kHasDepth,
};
static_assert(kHasDepth + 1 == Evidence::kFeatures);

// In cells. The surface needs cells on both its sides.
constexpr float kMargin = 1;
constexpr float kFar = 6;

glm::ivec3 MirrorX(glm::ivec3 cell) { return {-1 - cell.x, cell.y, cell.z}; }
glm::ivec3 MirrorY(glm::ivec3 cell) { return {cell.x, -1 - cell.y, cell.z}; }

float Near(float clearance) { return glm::clamp(clearance, -2.0F, 3.0F) / 2; }

// The worst of a cell's three mirror images.
float WorstMirrored(const Field& field, glm::ivec3 cell) {
  return std::max({field[MirrorX(cell)], field[MirrorY(cell)],
                   field[MirrorX(MirrorY(cell))]});
}

class Outlines {
 public:
  Outlines(const View& view, const SiteGrid& grid)
      : clearances_(grid, 0),
        columns_(grid, 0),
        rings_(2 * grid.radius(), grid.height(), -kFar) {
    const ViewField field =
        BuildViewFields({&view, 1}, kFar * grid.cell() / Volume::kBand)[0];
    clearances_.ForEachCell([&](glm::ivec3 cell) {
      const float clearance = clearances_[cell] = glm::clamp(
          field.Clearance(grid.UnitFromGrid(CentreOf(cell))) / grid.cell(),
          -kFar, kFar);
      columns_[cell] =
          cell.z == 0
              ? clearance
              : std::max(clearance, columns_[cell - glm::ivec3(0, 0, 1)]);
      float& ring = rings_(RingOf(cell), cell.z);
      ring = std::max(ring, clearance);
    });
  }

  const Field& clearances() const { return clearances_; }

  void Describe(glm::ivec3 cell, std::span<float> row) const {
    const glm::ivec3 turned(cell.y, cell.x, cell.z);
    const glm::ivec3 ground(cell.x, cell.y, 0);
    row[kClearance] = Near(1.5F * clearances_[cell]);
    row[kDepthInOutline] = 1 + 2 * clearances_[cell] / kFar;
    row[kMirrorXClearance] = Near(clearances_[MirrorX(cell)]);
    row[kMirrorYClearance] = Near(clearances_[MirrorY(cell)]);
    row[kOppositeClearance] = Near(clearances_[MirrorX(MirrorY(cell))]);
    row[kQuarterClearance] =
        Near(std::max(clearances_[turned], WorstMirrored(clearances_, turned)));
    row[kRoundClearance] = Near(rings_(RingOf(cell), cell.z));
    row[kGroundClearance] = Near(clearances_[ground]);
    row[kMirroredGroundClearance] = Near(WorstMirrored(clearances_, ground));
    row[kColumnClearance] = Near(columns_[cell]);
    row[kMirroredColumnClearance] = Near(WorstMirrored(columns_, cell));
  }

 private:
  static int RingOf(glm::ivec3 cell) {
    return static_cast<int>(glm::length(glm::vec2(CentreOf(cell))));
  }

  Field clearances_;
  // The largest clearance from the ground up, and round the middle.
  Field columns_;
  Image<float> rings_;
};

// The picture, averaged over about a cell.
class Picture {
 public:
  Picture(const View& view, const SiteGrid& grid) : view_(view), grid_(grid) {
    const Image<Rgba>& color = view.frame.color;
    const int blur = static_cast<int>(grid.cell() / 2);
    glm::vec4 sum(1e-3F);
    colors_ = BoxSums(
        MapPixels(color,
                  [&](Rgba pixel) {
                    const glm::vec4 value = Channels(pixel) / 255.0F;
                    const glm::vec4 weighted =
                        glm::vec4(glm::sqrt(glm::vec3(value)), 1) * value.a;
                    sum += weighted;
                    return weighted;
                  }),
        blur);
    for (glm::vec4& value : colors_.pixels())
      value = (value - sum * (value.a / sum.a)) / (value.a + 0.1F);

    std::array<glm::vec2, 3> axes;
    for (int i = 0; i < 3; ++i) {
      glm::vec3 axis(0);
      axis[(i + 2) % 3] = 1;
      axes[i] = glm::normalize(
          glm::vec2(view.camera.FrameDirection(grid.UnitDirection(axis))) +
          1e-4F);
    }
    const float share = 3.0F / ((2 * blur + 1) * (2 * blur + 1));
    edges_ = BoxSums(
        MapPixels(
            FindEdges(color),
            [&](const Edge& edge) {
              const glm::vec3 along(edge.Along(axes[0]), edge.Along(axes[1]),
                                    edge.Along(axes[2]));
              return glm::vec4(along, edge.weight - std::max({along.x, along.y,
                                                              along.z})) *
                     share;
            }),
        blur);

    feet_.assign(color.width(), 0);
    ForEachPixel(color, [&](int x, int y) {
      if (IsSolid(color(x, y))) feet_[x] = y;
    });
  }

  void Describe(glm::ivec3 cell, std::span<float> row) const {
    const glm::ivec2 pixel = PixelOf(cell);
    const glm::vec3 color = ColorOf(cell);
    for (int i = 0; i < 3; ++i) row[kRed + i] = 4 * color[i];
    for (int i = 0; i < 4; ++i)
      row[kUprightEdges + i] = edges_(pixel.x, pixel.y)[i];
    row[kMirrorXMismatch] =
        2 * Squashed(glm::distance(color, ColorOf(MirrorX(cell))), 0.15F) - 1;
    row[kMirrorYMismatch] =
        2 * Squashed(glm::distance(color, ColorOf(MirrorY(cell))), 0.15F) - 1;
    const float behind = feet_[pixel.x] + 1 - Project({cell.x, cell.y, 0}).y;
    row[kBehindFoot] =
        glm::clamp<float>(behind / (std::max(Sin(view_.camera.tilt), 0.1) *
                                    grid_.radius() * grid_.cell()) -
                              0.5,
                          -1.5, 1.5);
    if (view_.depth.empty()) return;
    row[kNearDepth] = NearDepth(cell);
    row[kMirrorNearDepth] =
        std::max({NearDepth(MirrorX(cell)), NearDepth(MirrorY(cell)),
                  NearDepth(MirrorX(MirrorY(cell)))});
  }

 private:
  // From the picture's corner.
  glm::vec3 Project(glm::ivec3 cell) const {
    return view_.camera.FrameFromUnit(grid_.UnitFromGrid(CentreOf(cell))) +
           glm::vec3(view_.frame.pivot, 0);
  }
  glm::ivec2 PixelOf(glm::ivec3 cell) const {
    return glm::clamp(glm::vec2(Project(cell)), glm::vec2(0),
                      glm::vec2(colors_.width(), colors_.height()) - 1.0F);
  }
  glm::vec3 ColorOf(glm::ivec3 cell) const {
    const glm::ivec2 pixel = PixelOf(cell);
    return colors_(pixel.x, pixel.y);
  }
  float NearDepth(glm::ivec3 cell) const {
    const glm::ivec2 pixel = PixelOf(cell);
    const float gap = std::abs(Project(cell).z - view_.depth(pixel.x, pixel.y));
    return std::isnan(gap) ? 0 : 2 - 2 * Squashed(gap, 1.5F * grid_.cell());
  }

  const View& view_;
  const SiteGrid& grid_;
  // Less the picture's mean.
  Image<glm::vec4> colors_;
  // Along z, x and y, and along none.
  Image<glm::vec4> edges_;
  // The lowest solid pixel of each column.
  std::vector<int> feet_;
};

}  // namespace

Evidence GatherEvidence(const View& view, const Site& site,
                        const SiteGrid& grid, bool is_building) {
  const Outlines outlines(view, grid);
  const Picture picture(view, grid);
  Evidence evidence;
  outlines.clearances().ForEachCell([&](glm::ivec3 cell) {
    const float clearance = outlines.clearances()[cell];
    if (clearance >= kMargin ||
        glm::length(glm::vec2(CentreOf(cell))) > grid.radius() - 1)
      return;
    evidence.voxels.push_back(cell);
    evidence.clearances.push_back(clearance);
  });
  const glm::vec2 away = grid.GridDirection(view.camera.Ray());
  evidence.features = {Evidence::kFeatures,
                       static_cast<int>(evidence.voxels.size())};
  for (int i = 0; i < evidence.features.height(); ++i) {
    const std::span<float> row = evidence.features.row(i);
    outlines.Describe(evidence.voxels[i], row);
    picture.Describe(evidence.voxels[i], row);
    const glm::vec3 place =
        CentreOf(evidence.voxels[i]) / static_cast<float>(grid.radius());
    row[kHeight] = 3 * Squashed(place.z, 0.6F) - 1.5F;
    row[kAlongX] = 1.5F * place.x;
    row[kAlongY] = 1.5F * place.y;
    row[kAway] = 2 * glm::dot(glm::vec2(place), away);
    row[kTilt] = glm::clamp<float>((view.camera.tilt.value() - 40) / 12, -2, 2);
    row[kAxes] = (site.axes.value() - 22.5) / 30;
    row[kSureCentre] = site.centre_is_sure ? 0.5F : -0.5F;
    row[kNotBuilding] = is_building ? 0 : 1;
    row[kHasDepth] = view.depth.empty() ? 0 : 1;
  }
  return evidence;
}

}  // namespace eyebake
