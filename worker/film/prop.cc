#include "worker/film/prop.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <functional>
#include <span>

namespace eyebake {
namespace {

// The coarse levels merge the vertices in each cell of a grid, which is this
// many cells across the model. Unlike edge collapses, that ignores the
// texture's seams, and spreads the vertices evenly enough to carry its colours.
constexpr float kGrids[] = {56, 28, 14, 7};

// The mean colour of the triangles around each vertex.
std::vector<Color> VertexColors(const Mesh& mesh, const PropTexture& texture) {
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

  std::vector<uint32_t> remap(count);
  const size_t used = meshopt_optimizeVertexFetchRemap(
      remap.data(), level.indices.data(), level.indices.size(), count);
  level.vertices.resize(used);
  level.colors.resize(used);
  meshopt_remapVertexBuffer(level.vertices.data(), mesh.vertices.data(), count,
                            sizeof(Mesh::Vertex), remap.data());
  meshopt_remapVertexBuffer(level.colors.data(), colors.data(), count,
                            sizeof(Color), remap.data());
  for (uint32_t& index : level.indices) index = remap[index];
  return level;
}

// A model of large flat faces, such as a building, has too few vertices to
// carry its colours.
bool CarriesColors(const Prop::Level& level) {
  constexpr float kMostCellsToAVertex = 3;
  float area = 0;
  for (size_t i = 0; i < level.indices.size(); i += 3) {
    const auto corner = [&](size_t k) {
      return level.vertices[level.indices[i + k]].position;
    };
    area +=
        glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) /
        2;
  }
  return area < kMostCellsToAVertex * level.coarseness * level.coarseness *
                    static_cast<float>(level.vertices.size());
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
      .texture = PropTexture(mesh.texture, mesh.team),
      .has_team_mask = std::ranges::any_of(mesh.team.pixels(), std::identity()),
      .faces_camera = faces_camera};
  for (const Mesh::Vertex& vertex : mesh.vertices) {
    prop.radius = std::max(prop.radius, glm::length(vertex.position));
  }
  const std::vector<Color> colors = VertexColors(mesh, prop.texture);
  for (const float grid : kGrids) {
    Prop::Level level = Coarsened(mesh, colors, grid);
    if (!level.indices.empty() && CarriesColors(level))
      prop.levels.push_back(std::move(level));
  }
  return prop;
}

}  // namespace eyebake
