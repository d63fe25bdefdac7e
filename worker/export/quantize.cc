// The group with the largest squared error is halved at its mean, across its
// widest channel, until there are enough (after Wan, Prusinkiewicz and Wong,
// 1990). Sums are integers, so every machine makes the same choices.

#include "worker/export/quantize.h"

#include <algorithm>
#include <limits>

#include "common/geometry.h"

namespace eyebake {
namespace {

using Sums = glm::vec<3, int64_t>;

glm::ivec3 IntChannels(Rgba color) { return {color.r, color.g, color.b}; }

struct Group {
  explicit Group(std::span<Rgba> members) : members(members) {
    Sums sum(0);
    for (const Rgba color : members) sum += IntChannels(color);
    mean = glm::dvec3(sum) / static_cast<double>(members.size());
    Sums squares(0);
    for (const Rgba color : members) {
      const glm::ivec3 miss = IntChannels(color) - glm::ivec3(glm::round(mean));
      squares += miss * miss;
    }
    error = squares.x + squares.y + squares.z;
    for (int i = 1; i < 3; ++i) {
      if (squares[i] > squares[widest]) widest = i;
    }
  }

  std::span<Rgba> members;
  glm::dvec3 mean{0};
  int64_t error = 0;
  int widest = 0;
};

std::vector<glm::ivec3> ChoosePalette(std::vector<Rgba> colors, int count) {
  std::vector<Group> groups = {Group(colors)};
  while (std::ssize(groups) < count) {
    Group& worst = *std::ranges::max_element(groups, {}, &Group::error);
    if (worst.error == 0) break;
    const std::span<Rgba> upper =
        std::ranges::partition(worst.members, [&](Rgba color) {
          return IntChannels(color)[worst.widest] < worst.mean[worst.widest];
        });
    worst = Group(worst.members.first(worst.members.size() - upper.size()));
    groups.emplace_back(upper);
  }
  std::vector<glm::ivec3> palette;
  palette.reserve(groups.size());
  for (const Group& group : groups)
    palette.emplace_back(glm::round(group.mean));
  // From dark to light, for whoever edits the model.
  std::ranges::stable_sort(palette, {},
                           [](glm::ivec3 c) { return c.r + 2 * c.g + c.b; });
  return palette;
}

uint8_t Nearest(std::span<const glm::ivec3> palette, glm::ivec3 color) {
  // The distance goes above the index, so that one minimum finds both.
  int best = std::numeric_limits<int>::max();
  for (int i = 0; i < std::ssize(palette); ++i) {
    const glm::ivec3 miss = (palette[i] - color) * (palette[i] - color);
    best = std::min(best, (miss.r + miss.g + miss.b) << 8 | i);
  }
  return best & 0xFF;
}

}  // namespace

Paletted ReduceColors(std::span<const Rgba> colors, int count) {
  if (colors.empty()) return {};
  const std::vector<glm::ivec3> palette =
      ChoosePalette({colors.begin(), colors.end()}, count);
  Paletted reduced;
  for (const glm::vec<3, uint8_t> entry : palette) {
    reduced.palette.push_back({entry.r, entry.g, entry.b, 255});
  }
  reduced.indices.reserve(colors.size());
  for (const Rgba color : colors) {
    reduced.indices.push_back(Nearest(palette, IntChannels(color)));
  }
  return reduced;
}

}  // namespace eyebake
