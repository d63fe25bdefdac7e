// The example units' own colours, which the ray caster knows, against those
// that a bake gives.

#include "worker/export/delight.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <functional>
#include <optional>
#include <string>

#include "common/png.h"
#include "tests/support/art/ray_caster.h"
#include "tests/support/art/units.h"
#include "worker/cameras/calibrate.h"
#include "worker/export/textured_mesh.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/reconstruct.h"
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
  return BuildGameMesh(
      {model.volume, std::bind_front(&ViewBlender::PaintAt, &blender)},
      {.material = material});
}

// Calls `visit(truth, uv, area)` all over the mesh, where it is within a pixel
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
      if (truth)
        visit(*truth, a.uv + (b.uv - a.uv) * at.x + (c.uv - a.uv) * at.y,
              area / samples);
    }
  }
}

glm::vec3 TexelAt(const Image<Rgba>& texture, glm::vec2 uv) {
  const glm::ivec2 at = uv * glm::vec2(texture.width(), texture.height());
  return Channels(texture(at.x, at.y));
}

// The mean over the surface and the channels, in levels.
double ErrorOf(const GameMesh& mesh, const art::Figure& figure) {
  const Image<Rgba> texture = DecodePng(mesh.color).value();
  glm::dvec2 sum(0);
  ForEachSample(
      mesh, figure, [&](const art::Material& truth, glm::vec2 uv, float area) {
        const glm::vec3 error = glm::abs(TexelAt(texture, uv) -
                                         glm::min(truth.color, 1.0F) * 255.0F);
        sum += glm::dvec2((error.r + error.g + error.b) / 3 * area, area);
      });
  return sum.x / sum.y;
}

art::Figure TurnedDepot() {
  art::Figure depot = art::Depot();
  for (art::Solid& part : depot) part = part.Turned(art::kZ, Degrees(45));
  return depot;
}

TEST(Delighted, TheExamplesHaveUnderHalfTheErrorOfTheirBakedLight) {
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
    const double lit = ErrorOf(MeshOf(model, Lighting::kLit), example.figure);
    const double unlit =
        ErrorOf(MeshOf(model, Lighting::kUnlit), example.figure);
    std::printf("%s: %.1f levels lit, %.1f unlit\n", example.name.c_str(), lit,
                unlit);
    EXPECT_LT(lit, unlit) << example.name;
    lit_sum += lit;
    unlit_sum += unlit;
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
  ForEachSample(mesh, figure,
                [&](const art::Material& truth, glm::vec2 uv, float area) {
                  (truth.unlit ? lamp : paint) +=
                      glm::dvec2(TexelAt(glow, uv).r * area, area);
                });
  EXPECT_GT(lamp.x / lamp.y, 150);
  EXPECT_LT(paint.x / paint.y, 3);
}

}  // namespace
}  // namespace eyebake
