#include "worker/shading/view_blender.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// The constants were fitted to the eye-level pictures of ray-cast units.

// A pixel that only passes the relaxed test is only near the mark, so the fill
// gives at least the rest.
constexpr float kRelaxedShare = 0.5f;
// The cosines between which a frame goes from edge-on to fully trusted.
constexpr float kEdgeOn = -0.1f;
constexpr float kFaceOn = 0.4f;
// A painted frame comes first, so it must not reach what it barely sees.
constexpr float kPaintedSlant = 0.25f;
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

// Where a frame shows a point, or else its image in `mirror`, and the cosine by
// which the surface faces the frame there.
[[gnu::always_inline]] inline std::pair<glm::vec3, float> SeenBy(
    const ViewSampler& sampler, const Mirror* mirror, glm::vec3 point,
    glm::vec3 normal) {
  if (mirror != nullptr) {
    point = mirror->Point(point);
    normal = Mirror::Direction(normal);
  }
  return {point, -glm::dot(normal, sampler.camera().Ray(point))};
}

// The side of a square as large as the unit's outline, in pixels.
float SizeOf(const Model& model) {
  float area = 0;
  int views = 0;
  for (const ProjectedTexture& texture : model.textures) {
    if (texture.guessed || texture.painted) continue;
    area += std::ranges::count_if(texture.frame.color.pixels(), &Rgba::a) /
            (texture.camera.scale * texture.camera.scale);
    ++views;
  }
  return std::sqrt(area / std::max(views, 1));
}

std::vector<ViewSampler> MakeSamplers(const Model& model, const Layers& layers,
                                      float scale) {
  std::vector<std::optional<ViewSampler>> made(model.textures.size());
  tbb::parallel_for(size_t{0}, made.size(), [&](size_t i) {
    // Each pixel of the art is a mean, and that blur shows once it is enlarged.
    const float zoom = scale / model.textures[i].camera.scale;
    made[i].emplace(model.textures[i], layers,
                    glm::mix(0.6F, 1.15F, Ramp(zoom, 1, 3)));
  });
  std::vector<ViewSampler> samplers;
  for (std::optional<ViewSampler>& sampler : made)
    samplers.push_back(*std::move(sampler));
  return samplers;
}

}  // namespace

// Shares of the unit's size, but no less than what whole pixels leave
// uncertain.
ViewBlender::Tolerances::Tolerances(float size)
    : seen(glm::clamp(0.025F * size, 1.5F, 2.5F)),
      hidden(2.4F * seen),
      relaxed(std::max(0.16F * size, 2 * hidden)) {}

ViewBlender::ViewBlender(const Model& model, float scale)
    : tolerances_(SizeOf(model)),
      layers_(model),
      samplers_(MakeSamplers(model, layers_, scale)),
      mirror_(model.mirror.value_or(Mirror{})),
      fill_(samplers_, layers_.count(),
            glm::vec3(model.volume.low()) * model.volume.voxel(),
            glm::vec3(model.volume.high()) * model.volume.voxel()) {
  const std::span textures = model.textures;
  for (int i = 0; model.mirror && i < std::ssize(textures); ++i) {
    if (!textures[i].painted && LacksTwin(textures[i], textures))
      lacking_twins_.push_back(i);
  }
  for (int i = 0; i < kPaintHeadings; ++i) {
    sources_.push_back(SourcesFor(Degrees(360.0 * i / kPaintHeadings)));
  }
  shade_ = MeasureShade(model.volume);
}

// Where the light comes from above, walls are darker than roofs, and undersides
// darker again by about as much. Flat art stays flat.
float ViewBlender::MeasureShade(const Volume& volume) const {
  constexpr float kRoof = 0.5f;
  constexpr int kSamplesAcross = 24;
  // The brightness of each, and its number of samples.
  glm::vec2 roofs(0);
  glm::vec2 walls(0);
  const glm::vec3 size =
      glm::vec3(volume.high() - volume.low()) * volume.voxel();
  const int step = 1 + static_cast<int>(glm::length(size)) / kSamplesAcross;
  for (const ViewSampler& sampler : samplers_) {
    sampler.ForEachPoint(step, [&](glm::vec3 point, int x, int y) {
      const glm::vec4 value = sampler.At(0, x, y);
      (volume.Normal(point).z > kRoof ? roofs : walls) +=
          glm::vec2(value.r + value.g + value.b, 1);
    });
  }
  if (roofs.x <= 0 || walls.y <= 0) return 0;
  return glm::clamp(1 - (walls.x / walls.y) / (roofs.x / roofs.y), 0.0f,
                    kMostShade);
}

std::span<const ViewBlender::Source> ViewBlender::SourcesFacing(
    glm::vec3 normal) const {
  // Level surface faces every heading alike, and so all takes the same one.
  const glm::vec2 toward = glm::vec2(normal) + glm::vec2(0.15f, 0.15f);
  // Within 4 degrees of the angle, in quarter turns, and far quicker.
  const float side =
      toward.x / (std::abs(toward.x) + std::abs(toward.y) + 1e-9F);
  const float quarters = toward.y < 0 ? 4 + side : 2 - side;
  return sources_[FloorToInt(quarters * (kPaintHeadings / 4.0F) + 0.5F) %
                  kPaintHeadings];
}

std::vector<ViewBlender::Source> ViewBlender::SourcesFor(
    Degrees heading) const {
  std::vector<Source> sources;
  for (int i = 0; i < std::ssize(samplers_); ++i) {
    if (samplers_[i].painted()) sources.push_back({i});
  }
  std::ranges::stable_sort(sources, {}, [&](const Source& source) {
    return Apart(samplers_[source.sampler].camera().heading, heading);
  });
  std::ranges::copy(ArtSourcesFor(heading), std::back_inserter(sources));
  return sources;
}

std::vector<ViewBlender::Source> ViewBlender::ArtSourcesFor(
    Degrees heading) const {
  // A mirrored frame has its light on the wrong side, so it counts as further.
  constexpr double kMirrorPenalty = 45;
  std::vector<Source> sources;
  for (int i = 0; i < std::ssize(samplers_); ++i) {
    if (!samplers_[i].painted()) sources.push_back({i, kLaterLimit});
  }
  for (const int i : lacking_twins_) sources.push_back({i, kLaterLimit, true});
  const auto seen_from = [&](const Source& source) {
    const Degrees from = samplers_[source.sampler].camera().heading;
    return source.mirrored ? -from : from;
  };
  const auto turn = [&](const Source& source) {
    return Apart(seen_from(source), heading) +
           (source.mirrored ? kMirrorPenalty : 0);
  };
  std::ranges::stable_sort(sources, {}, turn);
  if (samplers_.back().guessed()) {
    // They fill only what the art leaves open, and have no seams to hide.
    std::ranges::stable_partition(sources, [&](const Source& source) {
      return !samplers_[source.sampler].guessed();
    });
    for (Source& source : sources) source.limit = 1;
    return sources;
  }
  // A far frame shows little that its neighbours do not, and a hidden point has
  // to ask them all, so they are thinned out.
  std::vector<Source> spaced;
  for (const Source& source : sources) {
    const bool is_apart = std::ranges::all_of(spaced, [&](const Source& kept) {
      return Apart(seen_from(kept), seen_from(source)) >=
             kSpacing * Apart(seen_from(source), heading);
    });
    if (is_apart) spaced.push_back(source);
  }
  sources = std::move(spaced);
  if (sources.size() < 2) return sources;
  // Between two stored directions, the picture passes from one to the other.
  const double nearest = turn(sources[0]);
  const double next = turn(sources[1]);
  sources[0].limit = static_cast<float>(
      (next * next + 1e-3) / (nearest * nearest + next * next + 1e-3));
  if (nearest > 1) sources[1].limit = 1;
  return sources;
}

ViewBlender::Samples ViewBlender::Gather(glm::vec3 point, glm::vec3 normal,
                                         std::span<const Source> sources,
                                         Texel texel) const {
  std::ranges::fill(texel, glm::vec4(0));
  Samples samples{.normal = normal};
  float wanted = 1;
  int frames = 0;
  for (const auto& [index, limit, mirrored] : sources) {
    const ViewSampler& sampler = samplers_[index];
    const auto [at, facing] =
        SeenBy(sampler, mirrored ? &mirror_ : nullptr, point, normal);
    if (facing < kEdgeOn && samples.nearly != nullptr) continue;
    const ViewSampler::Spot spot = sampler.Find(at);
    if (spot.behind > tolerances_.relaxed) continue;
    if (samples.nearly == nullptr ||
        spot.behind < samples.nearly_spot.behind / 2) {
      samples.nearly = &sampler;
      samples.nearly_spot = spot;
    }
    const float trust =
        Ramp(std::abs(spot.behind), tolerances_.hidden, tolerances_.seen) *
        Ramp(facing - (sampler.painted() ? kPaintedSlant : 0), kEdgeOn,
             kFaceOn);
    if (trust < kLeastTrust) continue;
    if (!sampler.guessed()) samples.drawn += trust * samples.missing;
    samples.painted |= sampler.painted();
    if (frames == 0 && sampler.has_normals()) {
      const glm::vec3 drawn = sampler.NormalAt(spot);
      samples.normal =
          glm::mix(normal, mirrored ? Mirror::Direction(drawn) : drawn, trust);
    }
    sampler.Add(spot, tolerances_.hidden, wanted * trust * limit, texel);
    wanted *= 1 - trust * limit;
    samples.missing *= 1 - trust;
    if (++frames == kMostFrames || wanted < kSettled) break;
  }
  if (frames == 0) return samples;
  if (samples.missing < kSettled) samples.missing = 0;
  for (glm::vec4& value : texel) value *= (1 - samples.missing) / (1 - wanted);
  return samples;
}

ViewBlender::Samples ViewBlender::Average(glm::vec3 point, glm::vec3 normal,
                                          Texel texel) const {
  constexpr size_t kMostAveraged = 5;
  constexpr float kLeastFacing = 0.3F;
  const std::span<const Source> sources = SourcesFacing(normal);
  const Samples samples = Gather(point, normal, sources, texel);
  if (samples.missing > 0 || samples.painted) return samples;
  std::array<std::array<glm::vec4, 2>, kMostAveraged> seen{};
  size_t count = 0;
  for (const auto& [index, limit, mirrored] : sources) {
    const ViewSampler& sampler = samplers_[index];
    const auto [at, facing] =
        SeenBy(sampler, mirrored ? &mirror_ : nullptr, point, normal);
    if (facing < kLeastFacing || sampler.guessed()) continue;
    const ViewSampler::Spot spot = sampler.Find(at);
    if (std::abs(spot.behind) > tolerances_.seen) continue;
    sampler.Add(spot, tolerances_.seen, 1,
                Texel(seen[count]).first(texel.size()));
    if (++count == kMostAveraged) break;
  }
  if (count < 3) return samples;
  // Without the brightest and the darkest: a highlight, or a shadow's edge.
  for (size_t layer = 0; layer < texel.size(); ++layer) {
    glm::vec4 sum = seen[0][layer];
    glm::vec4 least = sum;
    glm::vec4 most = sum;
    for (size_t i = 1; i < count; ++i) {
      sum += seen[i][layer];
      least = glm::min(least, seen[i][layer]);
      most = glm::max(most, seen[i][layer]);
    }
    texel[layer] = (sum - least - most) / static_cast<float>(count - 2);
  }
  return samples;
}

void ViewBlender::Fill(const Samples& samples, glm::vec3 point, float shade,
                       Texel texel) const {
  if (samples.missing <= 0) return;
  const glm::vec4 sure = texel[0];
  float open = samples.missing;
  if (samples.nearly != nullptr) {
    const float share =
        open * kRelaxedShare *
        Ramp(samples.nearly_spot.behind, tolerances_.relaxed, 0);
    samples.nearly->Add(samples.nearly_spot, tolerances_.hidden, share, texel);
    open -= share;
  }
  fill_.Add(point, open, texel);
  texel[0] -= glm::vec4(glm::vec3(texel[0] - sure) * shade, 0);
  // The fill would tint other paint with the player's colour, so a mask
  // that is partly missing is made to choose.
  const float chosen = 255 * Ramp(texel[0].a, 112, 144);
  texel[0].a =
      glm::mix(texel[0].a, chosen, Ramp(samples.missing, kSettled, 0.5f));
}

ViewBlender::Shading ViewBlender::Shade(glm::vec3 point, glm::vec3 normal,
                                        std::span<const Source> sources,
                                        Texel texel) const {
  const Samples samples = Gather(point, normal, sources, texel);
  Fill(samples, point, shade_ * std::max(-normal.z, 0.0f), texel);
  const bool is_known = samples.nearly != nullptr;
  return {.unseen =
              !is_known || (samplers_.back().guessed() && samples.drawn < 0.5F),
          .drawn = is_known && samples.nearly_spot.behind < tolerances_.seen,
          .normal = samples.normal};
}

Paint ViewBlender::PaintAt(glm::vec3 point, glm::vec3 normal) const {
  glm::vec4 value(0);
  Shade(point, normal, SourcesFacing(normal), {&value, 1});
  return {ToPixel({glm::vec3(value), 255}), ToByte(value.a)};
}

Paint ViewBlender::AlbedoAt(bool averaged, glm::vec3 point,
                            glm::vec3 normal) const {
  std::array<glm::vec4, 2> values{};
  const bool glows = !layers_.extras.empty() && layers_.extras[0] == kGlowLayer;
  const Texel texel = Texel(values).first(glows ? 2 : 1);
  const Samples samples =
      averaged ? Average(point, normal, texel)
               : Gather(point, normal, SourcesFacing(normal), texel);
  Fill(samples, point, /*shade=*/0, texel);
  const auto& [color, glow] = values;
  return {ToPixel({glm::vec3(color), 255}), ToByte(color.a),
          ToPixel({glm::vec3(glow), 255}), samples.normal};
}

}  // namespace eyebake
