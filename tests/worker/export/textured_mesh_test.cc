#include "worker/export/textured_mesh.h"

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include <bit>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <random>
#include <set>

#include "common/png.h"
#include "tests/worker/export/models.h"
#include "worker/export/unwrap.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

Volume Noise(int seed, int side) {
  std::mt19937 random(seed);
  std::vector<float> values(side * side * side);
  for (float& value : values) value = static_cast<float>(random() % 9) / 4 - 1;
  return Volume::FromColumns(1, glm::ivec3(0), glm::ivec3(side),
                             [&](int x, int y, std::span<float> column) {
                               std::copy_n(&values[(y * side + x) * side], side,
                                           column.begin());
                             });
}

double Enclosed(const Mesh& mesh) {
  double volume = 0;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto at = [&](int k) {
      return mesh.vertices[mesh.indices[i + k]].position;
    };
    volume += glm::dot(at(0), glm::cross(at(1), at(2))) / 6;
  }
  return volume;
}

glm::vec3 Bilinear(const Image<Rgba>& texture, glm::vec2 uv) {
  const glm::vec2 at = uv * glm::vec2(texture.width(), texture.height()) - 0.5F;
  glm::vec3 sum(0);
  for (int i = 0; i < 4; ++i) {
    const glm::ivec2 tap =
        glm::ivec2(glm::floor(at)) + glm::ivec2(i % 2, i / 2);
    if (!texture.Contains(tap.x, tap.y)) continue;
    const glm::vec2 weight = 1.0F - glm::abs(at - glm::vec2(tap));
    const Rgba texel = texture(tap.x, tap.y);
    sum += glm::vec3(texel.r, texel.g, texel.b) * weight.x * weight.y;
  }
  return sum;
}

// Every edge is used once each way.
bool IsClosed(const Triangles& surface) {
  std::set<std::pair<uint32_t, uint32_t>> edges;
  for (size_t i = 0; i < surface.indices.size(); ++i) {
    edges.emplace(surface.indices[i], surface.indices[i / 3 * 3 + (i + 1) % 3]);
  }
  return !edges.empty() && edges.size() == surface.indices.size() &&
         std::ranges::all_of(edges, [&](auto edge) {
           return edges.contains({edge.second, edge.first});
         });
}

TEST(Surface, IsClosedWhateverTheVoxels) {
  for (int seed = 0; seed < 10; ++seed) {
    const Surface surface = ExtractSurface(Noise(seed, 9));
    EXPECT_TRUE(IsClosed(TrianglesOf(surface, surface.quads)))
        << "seed " << seed;
  }
}

TEST(Surface, IsClosedWhereItsSlabsMeet) {
  EXPECT_TRUE(IsClosed(Simplify(BallVolume(70), 20000)));
}

TEST(BuildMesh, KeepsABallsSizeAndFacesOutward) {
  for (const float voxel : {0.5F, 1.0F, 2.0F}) {
    const Mesh mesh = BuildMesh(GreyModel(BallVolume(20, voxel)), 20000);
    EXPECT_NEAR(Enclosed(mesh) / (4 * std::numbers::pi / 3 * 8000), 1,
                0.04 * voxel);
    for (const Mesh::Vertex& vertex : mesh.vertices) {
      ASSERT_NEAR(glm::length(vertex.position), 20, 0.1);
      ASSERT_GT(glm::dot(vertex.normal, vertex.position / 20.0F), 0.95);
    }
  }
}

TEST(BuildMesh, SpendsFewTrianglesOnFlatFaces) {
  const Mesh mesh =
      BuildMesh(GreyModel(BoxVolume({0, 0, 0}, {50, 40, 30})), 20000);
  EXPECT_LT(mesh.indices.size() / 3, 200);
  EXPECT_NEAR(Enclosed(mesh), 60000, 1200);
}

TEST(BuildMesh, KeepsAOneVoxelRod) {
  const Mesh mesh =
      BuildMesh(GreyModel(BoxVolume({0, 0, 0}, {1, 1, 80})), 20000);
  // Its section is the diamond between the voxel's faces.
  EXPECT_GT(Enclosed(mesh), 0.8 * 80 / 2);
}

TEST(BuildMesh, MeetsAnyTriangleLimit) {
  for (const size_t limit : {2000, 300, 20}) {
    const Mesh mesh = BuildMesh(GreyModel(Noise(1, 16)), limit);
    EXPECT_LE(mesh.indices.size() / 3, limit);
    EXPECT_GT(mesh.indices.size(), 0);
  }
}

TEST(BuildMesh, GivesNothingForAnEmptyModel) {
  EXPECT_TRUE(BuildMesh(PaintedVolume(), 20000).indices.empty());
}

// The colour spells out the place, so a seam, an overlap or a bleed shows.
void ExpectTextureFollowsPaint(Volume volume) {
  constexpr float kLevelsPerPixel = 4;
  const auto color = [](glm::vec3 point) {
    return point * kLevelsPerPixel + 128.0F;
  };
  const PaintedVolume model{std::move(volume), [&](glm::vec3 point, glm::vec3) {
                              const glm::vec<3, uint8_t> c =
                                  glm::round(color(point));
                              return Paint{{c.r, c.g, c.b, 255}};
                            }};
  const Mesh mesh = BuildMesh(model, 20000);
  ASSERT_FALSE(mesh.indices.empty());
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    for (const glm::vec3 weights : {glm::vec3(1, 0, 0), glm::vec3(0, 0.5, 0.5),
                                    glm::vec3(0.3, 0.3, 0.4)}) {
      Mesh::Vertex mixed;
      for (int k = 0; k < 3; ++k) {
        mixed.position +=
            mesh.vertices[mesh.indices[i + k]].position * weights[k];
        mixed.uv += mesh.vertices[mesh.indices[i + k]].uv * weights[k];
      }
      ASSERT_LT(glm::distance(Bilinear(mesh.texture, mixed.uv),
                              color(mixed.position)),
                1.5 * kLevelsPerPixel);
    }
  }
}

TEST(BuildMesh, TexturesWithoutSeams) {
  ExpectTextureFollowsPaint(BallVolume(25));
  ExpectTextureFollowsPaint(Noise(2, 10));
}

TEST(BuildMesh, KeepsTheTurnsOfASpiralRampApart) {
  ExpectTextureFollowsPaint(
      Volume::FromDistance(1, glm::vec3(-24), glm::vec3(24), [](glm::vec3 p) {
        const double turns = p.z / 12 - Atan2(p.y, p.x).value() / 360;
        const auto off_ramp = static_cast<float>(turns - std::round(turns));
        return std::max({12 * std::abs(off_ramp) - 1.5F, std::abs(p.z) - 20,
                         std::abs(glm::length(glm::vec2(p)) - 16) - 6});
      }));
}

TEST(BuildMesh, HasATeamMaskOnlyIfThePaintDoes) {
  PaintedVolume model = GreyModel(BallVolume(8));
  const Mesh plain = BuildMesh(model, 20000);
  EXPECT_TRUE(plain.team.empty());
  for (const Rgba texel : plain.texture.pixels()) ASSERT_EQ(texel, kGrey);

  model.paint = [](glm::vec3, glm::vec3) { return Paint{kGrey, 200}; };
  const Mesh mesh = BuildMesh(model, 20000);
  const glm::ivec2 at =
      mesh.vertices[0].uv * glm::vec2(mesh.team.width(), mesh.team.height());
  EXPECT_EQ(mesh.team(at.x, at.y), 200);
}

TEST(BuildGameMesh, CoarserLevelsKeepTheShapeAndItsPaint) {
  const PaintedVolume model{
      BallVolume(30), [](glm::vec3 point, glm::vec3) {
        return Paint{ToPixel({point * 4.0F + 128.0F, 255})};
      }};
  const GameMesh mesh = BuildGameMesh(model, {});
  const Image<Rgba> texture = DecodePng(mesh.color).value();
  ASSERT_EQ(mesh.levels.size(), 3);
  for (size_t i = 1; i < mesh.levels.size(); ++i) {
    const GameMesh::Level& level = mesh.levels[i];
    EXPECT_LT(level.indices.size(), 0.4 * mesh.levels[i - 1].indices.size());
    double miss = 0;
    for (const GameMesh::Vertex& vertex : level.vertices) {
      ASSERT_NEAR(glm::length(vertex.position), 30, 0.1);
      miss += glm::distance((Bilinear(texture, vertex.uv) - 128.0F) / 4.0F,
                            vertex.position);
    }
    EXPECT_LT(miss / level.vertices.size(), 3) << i;
  }
}

// Decoded as glTF says, on a mesh that is far too coarse for its ripples.
TEST(BuildGameMesh, TheNormalMapHoldsWhatTheTrianglesLack) {
  const auto fine = [](glm::vec3 point) {
    return glm::normalize(glm::normalize(point) +
                          0.35F * glm::sin(point * 0.5F));
  };
  const PaintedVolume model{BallVolume(20), [&](glm::vec3 point, glm::vec3) {
                              return Paint{.color = kGrey,
                                           .normal = fine(point)};
                            }};
  const GameMesh mesh = BuildGameMesh(model, {});
  const Image<Rgba> map = DecodePng(mesh.normal).value();
  for (const GameMesh::Vertex& vertex : mesh.levels[0].vertices) {
    const glm::vec3 local = Bilinear(map, vertex.uv) / 127.5F - 1.0F;
    const glm::vec3 tangent = vertex.tangent;
    const glm::vec3 normal =
        tangent * local.x +
        glm::cross(vertex.normal, tangent) * vertex.tangent.w * local.y +
        vertex.normal * local.z;
    ASSERT_GT(glm::dot(glm::normalize(normal), fine(vertex.position)), 0.98);
  }
}

TEST(BuildMesh, TwoLevelsOfMipmapsMixNoCharts) {
  const PaintedVolume model{
      BoxVolume({0, 0, 0}, {21, 14, 9}), [](glm::vec3, glm::vec3 normal) {
        return Paint{ToPixel({glm::round(normal) * 100.0F + 128.0F, 255})};
      }};
  const Mesh mesh = BuildMesh(model, 20000);
  EXPECT_TRUE(std::has_single_bit<unsigned>(mesh.texture.width()));
  EXPECT_TRUE(std::has_single_bit<unsigned>(mesh.texture.height()));
  const Unwrapped layout = Unwrap(model.volume, 20000);
  for (const Rect& place : layout.places) {
    EXPECT_EQ((place.x | place.y | place.width | place.height) % 4, 0);
    const Image<Rgba> chart = mesh.texture.Crop(place);
    EXPECT_EQ(std::ranges::count(chart.pixels(), Rgba()), 0);
  }
}

TEST(BuildMesh, IsTheSameOnAnyNumberOfThreads) {
  const PaintedVolume model{
      Noise(3, 14), [](glm::vec3 point, glm::vec3) {
        return Paint{{static_cast<uint8_t>(point.x + 9), 0, 0, 255}};
      }};
  const auto build = [&] { return BuildMesh(model, 5000); };
  const Mesh alone = tbb::task_arena(1).execute(build);
  const Mesh shared = tbb::task_arena(4).execute(build);
  EXPECT_EQ(alone.indices, shared.indices);
  EXPECT_TRUE(alone.texture == shared.texture);
}

}  // namespace
}  // namespace eyebake
