#include "worker/model/volume.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "common/bytes.h"
#include "common/status.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

using Level = Volume::Level;

// A shorter stretch of equal levels costs less than the run that would skip it.
constexpr int kShortestGap = 16;

bool IsClamped(Level level) { return std::abs(level) == Volume::kOutside; }

// Where the stretch of `level` that begins at `start` ends.
int EndOfStretch(std::span<const Level> levels, int start, Level level) {
  std::array<Level, 8> eight;
  eight.fill(level);
  int end = start;
  while (end + std::ssize(eight) <= std::ssize(levels) &&
         std::memcmp(&levels[end], eight.data(), eight.size()) == 0) {
    end += eight.size();
  }
  while (end < std::ssize(levels) && levels[end] == level) ++end;
  return end;
}

float DistanceOf(Level level) { return level / Volume::kLevelsPerVoxel; }

}  // namespace

[[gnu::always_inline]] inline std::span<const Volume::Row::Run> Volume::RunsOf(
    int x, int y) const {
  const int i = x - origin_.x;
  const int j = y - origin_.y;
  if (i < 0 || j < 0 || j >= std::ssize(rows_)) return {};
  const Row& row = rows_[j];
  if (i + 1 >= std::ssize(row.first_run_)) return {};
  return {row.runs_.data() + row.first_run_[i],
          row.runs_.data() + row.first_run_[i + 1]};
}

void Volume::Row::Append(int z, std::span<const Level> levels) {
  int end = static_cast<int>(levels.size());
  int start = EndOfStretch(levels, 0, kOutside);

  const auto store_up_to = [&](int stop) {
    runs_.push_back(
        {z + start, stop - start, static_cast<uint32_t>(levels_.size())});
    levels_.insert(levels_.end(), levels.begin() + start,
                   levels.begin() + stop);
  };
  for (int i = start; i < end;) {
    const int first = i++;
    if (!IsClamped(levels[first])) continue;
    i = EndOfStretch(levels, i, levels[first]);
    if (i == end && levels[first] == kOutside) {
      end = first;
      break;
    }
    if (i - first < kShortestGap) continue;
    store_up_to(first + 1);
    start = i - 1;
  }
  if (start < end) store_up_to(end);
  first_run_.push_back(static_cast<uint32_t>(runs_.size()));
}

Volume::Volume(float voxel, glm::ivec2 origin, std::vector<Row> rows)
    : voxel_(voxel), origin_(origin), rows_(std::move(rows)) {
  glm::ivec3 low(std::numeric_limits<int>::max());
  glm::ivec3 high(std::numeric_limits<int>::min());
  int y = origin.y;
  for (const Row& row : rows_) {
    const int end = origin.x + static_cast<int>(row.first_run_.size()) - 1;
    for (int x = origin.x; x < end; ++x) {
      const Extent extent = ColumnExtent(x, y);
      if (extent.empty()) continue;
      low = glm::min(low, {x, y, extent.low});
      high = glm::max(high, {x + 1, y + 1, extent.high});
    }
    empty_ = empty_ && std::ranges::none_of(
                           row.levels_, [](Level level) { return level < 0; });
    ++y;
  }
  if (low.x < high.x) {
    low_ = low;
    high_ = high;
  }
}

Volume Volume::FromRows(float voxel, glm::ivec2 low, glm::ivec2 high,
                        const std::function<void(int y, Row& row)>& fill) {
  std::vector<Row> rows(std::max(high.y - low.y, 0));
  tbb::parallel_for(low.y, high.y, [&](int y) {
    Row& row = rows[y - low.y];
    fill(y, row);
    row.runs_.shrink_to_fit();
    row.levels_.shrink_to_fit();
  });
  return {voxel, low, std::move(rows)};
}

Volume Volume::FromColumns(
    float voxel, glm::ivec3 low, glm::ivec3 high,
    const std::function<void(int x, int y, std::span<float> distances)>& fill) {
  return FromRows(voxel, low, high, [&](int y, Row& row) {
    std::vector<float> distances(std::max(high.z - low.z, 0));
    std::vector<Level> levels(distances.size());
    for (int x = low.x; x < high.x; ++x) {
      std::ranges::fill(distances, kBand);
      fill(x, y, distances);
      for (size_t z = 0; z < levels.size(); ++z)
        levels[z] = LevelOf(distances[z]);
      row.Append(low.z, levels);
    }
  });
}

Volume Volume::FromDistance(float voxel, glm::vec3 low, glm::vec3 high,
                            const std::function<float(glm::vec3)>& distance) {
  const glm::ivec3 first = glm::floor(low / voxel - kBand);
  const glm::ivec3 end = glm::ceil(high / voxel + kBand);
  return FromColumns(voxel, first, end,
                     [&](int x, int y, std::span<float> distances) {
                       glm::vec3 centre = glm::vec3(x, y, first.z) + 0.5f;
                       for (float& value : distances) {
                         value = distance(centre * voxel) / voxel;
                         ++centre.z;
                       }
                     });
}

std::string Volume::Serialize() const {
  std::string bytes;
  AppendBytes<float>(voxel_, bytes);
  for (const int edge : {low_.x, low_.y, high_.x, high_.y})
    AppendBytes<int16_t>(edge, bytes);
  for (int y = low_.y; y < high_.y; ++y) {
    for (int x = low_.x; x < high_.x; ++x) {
      for (const Row::Run& run : RunsOf(x, y)) {
        AppendBytes<uint16_t>(run.size, bytes);
        AppendBytes<int16_t>(run.z, bytes);
        bytes.append(reinterpret_cast<const char*>(
                         &rows_[y - origin_.y].levels_[run.offset]),
                     run.size);
      }
      AppendBytes<uint16_t>(0, bytes);
    }
  }
  return bytes;
}

absl::StatusOr<Volume> Volume::Parse(std::string_view bytes) {
  ByteReader reader(bytes);
  const auto voxel = reader.Read<float>();
  const glm::ivec2 low{reader.Read<int16_t>(), reader.Read<int16_t>()};
  const glm::ivec2 high{reader.Read<int16_t>(), reader.Read<int16_t>()};
  bool sound = voxel >= 0.25F && voxel <= 16;
  std::vector<Row> rows(std::max(high.y - low.y, 0));
  for (Row& row : rows) {
    for (int x = low.x; x < high.x && reader.ok(); ++x) {
      int top = INT16_MIN;
      while (const int size = reader.Read<uint16_t>()) {
        const int z = reader.Read<int16_t>();
        const std::string_view levels = reader.Take(size);
        sound &= z >= std::exchange(top, z + size);
        row.runs_.push_back(
            {z, size, static_cast<uint32_t>(row.levels_.size())});
        row.levels_.insert(row.levels_.end(), levels.begin(), levels.end());
      }
      row.first_run_.push_back(static_cast<uint32_t>(row.runs_.size()));
    }
  }
  if (!sound || !reader.ok()) return InvalidArgument("the volume is damaged");
  return Volume(voxel, low, std::move(rows));
}

int64_t Volume::BandVoxels() const {
  int64_t count = 0;
  for (const Row& row : rows_) count += std::ssize(row.levels_);
  return count;
}

Volume::Extent Volume::ColumnExtent(int x, int y) const {
  const auto runs = RunsOf(x, y);
  if (runs.empty()) return {};
  return {runs.front().z, runs.back().z + runs.back().size};
}

void Volume::ReadLevels(int x, int y, int z, std::span<Level> levels) const {
  const int end = z + static_cast<int>(levels.size());
  Level* out = levels.data();
  Level gap = kOutside;
  for (const Row::Run& run : RunsOf(x, y)) {
    const Level* stored = rows_[y - origin_.y].levels_.data() + run.offset;
    const int start = std::clamp(run.z, z, end);
    const int stop = std::clamp(run.z + run.size, z, end);
    out = std::fill_n(out, start - z, gap);
    if (start < stop) {
      out = std::copy_n(stored + (start - run.z), stop - start, out);
    }
    z = stop;
    gap = stored[run.size - 1];
  }
  std::fill_n(out, end - z, kOutside);
}

void Volume::ReadColumn(int x, int y, int z, std::span<float> distances) const {
  std::array<Level, 256> levels;
  while (!distances.empty()) {
    const auto part =
        std::span(levels).first(std::min(levels.size(), distances.size()));
    ReadLevels(x, y, z, part);
    std::ranges::transform(part, distances.begin(), DistanceOf);
    distances = distances.subspan(part.size());
    z += static_cast<int>(part.size());
  }
}

template <size_t kCount>
[[gnu::always_inline]] inline std::array<float, kCount> Volume::LevelsFrom(
    int x, int y, int z) const {
  std::array<float, kCount> levels;
  levels.fill(kOutside);
  const std::span<const Row::Run> runs = RunsOf(x, y);
  if (runs.empty()) return levels;
  const Level* stored = rows_[y - origin_.y].levels_.data();
  const Row::Run* run = runs.data();
  for (const Row::Run& later : runs.subspan(1)) run += later.z <= z;
  // Most points that are asked for lie at the surface, well within a run.
  if (z >= run->z && z + int{kCount} <= run->z + run->size) {
    std::copy_n(stored + run->offset + (z - run->z), kCount, levels.begin());
    return levels;
  }
  const int top = runs.back().z + runs.back().size;
  for (float& level : levels) {
    while (run != &runs.back() && run[1].z <= z) ++run;
    if (z >= run->z && z < top)
      level = stored[run->offset + std::min(z - run->z, run->size - 1)];
    ++z;
  }
  return levels;
}

float Volume::Distance(glm::ivec3 voxel) const {
  return LevelsFrom<1>(voxel.x, voxel.y, voxel.z)[0] / kLevelsPerVoxel;
}

float Volume::Sample(glm::vec3 point) const {
  const glm::vec3 at = point / voxel_ - 0.5f;
  const glm::ivec3 corner = FloorToInt(at);
  const glm::vec3 share = at - glm::vec3(corner);
  const auto column = [&](int dx, int dy) {
    const auto [below, above] =
        LevelsFrom<2>(corner.x + dx, corner.y + dy, corner.z);
    return glm::mix(below, above, share.z);
  };
  return glm::mix(glm::mix(column(0, 0), column(1, 0), share.x),
                  glm::mix(column(0, 1), column(1, 1), share.x), share.y) /
         kLevelsPerVoxel;
}

// The central differences of Sample(), with each column read once.
glm::vec3 Volume::Normal(glm::vec3 point) const {
  const glm::vec3 at = point / voxel_ - 0.5f;
  const glm::ivec3 corner = FloorToInt(at);
  const glm::vec3 share = at - glm::vec3(corner);
  std::array<std::array<float, 2>, 2> own;
  std::array<std::array<float, 2>, 2> rise;
  for (int i = 0; i < 4; ++i) {
    const auto [a, b, c, d] =
        LevelsFrom<4>(corner.x + i % 2, corner.y + i / 2, corner.z - 1);
    own[i % 2][i / 2] = glm::mix(b, c, share.z);
    rise[i % 2][i / 2] = glm::mix(c - a, d - b, share.z);
  }
  const auto beside = [&](int dx, int dy) {
    const auto [below, above] =
        LevelsFrom<2>(corner.x + dx, corner.y + dy, corner.z);
    return glm::mix(below, above, share.z);
  };
  glm::vec3 slope(0);
  for (int i = 0; i < 2; ++i) {
    const glm::vec3 weight = i == 0 ? 1.0F - share : share;
    slope += glm::vec3(weight.y * glm::mix(own[1][i] - beside(-1, i),
                                           beside(2, i) - own[0][i], share.x),
                       weight.x * glm::mix(own[i][1] - beside(i, -1),
                                           beside(i, 2) - own[i][0], share.y),
                       weight.y * glm::mix(rise[0][i], rise[1][i], share.x));
  }
  return slope == glm::vec3(0) ? glm::vec3(0, 0, 1) : glm::normalize(slope);
}

void Volume::AppendSpans(int x, int y, std::vector<Span>& spans) const {
  Level below = kOutside;
  const auto step = [&](int z, Level level) {
    if ((level < 0) != (below < 0)) {
      const float crossing = z - 0.5f + 1.0f * below / (below - level);
      if (level < 0) spans.push_back({.bottom = crossing});
      spans.back().top = crossing;
    }
    below = level;
  };
  int z = 0;
  for (const Row::Run& run : RunsOf(x, y)) {
    const Level* stored = rows_[y - origin_.y].levels_.data() + run.offset;
    for (z = run.z; z < run.z + run.size; ++z) step(z, stored[z - run.z]);
  }
  step(z, kOutside);
}

}  // namespace eyebake
