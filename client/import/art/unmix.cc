// A blended pixel is alpha * paint + (1 - alpha) * key, which alone has no one
// answer (Smith and Blinn, "Blue Screen Matting", 1996). Two things settle it:
// its paint is like some paint near by, and has little of the key's hue.

#include "client/import/art/unmix.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <set>
#include <utility>
#include <vector>

#include "client/import/art/pixels.h"

namespace eyebake {
namespace {

using Color = glm::vec3;

// How far from the background a blend reaches, in pixels. JPEG keeps colour at
// half the resolution, and so blurs further.
constexpr int kBlendReach = 2;
constexpr int kLossyReach = 3;
// How far a blend may lie off the line from its key to its paint, in levels.
constexpr float kMisfit = 16;
constexpr float kLossyMisfit = 40;
// A key with less spill of its own has a hue that paint often has.
constexpr float kVividSpill = 128;
// Less spill than this does not show.
constexpr float kFaintSpill = 16;

Color ColorOf(Rgba pixel) { return {pixel.r, pixel.g, pixel.b}; }

// By how much the key's strong channels pass its weak ones in `color`, which is
// Vlahos' measure. For magenta it is min(r, b) - g.
float Spill(Color color, Color key) {
  const float middle =
      (std::max({key.r, key.g, key.b}) + std::min({key.r, key.g, key.b})) / 2;
  float strong = 255;
  float weak = 0;
  for (int i = 0; i < 3; ++i) {
    if (key[i] >= middle) strong = std::min(strong, color[i]);
    if (key[i] <= middle) weak = std::max(weak, color[i]);
  }
  return strong - weak;
}

bool IsVivid(Color key) { return Spill(key, key) >= kVividSpill; }

struct Blend {
  float alpha = 1;
  Color paint{0};
  float misfit = 0;
};

Blend BlendOf(Color color, Color paint, Color key) {
  const Color span = paint - key;
  const float alpha = std::clamp(
      glm::dot(color - key, span) / std::max(glm::dot(span, span), 1.0F), 0.0F,
      1.0F);
  return {alpha, paint, glm::distance(color, key + alpha * span)};
}

class Unmixer {
 public:
  Unmixer(bool lossy, Image<Rgba>& image)
      : image_(image),
        lossy_(lossy),
        reach_(lossy ? kLossyReach : kBlendReach),
        pixels_(image.width(), image.height()) {}

  void Run() {
    FindDepths();
    std::vector<glm::ivec2> band;
    for (const glm::ivec2 at : order_) {
      if (At(at).depth <= reach_) band.push_back(at);
    }
    Solve(band);
    if (lossy_) MarkSpecks(band);
    // JPEG keeps brightness sharp, so it does not blur an edge against grey.
    const auto has_hue = [&](glm::ivec2 at) {
      return Spill(At(at).key, At(at).key) > kFaintSpill;
    };
    if ((lossy_ && std::ranges::any_of(band, has_hue)) || IsSoft(band)) {
      AcceptFromOutside(band);
      if (lossy_) BorrowHues(band);
      TakeOutSpill();
    }
    for (const glm::ivec2 at : order_) {
      if (At(at).mixed) image_(at.x, at.y) = ToRgba(At(at).blend);
    }
  }

 private:
  struct Pixel {
    // Steps to the background, whose key this is. -1 until they are counted.
    int depth = -1;
    Color key{0};
    // Its paint is known, and may explain its neighbours.
    bool solved = false;
    bool mixed = false;
    Blend blend;
  };

  Pixel& At(glm::ivec2 at) { return pixels_(at.x, at.y); }
  Color ColorAt(glm::ivec2 at) const { return ColorOf(image_(at.x, at.y)); }

  template <typename Visitor>
  void ForEachNear(glm::ivec2 at, int radius, Visitor visit) {
    for (int y = at.y - radius; y <= at.y + radius; ++y) {
      for (int x = at.x - radius; x <= at.x + radius; ++x) {
        if (pixels_.Contains(x, y)) visit(pixels_(x, y));
      }
    }
  }

  void FindDepths() {
    const auto spread = [&](glm::ivec2 from) {
      for (const glm::ivec2 step : kSides) {
        const glm::ivec2 at = from + step;
        if (!image_.Contains(at.x, at.y) || image_(at.x, at.y).a == 0 ||
            At(at).depth >= 0) {
          continue;
        }
        const int depth = At(from).depth + 1;
        At(at) = {.depth = depth,
                  .key = At(from).key,
                  .solved = depth > reach_,
                  .blend = {.paint = ColorAt(at)}};
        order_.push_back(at);
      }
    };
    for (int y = 0; y < image_.height(); ++y) {
      for (int x = 0; x < image_.width(); ++x) {
        if (image_(x, y).a != 0) continue;
        pixels_(x, y) = {.depth = 0, .key = ColorAt({x, y})};
        spread({x, y});
      }
    }
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (size_t i = 0; i < order_.size(); ++i) spread(order_[i]);
  }

  // The purest first, so that a thin part, which has no inside, is explained by
  // its own best pixels.
  void Solve(std::vector<glm::ivec2> band) {
    std::ranges::stable_sort(band, std::greater(), [&](glm::ivec2 at) {
      return glm::distance(ColorAt(at), At(at).key);
    });
    for (const glm::ivec2 at : band) {
      Pixel& pixel = At(at);
      const Color color = ColorAt(at);
      Blend best{.paint = color, .misfit = lossy_ ? kLossyMisfit : kMisfit};
      ForEachNear(at, reach_, [&](const Pixel& other) {
        if (!other.solved) return;
        const Blend blend = BlendOf(color, other.blend.paint, pixel.key);
        if (blend.misfit < best.misfit) best = blend;
      });
      pixel.blend = WithAlpha(color, best, pixel.key);
      pixel.solved = true;
    }
  }

  // Dividing by a small alpha would magnify noise, so the guess counts for more
  // the less there is of the paint.
  static Blend WithAlpha(Color color, Blend guess, Color key) {
    const Color error = color - key - guess.alpha * (guess.paint - key);
    guess.paint = glm::clamp(guess.paint + error, 0.0F, 255.0F);
    return guess;
  }

  // A smooth edge cuts its pixels anywhere, so many hold only a trace of paint.
  // Shading that merely tends toward the key does not come so close. Failing
  // that, a vivid key shows in more tints than an artist would have chosen.
  bool IsSoft(const std::vector<glm::ivec2>& band) {
    constexpr float kTrace = 0.2F;
    constexpr float kLeastShare = 0.15F;
    constexpr size_t kMostRampColors = 8;
    std::set<std::array<float, 3>> vivid_blends;
    int outermost = 0;
    int traces = 0;
    int halves = 0;
    for (const glm::ivec2 at : band) {
      if (At(at).depth != 1) break;
      const float alpha = At(at).blend.alpha;
      ++outermost;
      traces += alpha < kTrace;
      if (alpha < kTrace || alpha >= 1 - kTrace) continue;
      ++halves;
      const Color color = ColorAt(at);
      if (IsVivid(At(at).key)) vivid_blends.insert({color.r, color.g, color.b});
    }
    const float least = kLeastShare * static_cast<float>(outermost);
    if (static_cast<float>(halves) <= least) return false;
    return static_cast<float>(traces) > least ||
           (vivid_blends.size() > kMostRampColors && OwnSpill() < kFaintSpill);
  }

  // Ringing leaves pixels of nearly the key's colour out in the background.
  void MarkSpecks(const std::vector<glm::ivec2>& band) {
    constexpr int kLeastClearNeighbors = 5;
    for (const glm::ivec2 at : band) {
      int clear = 0;
      ForEachNear(at, 1,
                  [&](const Pixel& other) { clear += other.depth == 0; });
      if (clear >= kLeastClearNeighbors &&
          glm::distance(ColorAt(at), At(at).key) < 2 * kLossyMisfit) {
        At(at).mixed = true;
        At(at).blend.alpha = 0;
      }
    }
  }

  // Behind a pixel that is mostly paint, the likeness to a blend is chance.
  void AcceptFromOutside(const std::vector<glm::ivec2>& band) {
    for (const glm::ivec2 at : band) {
      Pixel& pixel = At(at);
      ForEachNear(at, 1, [&](const Pixel& other) {
        pixel.mixed |=
            other.depth == 0 || (other.mixed && other.blend.alpha < 0.5F);
      });
      if (!pixel.mixed) pixel.blend = {.paint = ColorAt(at)};
    }
  }

  // JPEG keeps an edge's brightness but not its hue, which is better taken from
  // further in.
  void BorrowHues(const std::vector<glm::ivec2>& band) {
    const auto hue_of = [](Color color) {
      constexpr Color kLuma(0.299F, 0.587F, 0.114F);
      return color - glm::dot(color, kLuma);
    };
    for (auto at = band.rbegin(); at != band.rend(); ++at) {
      Pixel& pixel = At(*at);
      Color sum(0);
      float count = 0;
      ForEachNear(*at, 1, [&](const Pixel& other) {
        if (other.depth <= pixel.depth) return;
        sum += hue_of(other.blend.paint);
        ++count;
      });
      if (count == 0) continue;
      Color& paint = pixel.blend.paint;
      Color stray = hue_of(paint) - sum / count;
      if (!std::exchange(pixel.mixed, true)) {
        // A solid pixel loses only its lean toward the key.
        const Color key = hue_of(pixel.key);
        stray = key * std::max(glm::dot(stray, key), 0.0F) /
                std::max(glm::dot(key, key), 1.0F);
      }
      paint = glm::clamp(paint - stray, 0.0F, 255.0F);
    }
  }

  // A shadow on the background is black paint, however wide it is.
  bool IsShade(glm::ivec2 at) {
    const Blend blend = BlendOf(ColorAt(at), Color(0), At(at).key);
    return blend.misfit < kMisfit / 2;
  }

  // How much of the key's hue the unit's own paint has, away from its edge.
  // Cracks have that hue too, but they are few, and thin unless they are
  // blurred.
  float OwnSpill() {
    std::vector<float> spills = {0};
    float widespread = 0;
    for (const glm::ivec2 at : order_) {
      if (At(at).depth <= reach_ || IsShade(at)) continue;
      spills.push_back(Spill(ColorAt(at), At(at).key));
      if (lossy_ || spills.back() <= widespread) continue;
      float least = spills.back();
      ForEachNear(at, 1, [&](const Pixel& other) {
        least = std::min(least, Spill(other.blend.paint, other.key));
      });
      if (least > kFaintSpill) widespread = spills.back();
    }
    const auto high = spills.begin() + std::ssize(spills) * 95 / 100;
    std::ranges::nth_element(spills, high);
    return std::max(*high, widespread);
  }

  // What is left lies in cracks, thin parts and shadows. Paint of the key's hue
  // that does not reach the background stays.
  void TakeOutSpill() {
    const float own = OwnSpill();
    for (const glm::ivec2 at : order_) {
      Pixel& pixel = At(at);
      const Color key = pixel.key;
      const float spill = Spill(pixel.blend.paint, key);
      if (!IsVivid(key) || spill <= own + kFaintSpill) continue;
      ForEachNear(at, 1, [&](const Pixel& other) {
        pixel.mixed |= other.mixed || pixel.depth <= reach_;
      });
      if (!pixel.mixed) continue;
      const float kept = IsShade(at) ? 0 : own;
      const float share = std::clamp(
          (spill - kept) / std::max(Spill(key, key) - kept, 1.0F), 0.0F, 0.99F);
      pixel.blend.alpha *= 1 - share;
      pixel.blend.paint = glm::clamp(
          (pixel.blend.paint - share * key) / (1 - share), 0.0F, 255.0F);
    }
  }

  Rgba ToRgba(const Blend& blend) const {
    // The blur has spread an edge of one pixel over several.
    const float sharpness = lossy_ ? kLossyReach : 1;
    const float alpha =
        std::clamp((blend.alpha - 0.5F) * sharpness + 0.5F, 0.0F, 1.0F);
    const glm::ivec3 paint = glm::round(blend.paint);
    return {static_cast<uint8_t>(paint.r), static_cast<uint8_t>(paint.g),
            static_cast<uint8_t>(paint.b),
            static_cast<uint8_t>(glm::round(255 * alpha))};
  }

  Image<Rgba>& image_;
  const bool lossy_;
  const int reach_;
  Image<Pixel> pixels_;
  // The opaque pixels, the outermost first.
  std::vector<glm::ivec2> order_;
};

}  // namespace

void UnmixEdges(bool lossy, Image<Rgba>& image) { Unmixer(lossy, image).Run(); }

}  // namespace eyebake
