// The example units' own colours, which the ray caster knows, against those
// that a bake gives.

#include "worker/export/delight.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <optional>
#include <string>

#include "common/png.h"
#include "tests/support/art/ray_caster.h"
#include "tests/support/art/units.h"
#include "worker/cameras/calibrate.h"
#include "worker/export/textured_mesh.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/reconstruct.h"
#include "worker/shading/projection.h"
#include "worker/shading/view_blender.h"
#include "worker/survey/fit_lamp.h"

namespace eyebake {
namespace {

constexpr Degrees kTilt(40);

struct Example {
  std::string name;
  art::Figure figure;
  int directions = 17;
  UnitKind kind = UnitKind::kGround;
  bool has_normals = false;
};

Model ModelOf(const Example& example, const art::Figure& figure) {
  const bool mirror = example.directions == 17;
  PoseArt art =
      example.directions == 1
          ? PoseArt{{art::Draw(figure, Degrees(180), kTilt)}}
          : art::DrawTurntable(figure, kTilt, example.directions, mirror);
  for (Frame& frame : art.frames) {
    if (!example.has_normals) frame.normal = {};
    if (example.kind == UnitKind::kBuilding) frame.depth = {};
  }
  const CameraHints hints{kTilt, 0, DepthCode(), true, example.kind, mirror};
  const Calibration calibration = Calibrate({&art, 1}, hints).values;
  return Reconstruct(art, {{example.kind, mirror}, calibration})
      .value()
      .pose.models.at(0);
}

GameMesh MeshOf(const Model& model, Lighting material) {
  const ViewBlender blender(
      material == Lighting::kLit ? Delighted(model, FitLamp(model)) : model);
  const auto paint = [&](glm::vec3 point, glm::vec3 normal) {
    return material == Lighting::kLit
               ? blender.AlbedoAt(/*averaged=*/!model.heading, point, normal)
               : blender.PaintAt(point, normal);
  };
  return BuildGameMesh({model.volume, paint}, {.material = material});
}

struct Sample {
  art::Material truth;
  glm::vec3 point;
  glm::vec3 normal;
  glm::vec2 uv;
  float area;
};

// Calls `visit` with samples from all over the mesh, where it is within a pixel
// of the figure's surface.
void ForEachSample(const GameMesh& mesh, const art::Figure& figure,
                   auto visit) {
  const auto& [vertices, indices, team] = mesh.levels.at(0);
  for (size_t i = 0; i < indices.size(); i += 3) {
    const Mesh::Vertex& a = vertices[indices[i]];
    const Mesh::Vertex& b = vertices[indices[i + 1]];
    const Mesh::Vertex& c = vertices[indices[i + 2]];
    const glm::vec3 cross =
        glm::cross(b.position - a.position, c.position - a.position);
    const float area = glm::length(cross) / 2;
    const int samples = 1 + static_cast<int>(area / 4);
    for (int k = 0; k < samples && area > 0; ++k) {
      glm::vec2 at = glm::fract(
          glm::vec2(0.7549F, 0.5698F) * static_cast<float>(k) + 0.33F);
      if (at.x + at.y > 1) at = 1.0F - at;
      const glm::vec3 inward = -cross / (2 * area);
      const glm::vec3 start = a.position + (b.position - a.position) * at.x +
                              (c.position - a.position) * at.y - inward;
      std::optional<art::Material> truth;
      float nearest = 2;
      for (const art::Solid& solid : figure) {
        const auto hit = solid.Intersect(start, inward);
        if (!hit || hit->distance < 0 || hit->distance > nearest) continue;
        nearest = hit->distance;
        truth = solid.MaterialAt(start + inward * nearest, hit->normal);
      }
      if (!truth) continue;
      visit(Sample{*truth, start + inward, -inward,
                   a.uv + (b.uv - a.uv) * at.x + (c.uv - a.uv) * at.y,
                   area / samples});
    }
  }
}

glm::vec3 TexelAt(const Image<Rgba>& texture, glm::vec2 uv) {
  const glm::ivec2 at = uv * glm::vec2(texture.width(), texture.height());
  return Channels(texture(at.x, at.y));
}

// Means over the channels, in levels.
struct Error {
  double everywhere = 0;
  // Over the surface that a frame of the art shows.
  double shown = 0;
};

Error ErrorOf(const Model& model, Lighting material,
              const art::Figure& figure) {
  const GameMesh mesh = MeshOf(model, material);
  const Image<Rgba> texture = DecodePng(mesh.color).value();
  glm::dvec2 everywhere(0);
  glm::dvec2 shown(0);
  ForEachSample(mesh, figure, [&](const Sample& sample) {
    const glm::vec3 error =
        glm::abs(TexelAt(texture, sample.uv) -
                 glm::min(sample.truth.color, 1.0F) * 255.0F);
    const glm::dvec2 share =
        glm::vec2((error.r + error.g + error.b) / 3, 1) * sample.area;
    everywhere += share;
    if (std::ranges::any_of(model.textures, [&](const ProjectedTexture& view) {
          return !view.guessed &&
                 PixelShowing(view, sample.point, sample.normal);
        })) {
      shown += share;
    }
  });
  return {everywhere.x / everywhere.y, shown.x / shown.y};
}

art::Figure TurnedDepot() {
  art::Figure depot = art::Depot();
  for (art::Solid& part : depot) part = part.Turned(art::kZ, Degrees(45));
  return depot;
}

TEST(Delighted, HalvesTheErrorOfWhatTheExamplesArtShows) {
  const Example examples[] = {
      {"walker", art::Walker(0), 16},
      {"tank", art::Tank(), 17, UnitKind::kGround, true},
      {"turret", art::TankTurret(), 17, UnitKind::kTurret},
      {"flyer", art::Flyer(), 17, UnitKind::kFlyer},
      {"creature", art::Creature(0), 1, UnitKind::kGround, true},
      {"depot", TurnedDepot(), 1, UnitKind::kBuilding}};
  double lit_sum = 0;
  double unlit_sum = 0;
  for (const Example& example : examples) {
    const Model model = ModelOf(example, example.figure);
    const Error lit = ErrorOf(model, Lighting::kLit, example.figure);
    const Error unlit = ErrorOf(model, Lighting::kUnlit, example.figure);
    std::printf(
        "%s: %.1f levels lit and %.1f unlit; where shown, %.1f and %.1f\n",
        example.name.c_str(), lit.everywhere, unlit.everywhere, lit.shown,
        unlit.shown);
    EXPECT_LT(lit.everywhere, unlit.everywhere) << example.name;
    // The building's shape is a guess, so its paint is not where the truth has
    // it.
    if (example.kind == UnitKind::kBuilding) continue;
    lit_sum += lit.shown;
    unlit_sum += unlit.shown;
  }
  EXPECT_LE(lit_sum, unlit_sum / 2);
}

TEST(FitLamp, FindsTheRayCastersSun) {
  const Lamp lamp = FitLamp(ModelOf({.directions = 16}, art::Walker(0.3)));
  EXPECT_LE(Apart(lamp.azimuth, Degrees(-46)), 8);
  EXPECT_NEAR(lamp.elevation.value(), 48, 8);
  EXPECT_GT(lamp.shadow, 0.5);
}

TEST(FitLamp, FlatArtHasEvenLightAndNoGlow) {
  art::Figure figure;
  for (const art::Solid& solid : art::Tank()) {
    figure.push_back(solid.Painted(art::Material{
        .color = {figure.size() % 2, 0.6F, 0.9F}, .unlit = true}));
  }
  const Model model = ModelOf({}, figure);
  EXPECT_LT(glm::distance(FitLamp(model).LightOn({-1, 0, 1, 1}), glm::vec3(1)),
            0.05);
  EXPECT_TRUE(MeshOf(model, Lighting::kLit).glow.empty());
}

TEST(Delighted, ALampGlowsAndWhitePaintDoesNot) {
  using art::Solid;
  const art::Figure figure = {
      Solid::Box({30, 44, 24})
          .Painted(art::Material{.color = {0.5F, 0.4F, 0.3F}}),
      Solid::Ball(7)
          .Painted(art::Material{.color = {1, 0.9F, 0.4F}, .unlit = true})
          .At({0, 22, 0}),
      Solid::Ball(9)
          .Painted(art::Material{.color = glm::vec3(0.97F)})
          .At({0, -22, 0})};
  const GameMesh mesh =
      MeshOf(ModelOf({.directions = 16}, figure), Lighting::kLit);
  const Image<Rgba> glow = DecodePng(mesh.glow).value();
  glm::dvec2 lamp(0);
  glm::dvec2 paint(0);
  ForEachSample(mesh, figure, [&](const Sample& sample) {
    (sample.truth.unlit ? lamp : paint) +=
        glm::dvec2(TexelAt(glow, sample.uv).r * sample.area, sample.area);
  });
  EXPECT_GT(lamp.x / lamp.y, 150);
  EXPECT_LT(paint.x / paint.y, 3);
}

}  // namespace
}  // namespace eyebake
