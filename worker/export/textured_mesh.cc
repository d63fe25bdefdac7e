#include "worker/export/textured_mesh.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/png.h"
#include "common/stopwatch.h"
#include "worker/export/unwrap.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Triangles by the surface's points, and the chart of each.
struct Faces {
  std::vector<uint32_t> indices;
  std::vector<uint32_t> charts;
};

Faces FinestFaces(const Unwrapped& layout) {
  Faces faces{layout.surface.indices,
              std::vector<uint32_t>(layout.surface.count())};
  for (size_t chart = 0; chart < layout.charts.size(); ++chart) {
    for (const uint32_t triangle : layout.charts[chart].triangles)
      faces.charts[triangle] = chart;
  }
  return faces;
}

// A coarse triangle may span several charts. Of those at its corners, it takes
// the one that shows it largest.
Faces CoarseFaces(const Unwrapped& layout, const Faces& finest,
                  std::vector<uint32_t> indices) {
  const Triangles& fine = layout.surface;
  std::vector<std::vector<uint32_t>> triangles_at(fine.points.size());
  for (size_t i = 0; i < fine.indices.size(); ++i)
    triangles_at[fine.indices[i]].push_back(i / 3);
  const Triangles coarse{fine.points, std::move(indices)};
  Faces faces{coarse.indices};
  for (size_t triangle = 0; triangle < coarse.count(); ++triangle) {
    const auto [a, b, c] = coarse.Corners(triangle);
    std::pair<float, uint32_t> best(-1, 0);
    for (size_t i = 3 * triangle; i < 3 * triangle + 3; ++i) {
      for (const uint32_t near : triangles_at[coarse.indices[i]]) {
        const uint32_t chart = finest.charts[near];
        const glm::vec2 corner = layout.Uv(chart, a);
        // The area that it has in the texture, which is less where it leaves
        // the chart or is seen aslant.
        const glm::vec2 u = layout.Uv(chart, b) - corner;
        const glm::vec2 v = layout.Uv(chart, c) - corner;
        best = std::max(best, {u.y * v.x - u.x * v.y, chart});
      }
    }
    faces.charts.push_back(best.second);
  }
  return faces;
}

// As GameMesh::Vertex has it.
glm::vec4 TangentOf(const Chart& chart, glm::vec3 normal) {
  // Along the surface, the texture's row is the line on which `down` is level.
  const glm::vec3 along = glm::cross(normal, chart.down);
  const float length = glm::length(along);
  return {length > 1e-4F ? along / length : glm::normalize(chart.right), 1};
}

GameMesh::Level MakeLevel(const Unwrapped& layout, const Faces& faces) {
  GameMesh::Level level;
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t> known;
  for (size_t i = 0; i < faces.indices.size(); ++i) {
    const uint32_t chart = faces.charts[i / 3];
    const uint32_t point = faces.indices[i];
    const auto [vertex, fresh] =
        known.try_emplace({chart, point}, level.vertices.size());
    level.indices.push_back(vertex->second);
    if (!fresh) continue;
    level.vertices.push_back(
        {layout.VertexOf(chart, point),
         TangentOf(layout.charts[chart], layout.normals[point])});
  }
  meshopt_optimizeVertexCache(level.indices.data(), level.indices.data(),
                              level.indices.size(), level.vertices.size());
  return level;
}

std::vector<GameMesh::Level> MakeLevels(const Unwrapped& layout) {
  // Each has at best a quarter of the last one's triangles, and strays by at
  // most this share of the unit's size.
  constexpr float kErrors[] = {0.015F, 0.045F};
  const Faces finest = FinestFaces(layout);
  std::vector<GameMesh::Level> levels = {MakeLevel(layout, finest)};
  std::vector<uint32_t> indices = finest.indices;
  for (const float error : kErrors) {
    std::vector<uint32_t> fewer =
        Coarsen(layout.surface.points, indices, error);
    if (!fewer.empty()) indices = std::move(fewer);
    levels.push_back(MakeLevel(layout, CoarseFaces(layout, finest, indices)));
  }
  return levels;
}

// The normal that an engine interpolates at a texel.
glm::vec3 SmoothNormal(const Unwrapped& layout, const Chart::Texel& texel) {
  const std::array corners = layout.surface.Corners(texel.triangle);
  glm::vec3 sum(0);
  for (size_t i = 0; i < 3; ++i) {
    const float weight =
        glm::length(glm::cross(corners[(i + 1) % 3] - texel.point,
                               corners[(i + 2) % 3] - texel.point));
    sum +=
        layout.normals[layout.surface.indices[3 * size_t{texel.triangle} + i]] *
        weight;
  }
  return DirectionOrUp(sum);
}

Rgba NormalTexel(const Chart& chart, glm::vec3 smooth, glm::vec3 fine) {
  // Further from the mesh's normal, the fine one is of another sheet.
  constexpr float kLeastUpright = 0.3F;
  const glm::vec3 tangent = TangentOf(chart, smooth);
  const glm::vec3 local(glm::dot(fine, tangent),
                        glm::dot(fine, glm::cross(smooth, tangent)),
                        std::max(glm::dot(fine, smooth), kLeastUpright));
  return ToPixel({(glm::normalize(local) + 1.0F) * 127.5F, 255});
}

enum Layer { kColor, kNormal, kGlow, kLayers };

// The colour has the team mask as its alpha.
std::vector<Image<Rgba>> PaintTextures(const PaintedVolume& model,
                                       const Unwrapped& layout, bool lit) {
  return BakeTextures(
      layout, lit ? kLayers : 1,
      [&](const Chart& chart, const Chart::Texel& texel,
          std::span<Rgba> values) {
        const glm::vec3 normal =
            lit ? model.volume.Normal(texel.point)
                : DirectionOrUp(layout.surface.AreaNormal(texel.triangle));
        const Paint paint = model.paint(texel.point, normal);
        values[kColor] = paint.color;
        values[kColor].a = paint.team;
        if (!lit) return;
        values[kNormal] =
            NormalTexel(chart, SmoothNormal(layout, texel),
                        paint.normal == glm::vec3(0) ? normal : paint.normal);
        values[kGlow] = {paint.glow.r, paint.glow.g, paint.glow.b, 255};
      });
}

Image<Rgba> Opaque(const Image<Rgba>& image) {
  return MapPixels(image, [](Rgba pixel) {
    return Rgba{pixel.r, pixel.g, pixel.b, 255};
  });
}

// Empty if the mask is.
Image<uint8_t> TeamMask(const Image<Rgba>& color) {
  if (std::ranges::none_of(color.pixels(), &Rgba::a)) return {};
  return MapPixels(color, [](Rgba pixel) { return pixel.a; });
}

std::vector<uint32_t> TeamTriangles(const GameMesh::Level& level,
                                    const Image<uint8_t>& mask) {
  constexpr int kLeastShown = 8;
  const glm::vec2 size(mask.width(), mask.height());
  std::vector<uint32_t> indices;
  for (size_t i = 0; i < level.indices.size(); i += 3) {
    const std::span corners = std::span(level.indices).subspan(i, 3);
    glm::ivec2 low = size;
    glm::ivec2 high(0);
    for (const uint32_t index : corners) {
      const glm::ivec2 at = level.vertices[index].uv * size;
      low = glm::min(low, at);
      high = glm::max(high, at);
    }
    bool has_team = false;
    for (int y = low.y; y <= high.y && !has_team; ++y)
      has_team = std::ranges::max(mask.row(y).subspan(
                     low.x, high.x - low.x + 1)) >= kLeastShown;
    if (has_team) indices.insert(indices.end(), corners.begin(), corners.end());
  }
  return indices;
}

// What the mask hides is cleared where it is far from the rest, which packs
// well.
Image<Rgba> TeamColorTexture(const Unwrapped& layout,
                             const Image<Rgba>& color) {
  Image<Rgba> texture(color.width(), color.height(), {128, 128, 128, 0});
  for (const Rect& place : layout.places) {
    const Image<Rgba> chart = color.Crop(place);
    if (std::ranges::any_of(chart.pixels(), &Rgba::a))
      texture.Paste(chart, place.x, place.y);
  }
  return texture;
}

bool AnyGlow(const Image<Rgba>& glow) {
  constexpr int kLeastShown = 8;
  return std::ranges::any_of(glow.pixels(), [](Rgba pixel) {
    return std::max({pixel.r, pixel.g, pixel.b}) >= kLeastShown;
  });
}

}  // namespace

Mesh BuildMesh(const PaintedVolume& model, int max_triangles) {
  const Unwrapped layout = Unwrap(model.volume, max_triangles);
  if (layout.charts.empty()) return {};
  const Image<Rgba> color =
      std::move(PaintTextures(model, layout, /*lit=*/false)[kColor]);
  GameMesh::Level level = MakeLevel(layout, FinestFaces(layout));
  return {{level.vertices.begin(), level.vertices.end()},
          std::move(level.indices),
          Opaque(color),
          TeamMask(color)};
}

GameMesh BuildGameMesh(const PaintedVolume& model,
                       const MeshSettings& settings) {
  const Unwrapped layout = Unwrap(model.volume, settings.max_triangles);
  if (layout.charts.empty()) return {};
  GameMesh mesh{MakeLevels(layout), settings.material == Lighting::kLit};
  std::vector<Image<Rgba>> textures = PaintTextures(model, layout, mesh.lit);
  const StageTimer timer("glb");
  if (mesh.lit) mesh.normal = EncodePng(textures[kNormal]);
  if (mesh.lit && AnyGlow(textures[kGlow]))
    mesh.glow = EncodePng(textures[kGlow]);
  textures.resize(1);
  mesh.color = EncodePng(Opaque(textures[kColor]));
  const Image<uint8_t> mask = TeamMask(textures[kColor]);
  if (mask.empty()) return mesh;
  mesh.team = EncodePng(mask);
  mesh.team_color = EncodePng(TeamColorTexture(layout, textures[kColor]));
  for (GameMesh::Level& level : mesh.levels)
    level.team_indices = TeamTriangles(level, mask);
  return mesh;
}

}  // namespace eyebake
