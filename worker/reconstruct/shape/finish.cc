#include "worker/reconstruct/shape/finish.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace eyebake {
namespace {

using Level = Volume::Level;

// The levels of one column, while it is worked on.
class Column {
 public:
  void Reset(Volume::Extent extent) {
    low_ = extent.low;
    levels_.assign(std::max(extent.size(), 0), Volume::kOutside);
  }

  int low() const { return low_; }
  std::span<Level> levels() { return levels_; }
  Level& operator[](int z) { return levels_[z - low_]; }

  // The voxels whose centres lie between two heights.
  Volume::Extent Between(float bottom, float top) const {
    const auto first_above = [&](float height) {
      const float size = levels_.size();
      return low_ +
             static_cast<int>(glm::clamp(height + 0.5f - low_, 0.0f, size));
    };
    return {first_above(bottom), first_above(top)};
  }

 private:
  int low_ = 0;
  std::vector<Level> levels_;
};

class Finisher {
 public:
  Finisher(const Volume& hull, const Dexels& dexels,
           std::span<const float> floors)
      : hull_(hull), dexels_(dexels), floors_(floors) {}

  void Append(int x, int y, std::span<const Patch> patches, Volume::Row& row) {
    Volume::Extent extent = hull_.ColumnExtent(x, y);
    if (!patches.empty()) {
      const Volume::Extent patched{patches.front().voxel.z,
                                   patches.back().voxel.z + 1};
      if (extent.empty()) extent = patched;
      extent = {std::min(extent.low, patched.low),
                std::max(extent.high, patched.high)};
    }
    carved_.Reset(extent);
    kept_.Reset(extent);
    written_.clear();
    covered_ = {};
    if (!extent.empty()) {
      hull_.ReadLevels(x, y, extent.low, carved_.levels());
      for (const int dexel : dexels_.At(x, y)) KeepDexel(dexel);
      for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
          if (dx == 0 && dy == 0) continue;
          for (const int dexel : dexels_.At(x + dx, y + dy)) KeepBand(dexel);
        }
      }
    }
    for (const Patch& patch : patches) {
      kept_[patch.voxel.z] = std::min(kept_[patch.voxel.z], patch.level);
    }
    row.Append(extent.low, kept_.levels());
  }

 private:
  // Copies what is left of a dexel, and the band above and below it.
  void KeepDexel(int dexel) {
    const float floor = floors_[dexel];
    const float top = dexels_[dexel].top;
    if (floor >= top) return;
    const auto [low, high] =
        kept_.Between(floor - Volume::kBand, top + Volume::kBand);
    // Between the bands at its two ends, the dexel is as it was carved.
    const auto [plain, above] = kept_.Between(floor + Volume::kBand, top);
    const bool is_cut = floor > dexels_[dexel].bottom;
    for (int z = low; z < std::min(plain, above); ++z) {
      const Level cut = is_cut ? Volume::LevelOf(floor - z - 0.5f) : carved_[z];
      kept_[z] = std::min(kept_[z], std::max(carved_[z], cut));
    }
    if (plain < above)
      std::copy_n(&carved_[plain], above - plain, &kept_[plain]);
    for (int z = above; z < high; ++z)
      kept_[z] = static_cast<Level>(std::abs(carved_[z]));
    written_.push_back({low, high});
    covered_ = {floor - 1, top + 1};
  }

  // Keeps the band beside what is left of a neighbouring column's dexel. What
  // was cut from this column counts as less than a voxel from it.
  void KeepBand(int dexel) {
    constexpr Level kBeside = Volume::kOutside / 3;
    const float floor = floors_[dexel];
    const float top = dexels_[dexel].top;
    if (floor >= top || (floor >= covered_.bottom && top <= covered_.top))
      return;
    const auto [low, high] = kept_.Between(floor - 1, top + 1);
    int z = low;
    const auto keep_until = [&](int end) {
      for (; z < std::min(end, high); ++z)
        kept_[z] = carved_[z] < 0 ? kBeside : carved_[z];
    };
    for (const Volume::Extent written : written_) {
      keep_until(written.low);
      z = std::max(z, written.high);
    }
    keep_until(high);
  }

  const Volume& hull_;
  const Dexels& dexels_;
  std::span<const float> floors_;
  Column carved_;
  Column kept_;
  // The parts of it that its own dexels have filled, from below.
  std::vector<Volume::Extent> written_;
  // A neighbour within these heights adds nothing to the last of those.
  Volume::Span covered_;
};

}  // namespace

Volume Finish(const Volume& hull, const Dexels& dexels,
              std::span<const float> floors, std::span<const Patch> patches) {
  glm::ivec2 low = hull.low();
  glm::ivec2 high = hull.high();
  for (const Patch& patch : patches) {
    low = glm::min(low, glm::ivec2(patch.voxel));
    high = glm::max(high, glm::ivec2(patch.voxel) + 1);
  }
  return Volume::FromRows(
      hull.voxel(), low, high, [&](int y, Volume::Row& row) {
        Finisher finisher(hull, dexels, floors);
        const auto in_row = std::ranges::equal_range(
            patches, y, {}, [](const Patch& patch) { return patch.voxel.y; });
        for (int x = low.x; x < high.x; ++x) {
          const auto in_column = std::ranges::equal_range(
              in_row, x, {}, [](const Patch& patch) { return patch.voxel.x; });
          finisher.Append(x, y, in_column, row);
        }
      });
}

}  // namespace eyebake
