#include "worker/export/vdb/level_set.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

namespace eyebake {
namespace {

using openvdb::Coord;

// In voxels.
constexpr float kHalfWidth = 3;
// A distance of 0 would be inside to some tools and outside to others.
constexpr float kLeastDistance = 1e-3F;

// What the check's fifth-order differences read: a voxel, and then those at -3
// to 3 along each axis.
constexpr int kStencilSize = 19;
using Stencil = std::array<float, kStencilSize>;
constexpr std::array kBeside = {3, 4, 9, 10, 15, 16};

constexpr auto kOffsets = [] {
  std::array<std::array<int, 3>, kStencilSize> offsets{};
  for (int i = 0; i + 1 < kStencilSize; ++i)
    offsets[i + 1][i / 6] = i % 6 < 3 ? i % 6 - 3 : i % 6 - 2;
  return offsets;
}();

Coord OffsetOf(int index) { return Coord(kOffsets[index].data()); }

// A value for each axis, and a spare one.
using PerAxis = float __attribute__((vector_size(16)));

// A fifth-order derivative from five differences (Jiang and Peng, 2000).
PerAxis Weno(PerAxis a, PerAxis b, PerAxis c, PerAxis d, PerAxis e) {
  const auto weight = [](float ideal, PerAxis bend, PerAxis slope) {
    const PerAxis roughness =
        13.0F / 12 * bend * bend + 0.25F * slope * slope + 1e-6F;
    return ideal / (roughness * roughness);
  };
  const PerAxis first = weight(0.1F, a - 2 * b + c, a - 4 * b + 3 * c);
  const PerAxis second = weight(0.6F, b - 2 * c + d, b - d);
  const PerAxis third = weight(0.3F, c - 2 * d + e, 3 * c - 4 * d + e);
  return (first * (2 * a - 7 * b + 11 * c) + second * (5 * c - b + 2 * d) +
          third * (2 * c + 5 * d - e)) /
         (6 * (first + second + third));
}

// As OpenVDB's WenoStencil has it, by Godunov's scheme.
float Gradient(const Stencil& stencil) {
  const auto at = [&](int i) {
    return PerAxis{stencil[1 + i], stencil[7 + i], stencil[13 + i], 0};
  };
  const PerAxis own{stencil[0], stencil[0], stencil[0], 0};
  const PerAxis steps[] = {at(1) - at(0), at(2) - at(1), own - at(2),
                           at(3) - own,   at(4) - at(3), at(5) - at(4)};
  const float side = stencil[0] > 0 ? 1 : -1;
  const PerAxis back =
      side * Weno(steps[0], steps[1], steps[2], steps[3], steps[4]);
  const PerAxis ahead =
      -side * Weno(steps[5], steps[4], steps[3], steps[2], steps[1]);
  PerAxis upwind = back > ahead ? back : ahead;
  upwind = upwind > 0 ? upwind * upwind : PerAxis{};
  return std::sqrt(upwind[0] + upwind[1] + upwind[2]);
}

// The grid, in voxels.
class Field {
 public:
  explicit Field(openvdb::FloatGrid& grid)
      : tree_(grid.tree()), voxel_(static_cast<float>(grid.voxelSize()[0])) {}

  float Get(Coord at) const {
    return LeafAt(at).values[Leaf::coordToOffset(at)] * per_voxel_;
  }
  bool InBand(Coord at) const { return LeafAt(at).leaf->isValueOn(at); }
  // Rounded as it will be saved.
  void Set(Coord at, float value) {
    if (std::abs(value) < kLeastDistance)
      value = value < 0 ? -kLeastDistance : kLeastDistance;
    LeafAt(at).leaf->setValueOn(at, openvdb::math::half(voxel_ * value));
  }

  // Solves |gradient| = 1 for a voxel from its neighbours, as fast marching
  // does.
  float Extend(Coord at) const {
    const Slot& slot = LeafAt(at);
    const float* own = slot.values + Leaf::coordToOffset(at);
    std::array<float, 3> nearest;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const int stride = 64 >> 3 * axis;
      const int place = at[axis] & 7;
      const float back = place > 0 ? own[-stride] * per_voxel_
                                   : Get(at + OffsetOf(kBeside[2 * axis]));
      const float ahead = place < 7 ? own[stride] * per_voxel_
                                    : Get(at + OffsetOf(kBeside[2 * axis + 1]));
      nearest[axis] = std::min(std::abs(back), std::abs(ahead));
    }
    const float low = std::min(nearest[0], nearest[1]);
    const float high = std::max(nearest[0], nearest[1]);
    const float a = std::min(low, nearest[2]);
    const float b = std::max(low, std::min(high, nearest[2]));
    const float c = std::max(high, nearest[2]);
    // A neighbour that is no nearer than the answer counts as that near, which
    // leaves it out without a branch.
    const float second = std::min(b - a, 1.0F);
    const float of_two = (second + std::sqrt(2 - second * second)) / 2;
    const float third = std::min(c - a, of_two);
    const float sum = second + third;
    return a + (sum + std::sqrt(sum * sum -
                                3 * (second * second + third * third - 1))) /
                   3;
  }

  Stencil Around(Coord at) const {
    const float* own = LeafAt(at).values + Leaf::coordToOffset(at);
    Stencil stencil{*own * per_voxel_};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const int stride = 64 >> 3 * axis;
      const int place = at[axis] & 7;
      // It reaches into one other leaf at most.
      const Coord end = at + OffsetOf(6 * axis + (place < 4 ? 1 : 6));
      const float* lines[] = {own,
                              LeafAt(end).values + Leaf::coordToOffset(at)};
#pragma GCC unroll 6
      for (int i = 6 * axis + 1; i <= 6 * axis + 6; ++i) {
        const int to = place + kOffsets[i][axis];
        const float* line = lines[to < 0 || to > 7];
        stencil[i] = line[((to & 7) - place) * stride] * per_voxel_;
      }
    }
    return stencil;
  }

 private:
  using Leaf = openvdb::FloatTree::LeafNodeType;
  struct Slot {
    Coord origin = Coord::max();
    Leaf* leaf = nullptr;
    const float* values = nullptr;
  };

  // OpenVDB's accessor keeps one leaf, and most stencils span several.
  [[gnu::always_inline]] const Slot& LeafAt(Coord at) const {
    Slot& slot =
        near_[(at.x() & 24) << 1 | (at.y() & 24) >> 1 | (at.z() & 24) >> 3];
    if (const Coord origin = at & ~7; origin != slot.origin) [[unlikely]] {
      Leaf* leaf = tree_.touchLeaf(at);
      slot = {origin, leaf, leaf->buffer().data()};
    }
    return slot;
  }

  openvdb::FloatTree& tree_;
  mutable std::array<Slot, 64> near_;
  const float voxel_;
  const float per_voxel_ = 1 / voxel_;
};

void Widen(std::vector<Coord> layer, Field& field) {
  // From a voxel's nearest neighbour to itself, on a diagonal surface.
  constexpr float kLeastStep = 0.577F;
  while (!layer.empty()) {
    for (const Coord inner : std::exchange(layer, {})) {
      if (std::abs(field.Get(inner)) + kLeastStep >= kHalfWidth) continue;
      for (const int side : kBeside) {
        const Coord at = inner + OffsetOf(side);
        if (field.InBand(at)) continue;
        const float distance = field.Extend(at);
        if (distance >= kHalfWidth) continue;
        field.Set(at, std::copysign(distance, field.Get(at)));
        layer.push_back(at);
      }
    }
    // Now that the voxels beside them are known too.
    for (const Coord at : layer)
      field.Set(at, std::copysign(field.Extend(at), field.Get(at)));
  }
}

// The check wants the squared gradient within 0.5 of 1 at every crossing.
bool Passes(const Stencil& stencil, float gradient) {
  constexpr float kSlack = 0.495F;
  return std::abs(gradient * gradient - 1) <= kSlack ||
         std::ranges::none_of(kBeside, [&](int side) {
           return (stencil[side] < 0) != (stencil[0] < 0);
         });
}

// The least change to a voxel and its six neighbours that brings its gradient
// into range (a step of Kaczmarz's method).
void Project(Coord at, const Stencil& stencil, float gradient, int round,
             Field& field) {
  constexpr int kRoundsOnOneSide = 8;
  const bool may_cross = round >= kRoundsOnOneSide;
  constexpr float kNudge = 0.02F;
  constexpr float kMostStep = 0.5F;
  // An aim that varies breaks the cycles that two voxels can fall into.
  const float aim = 0.15F - 0.05F * static_cast<float>(round % 4);
  const float error = 1 + std::copysign(aim, gradient - 1) - gradient;
  // By how much the gradient grows as each moves away from the surface.
  Stencil rates{};
  float norm = 1e-3F;
  for (const int i : {0, 3, 4, 9, 10, 15, 16}) {
    Stencil nudged = stencil;
    nudged[i] += std::copysign(kNudge, stencil[i]);
    rates[i] = (Gradient(nudged) - gradient) / kNudge;
    if (!may_cross && rates[i] * error < 0 &&
        std::abs(stencil[i]) < 2 * kLeastDistance)
      rates[i] = 0;
    norm += rates[i] * rates[i];
  }
  for (int i = 0; i < kStencilSize; ++i) {
    if (rates[i] == 0) continue;
    const float distance =
        std::abs(stencil[i]) +
        std::clamp(error * rates[i] / norm, -kMostStep, kMostStep);
    field.Set(at + OffsetOf(i),
              std::copysign(1.0F, stencil[i]) *
                  std::clamp(distance, may_cross ? -kMostStep : kLeastDistance,
                             kHalfWidth - kNudge));
  }
}

// The voxels beside the surface whose stencils hold any of `touched`.
std::vector<Coord> CrossingsNear(const std::vector<Coord>& touched,
                                 const Field& field) {
  using Leaf = openvdb::FloatTree::LeafNodeType;
  std::map<Coord, Leaf::NodeMaskType> seen;
  auto leaf = seen.end();
  std::vector<Coord> crossings;
  for (const Coord centre : touched) {
    for (int i = 0; i < kStencilSize; ++i) {
      const Coord at = centre + OffsetOf(i);
      if (leaf == seen.end() || leaf->first != (at & ~7))
        leaf = seen.try_emplace(at & ~7).first;
      if (leaf->second.isOn(Leaf::coordToOffset(at))) continue;
      leaf->second.setOn(Leaf::coordToOffset(at));
      const bool inside = field.Get(at) < 0;
      if (std::ranges::any_of(kBeside, [&](int side) {
            return (field.Get(at + OffsetOf(side)) < 0) != inside;
          })) {
        crossings.push_back(at);
      }
    }
  }
  return crossings;
}

// At creases, and where a part is about a voxel thin, even a true distance
// fails the check. Voxels change side only where nothing else has helped.
void Renormalize(std::vector<Coord> open, Field& field) {
  // What is still stuck by then is blurred away.
  constexpr int kRoundsPerBlur = 40;
  constexpr int kMostRounds = 1000;
  for (int round = 0; round < kMostRounds && !open.empty(); ++round) {
    std::vector<Coord> touched;
    for (const Coord at : open) {
      const Stencil stencil = field.Around(at);
      const float gradient = Gradient(stencil);
      if (Passes(stencil, gradient)) continue;
      if (round % kRoundsPerBlur == kRoundsPerBlur - 1) {
        float sum = 0;
        for (const int side : kBeside) sum += stencil[side];
        field.Set(at, sum / kBeside.size());
      } else {
        Project(at, stencil, gradient, round, field);
      }
      touched.push_back(at);
      for (const int side : kBeside) touched.push_back(at + OffsetOf(side));
    }
    open = CrossingsNear(touched, field);
  }
}

}  // namespace

float LevelSetBackground(float voxel) {
  openvdb::math::half width(kHalfWidth * voxel);
  if (width < double{kHalfWidth} * voxel) width.setBits(width.bits() + 1);
  return width;
}

void CompleteLevelSet(std::vector<Coord> crossings, openvdb::FloatGrid& grid) {
  Field field(grid);
  for (const Coord at : crossings) field.Set(at, field.Get(at));
  Widen(crossings, field);
  Renormalize(std::move(crossings), field);
  grid.tree().prune();
}

}  // namespace eyebake
