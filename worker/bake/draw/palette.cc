#include "worker/bake/draw/palette.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// A frame shows a point that is this little behind its surface, in pixels; and
// less and less of one that is further.
constexpr float kSeen = 2.5f;
constexpr float kHidden = 6.0f;
// For want of such a frame, one serves whose surface is at most this far ahead.
constexpr float kRelaxed = 16;
// Such a pixel is only near the mark, so the wash gives at least the rest.
constexpr float kRelaxedShare = 0.5f;
// Pixels this much nearer or further than a point show some other part.
constexpr float kOtherPart = 6;
// The cosines between which a frame goes from edge-on to fully trusted.
constexpr float kEdgeOn = -0.1f;
constexpr float kFaceOn = 0.4f;
constexpr float kLeastTrust = 0.05f;
// The nearest frame may colour a point alone. Later ones share, which hides
// their seams, until this little is left or this many have had their say.
constexpr float kLaterLimit = 0.7f;
constexpr float kSettled = 0.1f;
constexpr int kMostFrames = 3;
// Unseen surface that faces straight down is at most this much darker than what
// is around it.
constexpr float kMostShade = 0.35f;
// Frames are taken at least this share of their turn from a picture apart.
constexpr double kSpacing = 0.45;
constexpr int kPaintHeadings = 32;

float Ramp(float value, float from, float to) {
  return glm::clamp((value - from) * (1 / (to - from)), 0.0f, 1.0f);
}

std::vector<Swatch> ReadSwatches(std::span<const View> views,
                                 const Layers& layers, const Skin& skin) {
  std::vector<std::optional<Swatch>> read(views.size());
  tbb::parallel_for(size_t{0}, views.size(),
                    [&](size_t i) { read[i].emplace(views[i], layers, skin); });
  std::vector<Swatch> swatches;
  for (std::optional<Swatch>& swatch : read)
    swatches.push_back(*std::move(swatch));
  return swatches;
}

Wash SpreadOver(const Skin& skin, std::span<const Swatch> swatches,
                const Layers& layers) {
  glm::vec3 low = skin.points.empty() ? glm::vec3(0) : skin.points.front();
  glm::vec3 high = low;
  for (const glm::vec3 point : skin.bounds) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  return {swatches, layers.count(), low, high};
}

}  // namespace

Palette::Palette(std::span<const View> views, const Skin& skin,
                 std::optional<Mirror> mirror)
    : layers_(views),
      swatches_(ReadSwatches(views, layers_, skin)),
      mirror_(mirror.value_or(Mirror{})),
      wash_(SpreadOver(skin, swatches_, layers_)) {
  for (int i = 0; mirror && i < std::ssize(views); ++i) {
    if (LacksTwin(views[i], views)) lacking_twins_.push_back(i);
  }
  for (int i = 0; i < kPaintHeadings; ++i) {
    choices_.push_back(ChoicesFor(Degrees(360.0 * i / kPaintHeadings)));
  }
  shade_ = MeasureShade(skin);
}

// Where the light comes from above, walls are darker than roofs, and undersides
// darker again by about as much. Flat art stays flat.
float Palette::MeasureShade(const Skin& skin) const {
  constexpr size_t kSamples = 1000;
  constexpr float kRoof = 0.5f;
  // The brightness of each, and how much of it was seen.
  glm::vec2 roofs(0);
  glm::vec2 walls(0);
  const size_t stride = StrideFor(skin.points.size(), kSamples);
  for (size_t i = 0; i < skin.points.size(); i += stride) {
    const glm::vec3 normal = Unpack(skin.normals[i]);
    glm::vec4 value(0);
    const Testimony said =
        Consult(skin.points[i], normal, ChoicesFacing(normal), {&value, 1});
    (normal.z > kRoof ? roofs : walls) +=
        glm::vec2(value.r + value.g + value.b, 1 - said.doubt);
  }
  if (roofs.x <= 0 || walls.y <= 0) return 0;
  return glm::clamp(1 - (walls.x / walls.y) / (roofs.x / roofs.y), 0.0f,
                    kMostShade);
}

std::span<const Palette::Choice> Palette::ChoicesFacing(
    glm::vec3 normal) const {
  // Level surface faces every heading alike, and so all takes the same one.
  const glm::vec2 toward = glm::vec2(normal) + glm::vec2(0.15f, 0.15f);
  const double turns = Wrapped(Atan2(toward.x, -toward.y)).value() / 360;
  return choices_[std::lround(turns * kPaintHeadings) % kPaintHeadings];
}

std::vector<Palette::Choice> Palette::ChoicesFor(Degrees heading) const {
  // A mirrored frame has its light on the wrong side, so it counts as further.
  constexpr double kMirrorPenalty = 45;
  std::vector<Choice> choices;
  for (int i = 0; i < std::ssize(swatches_); ++i)
    choices.push_back({i, kLaterLimit});
  for (const int i : lacking_twins_) choices.push_back({i, kLaterLimit, true});
  const auto seen_from = [&](const Choice& choice) {
    const Degrees from = swatches_[choice.swatch].camera().heading;
    return choice.mirrored ? -from : from;
  };
  const auto turn = [&](const Choice& choice) {
    return std::abs(Turn(seen_from(choice), heading).value()) +
           (choice.mirrored ? kMirrorPenalty : 0);
  };
  std::ranges::stable_sort(choices, {}, turn);
  // A far frame shows little that its neighbours do not, and a hidden point has
  // to ask them all, so they are thinned out.
  std::vector<Choice> spaced;
  for (const Choice& choice : choices) {
    const bool is_apart = std::ranges::all_of(spaced, [&](const Choice& kept) {
      return std::abs(Turn(seen_from(kept), seen_from(choice)).value()) >=
             kSpacing * std::abs(Turn(seen_from(choice), heading).value());
    });
    if (is_apart) spaced.push_back(choice);
  }
  choices = std::move(spaced);
  if (choices.size() < 2) return choices;
  // Between two stored directions, the picture passes from one to the other.
  const double nearest = turn(choices[0]);
  const double next = turn(choices[1]);
  choices[0].limit = static_cast<float>(
      (next * next + 1e-3) / (nearest * nearest + next * next + 1e-3));
  if (nearest > 1) choices[1].limit = 1;
  return choices;
}

Palette::Testimony Palette::Consult(glm::vec3 point, glm::vec3 normal,
                                    std::span<const Choice> choices,
                                    Texel texel) const {
  std::ranges::fill(texel, glm::vec4(0));
  Testimony said{.normal = normal};
  float wanted = 1;
  int frames = 0;
  for (const auto& [index, limit, mirrored] : choices) {
    const Swatch& swatch = swatches_[index];
    const float facing = -glm::dot(
        mirrored ? Mirror::Direction(normal) : normal, swatch.camera().ray);
    if (facing < kEdgeOn && said.nearly != nullptr) continue;
    const Swatch::Spot spot =
        swatch.Find(mirrored ? mirror_.Point(point) : point);
    if (spot.behind > kRelaxed) continue;
    if (said.nearly == nullptr || spot.behind < said.nearly_spot.behind / 2) {
      said.nearly = &swatch;
      said.nearly_spot = spot;
    }
    const float trust = Ramp(std::abs(spot.behind), kHidden, kSeen) *
                        Ramp(facing, kEdgeOn, kFaceOn);
    if (trust < kLeastTrust) continue;
    if (frames == 0 && swatch.has_normals()) {
      const glm::vec3 drawn = swatch.NormalAt(spot);
      said.normal =
          glm::mix(normal, mirrored ? Mirror::Direction(drawn) : drawn, trust);
    }
    swatch.Add(spot, kOtherPart, wanted * trust * limit, texel);
    wanted *= 1 - trust * limit;
    said.doubt *= 1 - trust;
    if (++frames == kMostFrames || wanted < kSettled) break;
  }
  if (frames == 0) return said;
  if (said.doubt < kSettled) said.doubt = 0;
  for (glm::vec4& value : texel) value *= (1 - said.doubt) / (1 - wanted);
  return said;
}

Palette::Finding Palette::Mix(glm::vec3 point, glm::vec3 normal,
                              std::span<const Choice> choices,
                              Texel texel) const {
  const Testimony said = Consult(point, normal, choices, texel);
  if (said.doubt > 0) {
    const glm::vec4 sure = texel[0];
    float open = said.doubt;
    if (said.nearly != nullptr) {
      const float share =
          open * kRelaxedShare * Ramp(said.nearly_spot.behind, kRelaxed, 0);
      said.nearly->Add(said.nearly_spot, kOtherPart, share, texel);
      open -= share;
    }
    wash_.Add(point, open, texel);
    const float shade = shade_ * std::max(-normal.z, 0.0f);
    texel[0] -= glm::vec4(glm::vec3(texel[0] - sure) * shade, 0);
    // The wash would tint other paint with the player's colour, so a mask
    // that is in doubt is made to choose.
    const float chosen = 255 * Ramp(texel[0].a, 112, 144);
    texel[0].a = glm::mix(texel[0].a, chosen, Ramp(said.doubt, kSettled, 0.5f));
  }
  return {.unseen = said.nearly == nullptr, .normal = said.normal};
}

Paint Palette::PaintAt(glm::vec3 point, glm::vec3 normal) const {
  glm::vec4 value(0);
  Mix(point, normal, ChoicesFacing(normal), {&value, 1});
  return {ToPixel({glm::vec3(value), 255}), ToByte(value.a)};
}

}  // namespace eyebake
