#include "worker/views/consistency.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Depths this many pixels apart are one surface, and from that many they are
// surely not: 8-bit levels and block compression stay between the two.
constexpr float kSameDepth = 1.25F;
constexpr float kOtherDepth = 2.5F;
// Views at these turns see much of the same surface, from far enough apart.
constexpr double kWitnessTurns[] = {-22, 22, -50, 50};

enum class Verdict { kSilent, kConfirms, kContradicts };

std::vector<const View*> NeighbourViews(std::span<const View> views,
                                        const View& view) {
  std::vector<const View*> witnesses;
  for (const double turn : kWitnessTurns) {
    const auto miss = [&](const View& other) {
      if (&other == &view || std::ranges::count(witnesses, &other) > 0) {
        return 360.0;
      }
      return Apart(view.camera.heading + Degrees(turn), other.camera.heading);
    };
    const View& best = *std::ranges::min_element(views, {}, miss);
    if (miss(best) < 360) witnesses.push_back(&best);
  }
  return witnesses;
}

Verdict Ask(const View& witness, glm::vec3 point) {
  const Image<Rgba>& color = witness.frame.color;
  const glm::vec3 seen = witness.camera.FrameFromUnit(point);
  const glm::vec2 place = glm::clamp(glm::vec2(seen) + witness.frame.pivot,
                                     -9.0F, kMaxFrameSide + 9.0F);
  const int x = FloorToInt(place.x);
  const int y = FloorToInt(place.y);
  const auto depth = [&](int u, int v) {
    return witness.depth.Contains(u, v) ? witness.depth(u, v) : kNoDepth;
  };
  if (std::abs(depth(x, y) - seen.z) <= kSameDepth) return Verdict::kConfirms;
  // Art that touches its frame's edge may go on beyond it.
  const glm::ivec2 inside = glm::clamp(
      glm::ivec2(x, y), {0, 0}, glm::ivec2(color.width(), color.height()) - 1);
  if (!color.Contains(x, y) && color(inside.x, inside.y).a > 0) {
    return Verdict::kSilent;
  }
  bool sees_through = true;
  ForEachAround(color, x, y, 1, [&](int u, int v) {
    sees_through &= color(u, v).a == 0 || depth(u, v) - seen.z > kOtherDepth;
  });
  return sees_through ? Verdict::kContradicts : Verdict::kSilent;
}

struct Tally {
  int confirms = 0;
  int contradicts = 0;
};

Tally AskAll(std::span<const View* const> witnesses, const View& view, int x,
             int y) {
  const glm::vec3 point = view.camera.UnitFromFrame(
      {FromPivot(x, y, view.frame.pivot), view.depth(x, y)});
  Tally tally;
  for (const View* witness : witnesses) {
    const Verdict verdict = Ask(*witness, point);
    tally.confirms += verdict == Verdict::kConfirms;
    tally.contradicts += verdict == Verdict::kContradicts;
  }
  return tally;
}

bool HasDepth(const View& view, int x, int y) {
  return !view.depth.empty() && !std::isnan(view.depth(x, y));
}

// Wrong depth is confirmed here and there by chance, but not all over a patch.
Image<float> ConfirmedDepth(std::span<const View> views, const View& view) {
  constexpr int kPatchRadius = 2;
  const std::vector<const View*> witnesses = NeighbourViews(views, view);
  Image<int8_t> votes(view.depth.width(), view.depth.height());
  ForEachPixel(votes, [&](int x, int y) {
    if (!HasDepth(view, x, y)) return;
    const Tally tally = AskAll(witnesses, view, x, y);
    votes(x, y) = tally.contradicts == 0 && tally.confirms > 0 ? 1 : -1;
  });
  Image<float> kept(votes.width(), votes.height(), kNoDepth);
  ForEachPixel(votes, [&](int x, int y) {
    if (votes(x, y) <= 0) return;
    int balance = 0;
    ForEachAround(votes, x, y, kPatchRadius,
                  [&](int u, int v) { balance += votes(u, v); });
    if (balance > 1) kept(x, y) = view.depth(x, y);
  });
  return kept;
}

}  // namespace

DepthQuality JudgeDepth(std::span<const View> views) {
  constexpr size_t kSamples = 12000;
  size_t pixels = 0;
  for (const View& view : views) pixels += view.frame.color.pixels().size();
  const int stride = 1 + static_cast<int>(std::sqrt(pixels / kSamples));
  float opaque = 0;
  float measured = 0;
  float contradicted = 0;
  for (const View& view : views) {
    const std::vector<const View*> witnesses = NeighbourViews(views, view);
    for (int y = 0; y < view.frame.color.height(); y += stride) {
      for (int x = 0; x < view.frame.color.width(); x += stride) {
        if (!IsOpaque(view.frame.color(x, y))) continue;
        ++opaque;
        if (!HasDepth(view, x, y)) continue;
        ++measured;
        if (AskAll(witnesses, view, x, y).contradicts > 0) ++contradicted;
      }
    }
  }
  return {.missing = (opaque - measured) / std::max(opaque, 1.0F),
          .contradicted = contradicted / std::max(measured, 1.0F)};
}

float KeepConfirmedDepth(std::span<View> views) {
  std::vector<Image<float>> kept(views.size());
  tbb::parallel_for(size_t{0}, views.size(), [&](size_t i) {
    kept[i] = ConfirmedDepth(views, views[i]);
  });
  for (size_t i = 0; i < views.size(); ++i) views[i].depth = std::move(kept[i]);
  return 1 - JudgeDepth(views).missing;
}

}  // namespace eyebake
