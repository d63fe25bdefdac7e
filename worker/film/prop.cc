#include "worker/film/prop.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <functional>

#include "worker/film/noise.h"

namespace eyebake {
namespace {

// The coarse levels merge the vertices in each cell of a grid, which is this
// many cells across the model. Unlike edge collapses, that ignores the
// texture's seams, and spreads the vertices evenly enough to carry its colours.
constexpr float kGrids[] = {56, 28, 14, 7};

// The mean colour of the triangles around each vertex.
std::vector<Color> VertexColors(const Mesh& mesh, const Texture& texture) {
  std::vector<Color> colors(mesh.vertices.size());
  std::vector<float> counts(mesh.vertices.size());
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const std::span<const uint32_t> corners(&mesh.indices[i], 3);
    glm::vec2 uv(0);
    for (const uint32_t corner : corners) uv += mesh.vertices[corner].uv;
    const Color color = texture.At(uv / 3.0f);
    for (const uint32_t corner : corners) {
      colors[corner] += color;
      ++counts[corner];
    }
  }
  for (size_t i = 0; i < colors.size(); ++i) {
    colors[i] /= std::max(counts[i], 1.0f);
  }
  return colors;
}

Prop::Level Coarsened(const Mesh& mesh, std::span<const Color> colors,
                      float grid) {
  const float* positions = &mesh.vertices[0].position.x;
  const size_t count = mesh.vertices.size();
  Prop::Level level{
      .coarseness =
          meshopt_simplifyScale(positions, count, sizeof(Mesh::Vertex)) / grid,
      .indices = std::vector<uint32_t>(mesh.indices.size())};
  level.indices.resize(meshopt_simplifySloppy(
      level.indices.data(), mesh.indices.data(), mesh.indices.size(), positions,
      count, sizeof(Mesh::Vertex), /*target_index_count=*/0, 1 / grid,
      nullptr));

  constexpr uint32_t kUnused = ~0u;
  std::vector<uint32_t> renumbered(count, kUnused);
  for (uint32_t& index : level.indices) {
    if (renumbered[index] == kUnused) {
      renumbered[index] = static_cast<uint32_t>(level.vertices.size());
      level.vertices.push_back(mesh.vertices[index]);
      level.colors.push_back(colors[index]);
    }
    index = renumbered[index];
  }
  return level;
}

// Builds a small model of flat faces.
class Facets {
 public:
  // Counter-clockwise, seen from outside.
  void Add(glm::vec3 a, glm::vec3 b, glm::vec3 c, Color color) {
    const glm::vec3 normal = glm::normalize(glm::cross(b - a, c - a));
    for (const glm::vec3 corner : {a, b, c}) AddCorner(corner, normal, color);
  }

  void AddCorner(glm::vec3 position, glm::vec3 normal, Color color) {
    level_.indices.push_back(static_cast<uint32_t>(level_.vertices.size()));
    level_.vertices.push_back({position, normal});
    level_.colors.push_back(color);
    radius_ = std::max(radius_, glm::length(position));
  }

  // Joins two rings, which run counter-clockwise seen from above.
  void AddBand(std::span<const glm::vec3> lower,
               std::span<const glm::vec3> upper, Color color) {
    for (size_t i = 0; i < lower.size(); ++i) {
      const size_t next = (i + 1) % lower.size();
      if (lower[i] != lower[next]) Add(lower[i], lower[next], upper[i], color);
      if (upper[i] != upper[next])
        Add(lower[next], upper[next], upper[i], color);
    }
  }

  Prop Finish() && {
    return {.levels = {std::move(level_)},
            .has_team_mask = true,
            .radius = radius_};
  }

 private:
  Prop::Level level_;
  float radius_ = 0;
};

// Its first corner is ahead.
std::vector<glm::vec3> Ring(int corners, float radius, float z) {
  std::vector<glm::vec3> ring;
  for (int i = 0; i < corners; ++i) {
    const Degrees angle(360.0 * i / corners);
    ring.emplace_back(-radius * Sin(angle), radius * Cos(angle), z);
  }
  return ring;
}

}  // namespace

const Prop::Level& Prop::LevelFor(float tolerance) const {
  size_t level = 0;
  while (level + 1 < levels.size() &&
         levels[level + 1].coarseness <= tolerance) {
    ++level;
  }
  return levels[level];
}

Prop MakeProp(const Mesh& mesh, bool faces_camera) {
  Prop prop{
      .levels = {{.vertices = mesh.vertices, .indices = mesh.indices}},
      .texture = Texture(mesh.texture, mesh.team),
      .has_team_mask = std::ranges::any_of(mesh.team.pixels(), std::identity()),
      .faces_camera = faces_camera};
  for (const Mesh::Vertex& vertex : mesh.vertices) {
    prop.radius = std::max(prop.radius, glm::length(vertex.position));
  }
  const std::vector<Color> colors = VertexColors(mesh, prop.texture);
  for (const float grid : kGrids) {
    Prop::Level level = Coarsened(mesh, colors, grid);
    if (!level.indices.empty()) prop.levels.push_back(std::move(level));
  }
  return prop;
}

// A gem in the team's colour, whose nose shows its heading.
Prop MakeMarker() {
  constexpr int kCorners = 6;
  std::vector<glm::vec3> waist = Ring(kCorners, 0.62f, 1.1f);
  std::vector<glm::vec3> collar = Ring(kCorners, 0.55f, 1.3f);
  waist[0].y = collar[0].y = 1;
  Facets facets;
  facets.AddBand(Ring(kCorners, 0, 0), waist, Color{190, 190, 190, 255});
  facets.AddBand(waist, collar, Color{235, 235, 235, 0});
  facets.AddBand(collar, Ring(kCorners, 0, 2), Color{220, 220, 220, 255});
  return std::move(facets).Finish();
}

Prop MakeStone() {
  constexpr int kCorners = 7;
  constexpr Color kStone = {128, 118, 106, 0};
  Dice dice(1);
  std::vector<glm::vec3> foot = Ring(kCorners, 1, -0.2f);
  std::vector<glm::vec3> shoulder = Ring(kCorners, 0.72f, 0.5f);
  for (glm::vec3& corner : foot) corner += 0.18f * dice.InCube();
  for (glm::vec3& corner : shoulder) corner += 0.18f * dice.InCube();
  Facets facets;
  facets.AddBand(foot, shoulder, kStone);
  facets.AddBand(shoulder, Ring(kCorners, 0, 0.75f), kStone);
  return std::move(facets).Finish();
}

Prop MakeTuft() {
  constexpr Color kRoot = {80, 94, 44, 0};
  constexpr Color kTip = {156, 158, 82, 0};
  constexpr glm::vec3 kUp = {0, 0, 1};
  Dice dice(2);
  Facets facets;
  for (const glm::vec3 out : Ring(9, 1, 0)) {
    const glm::vec3 root = dice.Between(0.05f, 0.4f) * out;
    const glm::vec3 lean = root + dice.Between(0.1f, 0.6f) * out;
    const glm::vec3 tip = lean + dice.Between(0.6f, 1.3f) * kUp;
    // A blade is seen from both sides, and lit like the ground.
    for (const float half_width : {-0.08f, 0.08f}) {
      const glm::vec3 side = half_width * glm::cross(out, kUp);
      facets.AddCorner(root - side, kUp, kRoot);
      facets.AddCorner(root + side, kUp, kRoot);
      facets.AddCorner(tip, kUp, kTip);
    }
  }
  return std::move(facets).Finish();
}

}  // namespace eyebake
