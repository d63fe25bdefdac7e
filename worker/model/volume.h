// A shape, as a signed distance near its surface.

#ifndef EYEBAKE_WORKER_MODEL_VOLUME_H_
#define EYEBAKE_WORKER_MODEL_VOLUME_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/geometry.h"

namespace eyebake {

// Voxel v has its centre at (v + 0.5) * voxel() in unit space. Distances are in
// voxels, negative inside, and clamped to +-kBand; only those within the band
// are stored, so memory follows the surface. Const methods are thread-safe.
class Volume {
 public:
  static constexpr float kBand = 2;

  // A distance as it is stored, from -kOutside to kOutside.
  using Level = int8_t;
  static constexpr Level kOutside = 126;
  static constexpr float kLevelsPerVoxel = kOutside / kBand;
  static Level LevelOf(float distance) {
    const float level = std::clamp(distance, -kBand, kBand) * kLevelsPerVoxel;
    return static_cast<Level>(level + std::copysign(0.5f, level));
  }

  // The columns of one y, from the lowest x on.
  class Row {
   public:
    // Adds the next column, whose voxels from `z` upward have `levels`. All
    // others are outside.
    void Append(int z, std::span<const Level> levels);

   private:
    friend class Volume;

    // Between two runs, the lower one's last level goes on.
    struct Run {
      int32_t z = 0;
      int32_t size = 0;
      uint32_t offset = 0;
    };

    std::vector<uint32_t> first_run_ = {0};
    std::vector<Run> runs_;
    std::vector<Level> levels_;
  };

  // A column's voxels from `low` up to, but without, `high`.
  struct Extent {
    int low = 0;
    int high = 0;

    int size() const { return high - low; }
    bool empty() const { return high <= low; }
  };

  // A stretch of a column that is inside, from surface to surface. Heights are
  // in voxels, with the centre of voxel z at z + 0.5.
  struct Span {
    float bottom = 0;
    float top = 0;
  };

  Volume() = default;
  // `rows[j]` starts with the column (origin.x, origin.y + j).
  Volume(float voxel, glm::ivec2 origin, std::vector<Row> rows);

  // Calls `fill(y, row)` for each y of [low.y, high.y), from several threads.
  // It appends the columns from low.x on.
  static Volume FromRows(float voxel, glm::ivec2 low, glm::ivec2 high,
                         const std::function<void(int y, Row& row)>& fill);

  // Calls `fill` for each column of [low, high), from several threads, with the
  // distances from low.z upward, which start at +kBand.
  static Volume FromColumns(
      float voxel, glm::ivec3 low, glm::ivec3 high,
      const std::function<void(int x, int y, std::span<float> distances)>&
          fill);

  // Samples a signed distance in art pixels, whose shape lies within the box
  // [low, high] of unit space. `distance` is called from several threads.
  static Volume FromDistance(float voxel, glm::vec3 low, glm::vec3 high,
                             const std::function<float(glm::vec3)>& distance);

  // Bytes that Parse reads back. It refuses those of no volume, or of one past
  // 32767 voxels from the origin.
  std::string Serialize() const;
  static absl::StatusOr<Volume> Parse(std::string_view bytes);

  // No voxel is inside.
  bool empty() const { return empty_; }
  float voxel() const { return voxel_; }
  // Those that are stored.
  int64_t BandVoxels() const;
  // Every voxel outside [low, high) is at +kBand.
  glm::ivec3 low() const { return low_; }
  glm::ivec3 high() const { return high_; }
  // The same for one column.
  Extent ColumnExtent(int x, int y) const;

  float Distance(glm::ivec3 voxel) const;
  // Interpolated, at a point of unit space.
  float Sample(glm::vec3 point) const;
  // The outward unit normal there, if it is in the band.
  glm::vec3 Normal(glm::vec3 point) const;
  // The distances of one column, from (x, y, z) upward.
  void ReadColumn(int x, int y, int z, std::span<float> distances) const;
  void ReadLevels(int x, int y, int z, std::span<Level> levels) const;
  // Adds a column's spans to `spans`, from below.
  void AppendSpans(int x, int y, std::vector<Span>& spans) const;

 private:
  std::span<const Row::Run> RunsOf(int x, int y) const;
  // ReadLevels() for a few voxels, which is far quicker.
  template <size_t kCount>
  std::array<float, kCount> LevelsFrom(int x, int y, int z) const;

  float voxel_ = 1;
  glm::ivec2 origin_{0};
  std::vector<Row> rows_;
  glm::ivec3 low_{0};
  glm::ivec3 high_{0};
  bool empty_ = true;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_VOLUME_H_
