#include "worker/views/agreement.h"

#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "absl/numeric/int128.h"
#include "worker/model/pixels.h"
#include "worker/views/epipolar.h"
#include "worker/views/outline.h"

namespace eyebake {
namespace {

// A vertical column of the hull lands on one column of every view. With a bit
// per row, carving it is a shift and an AND, and drawing it a shift and an OR.
constexpr int kColumnBits = 128;
constexpr int kMiddleBit = kColumnBits / 2;
using Column = absl::uint128;
using BitColumns = std::vector<Column>;

// Cells across the art. They must fit in a column, with a margin.
constexpr float kFineCells = 100;
constexpr float kCoarseCells = 64;

constexpr float kLeastAgreement = 0.9F;
// Outlines of a compact shape can agree this well by chance.
constexpr float kSureAgreement = 0.95F;

// A stray has this much more of its outline unexplained than any other view.
constexpr float kStrayMargin = 0.02F;
constexpr float kStrayFactor = 2.5F;

// Without a branch, which no predictor would follow. A mask's first and last
// rows are clear, so the longest shift leaves nothing.
Column Shifted(Column column, int rows) {
  return column << std::clamp(rows, 0, kColumnBits - 1) >>
         std::clamp(-rows, 0, kColumnBits - 1);
}

int Count(Column column) {
  return std::popcount(absl::Uint128Low64(column)) +
         std::popcount(absl::Uint128High64(column));
}

BitColumns Grown(const BitColumns& mask) {
  BitColumns grown(mask.size());
  for (size_t x = 1; x + 1 < mask.size(); ++x) {
    grown[x] =
        mask[x - 1] | mask[x + 1] | mask[x] | mask[x] << 1 | mask[x] >> 1;
  }
  return grown;
}

// The views' outlines on one grid of square cells, centred on the axis.
class Silhouettes {
 public:
  Silhouettes(std::span<const View> views, float cells) : views_(views) {
    float radius = 0;
    float top = -views[0].frame.pivot.y;
    float bottom = top;
    for (const View& view : views) {
      const glm::vec2 far =
          glm::vec2(view.frame.color.width(), view.frame.color.height()) -
          view.frame.pivot;
      radius = std::max({radius, view.frame.pivot.x, far.x});
      top = std::min(top, -view.frame.pivot.y);
      bottom = std::max(bottom, far.y);
    }
    cell_ = std::max({1.0F, 2 * radius / cells, (bottom - top) / cells});
    half_width_ = static_cast<int>(radius / cell_) + 3;
    middle_row_ = std::round((top + bottom) / 2);
    for (const View& view : views) masks_.push_back(Sampled(view.frame));
  }

  const std::vector<BitColumns>& masks() const { return masks_; }

  // The share of each view's outline that is covered by the hull which the
  // chosen `carvers` cut out of space, each with its mask of `dilated`.
  std::vector<float> Coverage(Degrees tilt, std::span<const BitColumns> dilated,
                              std::span<const int> carvers) const {
    const float convergence = views_[0].camera.convergence * cell_;
    std::vector<Camera> cameras;
    for (const View& view : views_) {
      cameras.emplace_back(view.camera.heading, tilt, 1, convergence);
    }
    const std::vector<BitColumns> drawn =
        convergence == 0 ? DrawColumns(cameras, dilated, carvers)
                         : DrawVoxels(cameras, dilated, carvers);
    std::vector<float> shares;
    for (size_t i = 0; i < masks_.size(); ++i) {
      shares.push_back(CoveredShare(masks_[i], drawn[i]));
    }
    return shares;
  }

 private:
  // The hull as each camera sees it.
  std::vector<BitColumns> DrawColumns(std::span<const Camera> cameras,
                                      std::span<const BitColumns> dilated,
                                      std::span<const int> carvers) const {
    std::vector<BitColumns> drawn(masks_.size(), BitColumns(masks_[0].size()));
    for (int y = -half_width_; y < half_width_; ++y) {
      for (int x = -half_width_; x < half_width_; ++x) {
        const glm::vec3 foot(glm::vec2(x, y) + 0.5F, 0);
        // Its rows are those of the first carver's mask.
        const int base = Landing(cameras[carvers[0]], foot).y;
        Column solid = absl::Uint128Max();
        for (size_t i = 0; i < carvers.size() && solid != 0; ++i) {
          const glm::ivec2 at = Landing(cameras[carvers[i]], foot);
          solid &= Shifted(dilated[carvers[i]][at.x], base - at.y);
        }
        if (solid == 0) continue;
        for (size_t i = 0; i < cameras.size(); ++i) {
          const glm::ivec2 at = Landing(cameras[i], foot);
          drawn[i][at.x] |= Shifted(solid, at.y - base);
        }
      }
    }
    return drawn;
  }

  // The same in perspective, where a column does not stay upright.
  std::vector<BitColumns> DrawVoxels(std::span<const Camera> cameras,
                                     std::span<const BitColumns> dilated,
                                     std::span<const int> carvers) const {
    std::vector<BitColumns> drawn(masks_.size(), BitColumns(masks_[0].size()));
    const auto visit = [&](glm::vec3 point) {
      for (const int i : carvers) {
        const glm::ivec2 at = CellOf(cameras[i], point);
        if ((dilated[i][at.x] >> at.y & 1) == 0) return;
      }
      for (size_t i = 0; i < cameras.size(); ++i) {
        const glm::ivec2 at = CellOf(cameras[i], point);
        drawn[i][at.x] |= Column(1) << at.y;
      }
    };
    // Along the first carver's rays, to either side of the axis.
    const BitColumns& first = dilated[carvers[0]];
    const Camera& camera = cameras[carvers[0]];
    const float middle = middle_row_ / cell_;
    const float lean = Sin(camera.tilt) / Cos(camera.tilt);
    const int reach =
        static_cast<int>(half_width_ / std::max(Cos(camera.tilt), 0.25));
    for (int x = 0; x < 2 * half_width_; ++x) {
      for (int bit = 0; bit < kColumnBits; ++bit) {
        if ((first[x] >> bit & 1) == 0) continue;
        const glm::vec2 at(x - half_width_ + 0.5F,
                           bit - kMiddleBit + 0.5F + middle);
        for (int step = -reach; step <= reach; ++step) {
          visit(camera.UnitFromFrame({at, at.y * lean + step}));
        }
      }
    }
    return drawn;
  }

  // The mask's column and row. Its outer ones are clear.
  glm::ivec2 CellOf(const Camera& camera, glm::vec3 point) const {
    const glm::vec3 seen = camera.FrameFromUnit(point);
    return {
        std::clamp(FloorToInt(seen.x) + half_width_, 0, 2 * half_width_ - 1),
        std::clamp(FloorToInt(seen.y - middle_row_ / cell_) + kMiddleBit, 0,
                   kColumnBits - 1)};
  }

  static float CoveredShare(const BitColumns& mask, const BitColumns& cover) {
    size_t all = 0;
    size_t covered = 0;
    for (size_t x = 0; x < mask.size(); ++x) {
      all += Count(mask[x]);
      covered += Count(mask[x] & cover[x]);
    }
    return all == 0 ? 1 : static_cast<float>(covered) / static_cast<float>(all);
  }

  // The mask's column, and the shift of its rows. Its outer columns are clear.
  glm::ivec2 Landing(const Camera& camera, glm::vec3 foot) const {
    const glm::vec3 seen = camera.FrameDirection(foot);
    return {
        std::clamp(FloorToInt(seen.x) + half_width_, 0, 2 * half_width_ - 1),
        FloorToInt(seen.y + 0.5F)};
  }

  BitColumns Sampled(const Frame& frame) const {
    BitColumns mask(2 * static_cast<size_t>(half_width_));
    const glm::vec2 origin = frame.pivot + glm::vec2(0, middle_row_);
    const auto pixel = [&](int cell, int axis) {
      return FloorToInt(origin[axis] + (cell + 0.5F) * cell_);
    };
    std::vector<int> xs;
    for (int column = -half_width_; column < half_width_; ++column) {
      xs.push_back(pixel(column, 0));
    }
    for (int bit = 0; bit < kColumnBits; ++bit) {
      const int y = pixel(bit - kMiddleBit, 1);
      if (!frame.color.Contains(0, y)) continue;
      const Column row = Column(1) << bit;
      for (size_t column = 0; column < xs.size(); ++column) {
        const int x = xs[column];
        if (frame.color.Contains(x, y) && IsSolid(frame.color(x, y))) {
          mask[column] |= row;
        }
      }
    }
    return mask;
  }

  std::span<const View> views_;
  float cell_ = 1;
  int half_width_ = 0;
  float middle_row_ = 0;
  std::vector<BitColumns> masks_;
};

std::vector<int> Indices(size_t count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

float MeanOf(std::span<const float> shares, std::span<const int> chosen) {
  float sum = 0;
  for (const int index : chosen) sum += shares[index];
  return sum / static_cast<float>(chosen.size());
}

bool StandApart(std::span<const float> shares, std::span<const int> suspects,
                std::span<const int> others) {
  float worst = 0;
  for (const int index : others) worst = std::max(worst, 1 - shares[index]);
  return std::ranges::all_of(suspects, [&](int index) {
    return 1 - shares[index] > kStrayFactor * worst + kStrayMargin;
  });
}

bool IsOneSolid(float iou, std::span<const Outline> outlines,
                const Camera& camera) {
  return iou >= kSureAgreement ||
         (iou >= kLeastAgreement &&
          EpipolarResidual(outlines, camera.tilt, camera.convergence) <=
              kRoughFactor * Tolerance(outlines));
}

}  // namespace

std::vector<float> HullFits(std::span<const View> views,
                            std::span<const Degrees> tilts) {
  const Silhouettes silhouettes(views, kCoarseCells);
  const std::vector<int> all = Indices(views.size());
  std::vector<float> fits;
  for (const Degrees tilt : tilts) {
    fits.push_back(
        MeanOf(silhouettes.Coverage(tilt, silhouettes.masks(), all), all));
  }
  return fits;
}

Agreement MeasureAgreement(std::span<const View> views) {
  const Degrees tilt = views[0].camera.tilt;
  const Silhouettes silhouettes(views, kFineCells);
  std::vector<BitColumns> dilated;
  for (const BitColumns& mask : silhouettes.masks())
    dilated.push_back(Grown(mask));
  std::vector<int> kept = Indices(views.size());
  std::vector<float> shares;
  std::vector<Outline> outlines(views.size());
  tbb::parallel_invoke(
      [&] { shares = silhouettes.Coverage(tilt, dilated, kept); },
      [&] {
        std::ranges::transform(views, outlines.begin(), TraceOutline,
                               &View::frame);
      });
  Agreement agreement{.iou = MeanOf(shares, kept)};
  agreement.one_solid = IsOneSolid(agreement.iou, outlines, views[0].camera);
  if (std::ranges::min(shares) >= 1 - kStrayMargin) return agreement;

  // A stray spoils the hull for every view, so the outlines name the suspects.
  std::vector<int> suspects;
  while (std::ssize(suspects) < MostStrayViews(views.size())) {
    const int oddest = OddestOutline(outlines, tilt, 0);
    suspects.push_back(kept[oddest]);
    kept.erase(kept.begin() + oddest);
    outlines.erase(outlines.begin() + oddest);
    shares = silhouettes.Coverage(tilt, dilated, kept);
    const float iou = MeanOf(shares, kept);
    if (IsOneSolid(iou, outlines, views[0].camera) &&
        StandApart(shares, suspects, kept)) {
      agreement = {iou, true, suspects};
    }
  }
  std::ranges::sort(agreement.strays);
  return agreement;
}

}  // namespace eyebake
