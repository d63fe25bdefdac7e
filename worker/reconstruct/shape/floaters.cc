#include "worker/reconstruct/shape/floaters.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "worker/reconstruct/shape/components.h"

namespace eyebake {
namespace {

// A piece is needed if this share of its picture is its alone, in more than
// one view of so many. In fewer, it is a sliver of the outline that the main
// piece only just misses.
constexpr float kLeastOwn = 0.15F;
constexpr size_t kViewsPerWitness = 8;

// What is left of a dexel, in voxels.
struct Post {
  glm::ivec2 column;
  Volume::Span span;
  int dexel = 0;
};

using Piece = std::vector<Post>;

float Size(const Piece& piece) {
  float size = 0;
  for (const Post& post : piece) size += post.span.top - post.span.bottom;
  return size;
}

// The largest first.
std::vector<Piece> FindPieces(const Dexels& dexels,
                              std::span<const float> floors) {
  std::vector<std::pair<int, int>> links;
  dexels.ForEach([&](glm::ivec2 column, int dexel) {
    for (const int other : dexels.At(column.x + 1, column.y)) {
      links.emplace_back(dexel, other);
    }
    for (const int other : dexels.At(column.x, column.y + 1)) {
      links.emplace_back(dexel, other);
    }
  });
  const std::vector<int> group =
      FindComponents(floors.size(), links, [&](int a, int b) {
        return std::max(floors[a], floors[b]) <
               std::min(dexels[a].top, dexels[b].top);
      });
  std::vector<Piece> pieces(std::ranges::max(group) + 1);
  dexels.ForEach([&](glm::ivec2 column, int dexel) {
    if (floors[dexel] >= dexels[dexel].top) return;
    pieces[group[dexel]].push_back(
        {column, {floors[dexel], dexels[dexel].top}, dexel});
  });
  std::erase_if(pieces, [](const Piece& piece) { return piece.empty(); });
  std::ranges::stable_sort(pieces, std::greater(), Size);
  return pieces;
}

// Visits the pixels under each post, some more than once.
template <typename Visitor>
void Project(const Piece& piece, const ViewField& field, float voxel,
             Visitor visit) {
  const int reach = static_cast<int>(voxel / 2);
  for (const Post& post : piece) {
    const auto pixel = [&](float z) {
      const glm::vec3 point(glm::vec2(post.column) + 0.5F, z);
      return glm::ivec2(glm::floor(
          glm::vec2(field.camera.FrameFromUnit(point * voxel)) + field.pivot));
    };
    const glm::ivec2 top = pixel(post.span.top);
    const int bottom = pixel(post.span.bottom).y;
    for (int y = top.y - reach; y <= bottom + reach; ++y) {
      for (int x = top.x - reach; x <= top.x + reach; ++x) {
        if (field.outline.Contains(x, y)) visit(x, y);
      }
    }
  }
}

}  // namespace

void DropFloaters(const Dexels& dexels, std::span<const ViewField> fields,
                  float voxel, std::span<float> floors) {
  if (floors.empty()) return;
  const std::vector<Piece> pieces = FindPieces(dexels, floors);
  if (pieces.size() < 2) return;
  std::vector<Image<uint8_t>> filled;
  for (const ViewField& field : fields) {
    filled.emplace_back(field.outline.width(), field.outline.height());
  }
  const auto is_needed = [&](const Piece& piece) {
    size_t witnesses = 0;
    for (size_t i = 0; i < fields.size(); ++i) {
      float balance = 0;
      Project(piece, fields[i], voxel, [&](int x, int y) {
        const bool own = filled[i](x, y) == 0 && fields[i].outline(x, y) < 0;
        balance += static_cast<float>(own) - kLeastOwn;
      });
      witnesses += balance > 0 ? 1 : 0;
    }
    return witnesses > fields.size() / kViewsPerWitness;
  };
  for (const Piece& piece : pieces) {
    if (&piece != &pieces.front() && !is_needed(piece)) {
      for (const Post& post : piece) floors[post.dexel] = post.span.top;
      continue;
    }
    for (size_t i = 0; i < fields.size(); ++i) {
      Project(piece, fields[i], voxel,
              [&](int x, int y) { filled[i](x, y) = 1; });
    }
  }
}

}  // namespace eyebake
