#include "worker/reconstruct/parts/take_off_effects.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "worker/reconstruct/parts/occlusion.h"
#include "worker/views/effects.h"
#include "worker/views/mask.h"
#include "worker/views/overlay.h"

namespace eyebake {
namespace {

// Shares of the pose's area. Less fire than the first is a glint. A picture
// that does not turn faces the camera as it is, and is kept unless it is mostly
// fire.
constexpr double kLeastFire = 0.006;
constexpr double kMostlyFire = 0.4;

// Whether every direction shows the very same cloud.
bool SharesOutline(const Overlay& overlay) {
  constexpr double kLeastShared = 0.35;
  const auto rim = [&](int i) {
    return Without(overlay.solid(i), Eroded(overlay.solid(i)));
  };
  const Mask first = rim(0);
  for (int i = 1; i < overlay.count(); ++i) {
    if (MaskArea(Both(first, rim(i))) < kLeastShared * MaskArea(first))
      return false;
  }
  return overlay.count() >= static_cast<int>(kFewestTurntableViews);
}

// The directions in which what turns can be told from the cloud, because that
// stays the same. The western ones may be flipped copies, and the art is then
// taken as mirrored.
std::optional<Overlay> OverlayForWreck(CleanArt& art) {
  std::optional<Overlay> overlay = Overlay::Of(art.frames, art.distinct);
  if (overlay && SharesOutline(*overlay)) return overlay;
  std::vector<int> east = art.distinct;
  std::erase_if(east, [&](int index) {
    return Wrapped(art.frames[index].heading) > Degrees(180);
  });
  overlay = Overlay::Of(art.frames, east);
  if (!overlay || !SharesOutline(*overlay)) return std::nullopt;
  art.distinct = std::move(east);
  art.mirrored = true;
  return overlay;
}

// It shows through as scattered pixels that no other direction has.
Mask FindWreck(const Overlay& overlay, const Frame& placed) {
  const Mask own = Dense(overlay.Unmatched(placed), 3, 0.22);
  return Both(Spanned(LargeBlobs(Eroded(own), 0.05)), SolidMask(placed.color));
}

// The mean of the directions that show the cloud at a pixel, and failing those,
// of all.
Rgba CloudAt(std::span<const Frame> placed, std::span<const Mask> wrecks, int x,
             int y) {
  constexpr float kHiddenWeight = 0.02F;
  glm::vec4 sum(0);
  size_t covering = 0;
  for (size_t i = 0; i < placed.size(); ++i) {
    const Rgba pixel = placed[i].color(x, y);
    if (!IsSolid(pixel)) continue;
    ++covering;
    sum += glm::vec4(glm::vec3(Channels(pixel)), 1) *
           (wrecks[i](x, y) ? kHiddenWeight : 1);
  }
  if (2 * covering <= placed.size()) return {};
  return ToPixel({glm::vec3(sum) / sum.a, 255});
}

Effects TakeOffCloud(CleanArt& art) {
  Effects effects{.cloud = true};
  const std::optional<Overlay> overlay = OverlayForWreck(art);
  if (!overlay) {
    for (const int index : std::exchange(art.distinct, {}))
      effects.frames.push_back(art.frames[index]);
    return effects;
  }
  std::vector<Frame> placed;
  std::vector<Mask> wrecks;
  for (const int index : art.distinct) {
    placed.push_back(overlay->Place(art.frames[index]));
    wrecks.push_back(FindWreck(*overlay, placed.back()));
  }
  art.frames.clear();
  for (size_t i = 0; i < placed.size(); ++i) {
    Frame cloud = placed[i];
    ForEachPixel(cloud.color, [&](int x, int y) {
      if (!wrecks[i](x, y)) return;
      cloud.color(x, y) = CloudAt(placed, wrecks, x, y);
      if (!cloud.team.empty()) cloud.team(x, y) = 0;
    });
    effects.frames.push_back(Trimmed(cloud));
    art.frames.push_back(CutOut(placed[i], wrecks[i]));
  }
  std::iota(art.distinct.begin(), art.distinct.end(), 0);
  return effects;
}

// A glow that never reaches the outline is paint, or as good as paint.
bool StandsOut(const Frame& frame, const Mask& fire) {
  return MaskArea(Without(fire, Eroded(SolidMask(frame.color)))) > 0;
}

Effects TakeOffFire(std::span<const Mask> fires, const Calibration& calibration,
                    CleanArt& art) {
  const auto standing_out = std::ranges::count_if(art.distinct, [&](int index) {
    return StandsOut(art.frames[index], fires[index]);
  });
  if (3 * standing_out < std::ssize(art.distinct)) return {};
  Effects effects;
  for (size_t i = 0; i < fires.size(); ++i)
    effects.frames.push_back(CutOut(art.frames[i], fires[i]));
  RemoveOccluders(fires, art.distinct, calibration, art.frames);
  return effects;
}

// Smoke without fire has no colour, as against the remains of a unit.
bool IsGrey(const Frame& frame) {
  constexpr int kMostChroma = 16;
  return std::ranges::all_of(frame.color.pixels(), [](Rgba pixel) {
    return ColorDistance(pixel, {pixel.g, pixel.b, pixel.r}) <= kMostChroma;
  });
}

}  // namespace

Effects TakeOffEffects(const Calibration& calibration, CleanArt& art) {
  if (art.faint) return {};
  std::vector<Mask> fires;
  double burning = 0;
  double area = 0;
  if (!calibration.fiery) {
    for (const Frame& frame : art.frames) {
      burning += MaskArea(fires.emplace_back(FindFire(frame.color)));
      area += static_cast<double>(SolidArea(frame.color));
    }
  }
  const bool turns = art.distinct.size() >= kFewestTurntableViews;
  const bool is_fire = burning > kMostlyFire * area;
  Effects effects;
  if (const auto overlay = Overlay::Of(art.frames, art.distinct);
      overlay && (turns ? IsCloud(*overlay)
                        : is_fire || (IsGrey(art.frames[art.distinct[0]]) &&
                                      IsCloud(*overlay)))) {
    effects = TakeOffCloud(art);
  } else if (turns && burning > kLeastFire * area) {
    effects = TakeOffFire(fires, calibration, art);
  }
  std::erase_if(art.distinct,
                [&](int index) { return !ShowsSomething(art.frames[index]); });
  effects.cloud |= art.distinct.empty();
  return effects;
}

}  // namespace eyebake
