#include "worker/export/delight.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/model/surface.h"
#include "worker/shading/occlusion.h"
#include "worker/shading/projection.h"
#include "worker/shading/view_blender.h"

namespace eyebake {
namespace {

constexpr size_t kMostViews = 32;
// The level of a glowing pixel's brightest channel.
constexpr float kLeastGlow = 200;

bool IsGlowLayer(std::string_view layer) {
  return layer == kGlowLayer || layer == "glow";
}

float Brightest(glm::vec3 color) {
  return std::max({color.r, color.g, color.b});
}

// What the lamp does at a pixel.
struct Lit {
  glm::vec3 light{1};
  glm::vec3 normal{0};
};

Image<Lit> LightOf(const ProjectedTexture& texture, const Volume& volume,
                   const Surface& surface, const AmbientOcclusion& occlusion,
                   const Lamp& lamp) {
  const Frame& frame = texture.frame;
  const ShadowMap shadows(surface, lamp, texture.camera.heading);
  Image<Lit> lit(frame.color.width(), frame.color.height());
  ForEachPixel(lit, [&](int x, int y) {
    if (frame.depth(x, y) == 0) return;
    const glm::vec3 point = PointAt(texture, x, y);
    const glm::vec3 normal = frame.normal.empty()
                                 ? volume.Normal(point)
                                 : DirectionOrUp(texture.camera.UnitDirection(
                                       FrameNormal(frame.normal(x, y))));
    Incidence incidence = shadows.At(point, normal);
    incidence.occluded = occlusion.At(point, normal);
    lit(x, y) = {lamp.LightOn(incidence), normal};
  });
  return lit;
}

// The same for a side that is copied from the one picture that `art` took, and
// so has the light of the wall that is opposite.
Image<Lit> LightOfCopy(const ProjectedTexture& texture, const Camera& art,
                       const Volume& volume, const Lamp& lamp) {
  const glm::vec3 ray = lamp.CameraAt(art.heading).Ray();
  Image<Lit> lit(texture.frame.color.width(), texture.frame.color.height());
  ForEachPixel(lit, [&](int x, int y) {
    if (texture.frame.depth(x, y) == 0) return;
    glm::vec3 normal = volume.Normal(PointAt(texture, x, y));
    if (glm::dot(glm::vec2(normal), glm::vec2(art.Ray())) > 0)
      normal *= glm::vec3(-1, -1, 1);
    lit(x, y) = {
        lamp.LightOn({normal.z, std::max(-glm::dot(normal, ray), 0.0F)}),
        normal};
  });
  return lit;
}

// Whether a point is bright in every frame, though some have it in the shade.
bool Glows(glm::vec3 point, glm::vec3 normal,
           std::span<const ProjectedTexture> textures,
           std::span<const Image<Lit>> lights) {
  // White paint would be this much darker in its worst light.
  constexpr float kLeastExcess = 1.2F;
  constexpr int kFewestInShade = 2;
  int in_shade = 0;
  for (size_t i = 0; i < textures.size(); ++i) {
    const auto at = PixelShowing(textures[i], point, normal);
    if (!at || textures[i].guessed) continue;
    const float level =
        Brightest(Channels(textures[i].frame.color(at->x, at->y)));
    if (level < kLeastGlow) return false;
    in_shade +=
        level > 255 * kLeastExcess * Brightest(lights[i](at->x, at->y).light);
  }
  return in_shade >= kFewestInShade;
}

// Opaque where a pixel's whole colour is its own light.
Image<Rgba> FindGlow(const ProjectedTexture& texture, const Image<Lit>& light,
                     std::span<const ProjectedTexture> textures,
                     std::span<const Image<Lit>> lights) {
  const Frame& frame = texture.frame;
  Image<Rgba> glow(frame.color.width(), frame.color.height());
  std::vector<glm::ivec2> found;
  ForEachPixel(glow, [&](int x, int y) {
    if (frame.depth(x, y) != 0 &&
        Brightest(Channels(frame.color(x, y))) >= kLeastGlow &&
        Glows(PointAt(texture, x, y), light(x, y).normal, textures, lights)) {
      glow(x, y) = frame.color(x, y);
      found.emplace_back(x, y);
    }
  });
  // A lamp's top is never in the shade, and is told by its colour alone. Pixels
  // pass on that of the first, so that no gradient leads away from it.
  constexpr float kSameColor = 4;
  for (size_t i = 0; i < found.size(); ++i) {
    const Rgba color = glow(found[i].x, found[i].y);
    ForEachAround(glow, found[i].x, found[i].y, 1, [&](int x, int y) {
      if (glow(x, y).a != 0 || glm::distance(Channels(frame.color(x, y)),
                                             Channels(color)) > kSameColor)
        return;
      glow(x, y) = color;
      found.emplace_back(x, y);
    });
  }
  return glow;
}

// Of the art's own layer. Black gives no light.
Image<Rgba> Premultiplied(const Image<Rgba>& layer) {
  return MapPixels(layer, [](Rgba pixel) {
    return ToPixel({glm::vec3(Channels(pixel)) * (pixel.a / 255.0F), 0});
  });
}

void Divide(const Image<Lit>& light, const Image<Rgba>& glow,
            Image<Rgba>& color) {
  // Dividing by less would raise more noise than paint.
  constexpr float kLeastLight = 0.25F;
  ForEachPixel(color, [&](int x, int y) {
    if (color(x, y).a == 0 || glow(x, y).a != 0) return;
    const glm::vec4 shown = Channels(color(x, y));
    glm::vec3 own = glm::vec3(shown) / glm::max(light(x, y).light, kLeastLight);
    // A channel that is clipped may have been anything up to white.
    for (int i = 0; i < 3; ++i) {
      if (shown[i] == 255) own[i] = std::max(own[i], (own[i] + 255) / 2);
    }
    color(x, y) =
        ToPixel({own * (255 / std::max(Brightest(own), 255.0F)), shown.a});
  });
}

// Without the light, neighbouring frames differ in little.
void ThinOut(std::vector<ProjectedTexture>& textures) {
  const size_t stride = StrideFor(textures.size(), kMostViews);
  size_t index = 0;
  std::erase_if(textures, [&](const ProjectedTexture& texture) {
    return !texture.painted && !texture.guessed && index++ % stride != 0;
  });
}

}  // namespace

bool IsLightLayer(std::string_view layer) {
  return layer == "normal" || IsGlowLayer(layer);
}

Model Delighted(Model model, const Lamp& lamp) {
  const StageTimer timer("delight");
  std::vector<ProjectedTexture>& textures = model.textures;
  ThinOut(textures);
  const Surface surface =
      lamp.shadow > 0 ? ExtractSurface(model.volume) : Surface();
  const AmbientOcclusion occlusion(model.volume);
  const bool is_of_one_picture =
      std::ranges::count_if(textures, [](const ProjectedTexture& one) {
        return !one.guessed && !one.painted;
      }) == 1;
  std::vector<Image<Lit>> lights(textures.size());
  tbb::parallel_for(size_t{0}, textures.size(), [&](size_t i) {
    lights[i] =
        textures[i].guessed && is_of_one_picture
            ? LightOfCopy(textures[i], textures[0].camera, model.volume, lamp)
            : LightOf(textures[i], model.volume, surface, occlusion, lamp);
  });
  std::vector<Image<Rgba>> glows(textures.size());
  tbb::parallel_for(size_t{0}, textures.size(), [&](size_t i) {
    const std::vector<NamedLayer>& extras = textures[i].frame.extras;
    const auto own = std::ranges::find_if(extras, [](const NamedLayer& layer) {
      return IsGlowLayer(layer.name) && !layer.pixels.empty();
    });
    glows[i] = own != extras.end()
                   ? Premultiplied(own->pixels)
                   : FindGlow(textures[i], lights[i], textures, lights);
  });
  for (size_t i = 0; i < textures.size(); ++i) {
    Frame& frame = textures[i].frame;
    Divide(lights[i], glows[i], frame.color);
    frame.extras.clear();
    if (std::ranges::count(glows[i].pixels(), Rgba()) <
        std::ssize(glows[i].pixels()))
      frame.extras.push_back({kGlowLayer, std::move(glows[i])});
  }
  return model;
}

}  // namespace eyebake
