#include "worker/reconstruct/shape/carve_table.h"

#include <algorithm>
#include <cmath>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Twice the difference of two entries must fit in 16 bits.
constexpr int kLargestEntry = 8000;
constexpr int kMostDepthBits = 5;

int16_t Entry(float value) {
  return static_cast<int16_t>(
      glm::clamp(static_cast<int>(value), -kLargestEntry, kLargestEntry));
}

// Resamples `image` at `rows` and transposes it, passing each value and its row
// through `convert`.
template <typename Convert>
std::vector<int16_t> Transposed(const Image<float>& image,
                                std::span<const float> rows, Convert convert) {
  std::vector<int16_t> table((image.width() + 1) * rows.size() + kLaneOverrun);
  // A few rows at a time, so that both the reading and the writing are in
  // order.
  constexpr size_t kBatch = 16;
  Image<int16_t> batch(image.width(), kBatch);
  for (size_t first = 0; first < rows.size(); first += kBatch) {
    const int count = static_cast<int>(std::min(kBatch, rows.size() - first));
    for (int i = 0; i < count; ++i) {
      const float row = rows[first + i];
      const int above = std::min(static_cast<int>(row), image.height() - 2);
      CombineInto(batch.row(i), image.row(above), image.row(above + 1),
                  [&](float upper, float lower) {
                    return convert(upper + (lower - upper) * (row - above),
                                   row);
                  });
    }
    for (int x = 0; x < image.width(); ++x) {
      int16_t* column = &table[x * rows.size() + first];
      for (int i = 0; i < count; ++i) column[i] = batch(x, i);
    }
  }
  return table;
}

// The longest run of `span` for which `holds` is true.
template <typename Predicate>
Volume::Extent LongestRun(Volume::Extent span, Predicate holds) {
  Volume::Extent longest;
  for (int entry = span.low; entry < span.high; ++entry) {
    const int low = entry;
    while (entry < span.high && holds(entry)) ++entry;
    if (entry - low > longest.size()) longest = {low, entry};
  }
  return longest;
}

}  // namespace

CarveTable::CarveTable(const ViewField& field, float voxel) {
  const glm::vec3 ray = field.camera.Ray();
  const auto cos_tilt = static_cast<float>(Cos(field.camera.tilt));
  const float rows_per_entry = voxel * cos_tilt;
  const float last_row = field.outline.height() - 1;
  across_ = glm::vec2(field.camera.UnitDirection({1, 0, 0})) * voxel;
  first_column_ = field.pivot.x - 0.5f;
  forward_ = glm::vec2(ray) / cos_tilt;
  rise_ = -ray.z / cos_tilt;
  first_entry_ = (last_row + 0.5f - field.pivot.y) / rows_per_entry + 0.5f;
  stride_ = static_cast<int>(last_row / rows_per_entry) + 2;
  for (int entry = 0; entry < stride_; ++entry) {
    rows_.push_back(std::max(last_row - entry * rows_per_entry, 0.0f));
  }
  FillOutline(field, voxel);
  if (!field.clear.empty()) FillDepth(field, voxel);
}

void CarveTable::FillOutline(const ViewField& field, float voxel) {
  const float scale = kFinePerVoxel / voxel;
  outline_ = Transposed(field.outline, rows_, [&](float distance, float) {
    return Entry(distance * scale);
  });
  const int16_t near =
      Entry(Volume::kBand * kFinePerVoxel + kOutlineOutvoted * scale);
  for (int x = 0; x + 1 < field.outline.width(); ++x) {
    const int16_t* left = outline_.data() + ptrdiff_t{x} * stride_;
    const auto is_far = [&](int entry) {
      return std::min(left[entry], left[entry + stride_]) >= near;
    };
    Volume::Extent span{1, stride_ - 1};
    while (!span.empty() && is_far(span.low)) ++span.low;
    while (!span.empty() && is_far(span.high - 1)) --span.high;
    if (!span.empty()) --span.low;
    spans_.push_back(span);
    cores_.push_back(LongestRun(span, [&](int entry) {
      return std::max(left[entry], left[entry + stride_]) <=
             -(Volume::kOutside << kFineBits);
    }));
  }
}

void CarveTable::FillDepth(const ViewField& field, float voxel) {
  const float cos_tilt = static_cast<float>(Cos(field.camera.tilt));
  const float sin_tilt = -field.camera.Ray().z;
  const float per_voxel = 1 / voxel;
  const auto forward = [&](float w, float row) {
    return (w * cos_tilt - (row + 0.5f - field.pivot.y) * sin_tilt) * per_voxel;
  };
  float farthest = 0;
  for (const auto& [point, normal] : field.measured) {
    farthest = std::max(farthest, std::abs(glm::dot({point}, forward_)));
  }
  depth_bits_ = kMostDepthBits;
  while (depth_bits_ > 0 &&
         farthest / voxel * (1 << depth_bits_) > kLargestEntry) {
    --depth_bits_;
  }
  const float scale = 1 << depth_bits_;
  clear_ = Transposed(field.clear, rows_, [&](float w, float row) {
    return Entry(forward(w, row) * scale);
  });
  // The carve multiplies by it and keeps the upper 16 bits.
  const float gain = kFinePerVoxel * 65536 / 1024 / cos_tilt;
  facing_ = Transposed(field.facing, rows_, [&](float facing, float) {
    return static_cast<int16_t>(
        glm::min(static_cast<int>(facing * gain), 32767));
  });
}

}  // namespace eyebake
