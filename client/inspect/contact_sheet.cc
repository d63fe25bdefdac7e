#include "client/inspect/contact_sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

// Its functions are static, and not all of them are used.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

namespace eyebake {
namespace {

constexpr Rgba kPaper{38, 42, 50, 255};
constexpr Rgba kCell{150, 160, 150, 255};
constexpr Rgba kInk{235, 235, 235, 255};
constexpr Rgba kArrow{255, 200, 60, 255};
constexpr Rgba kCross{255, 30, 30, 255};
constexpr int kGap = 2;
constexpr int kLabelHeight = 26;
constexpr int kLeastCellWidth = 64;
constexpr int kRowLabelWidth = 56;
constexpr int kMaxRowWidth = 4096;
constexpr int kMaxHeight = 16384;

void Fill(const Rect& rect, Rgba color, Image<Rgba>& picture) {
  picture.Paste(Image<Rgba>(rect.width, rect.height, color), rect.x, rect.y);
}

void DrawText(std::string text, glm::ivec2 at, Image<Rgba>& picture) {
  struct Vertex {
    glm::vec3 position;
    Rgba color;
  };
  using Quad = std::array<Vertex, 4>;
  constexpr size_t kMaxQuadsPerLetter = 16;
  std::ranges::replace_if(
      text, [](char c) { return c < ' ' || c > '~'; }, '?');
  std::vector<Quad> quads(text.size() * kMaxQuadsPerLetter);
  quads.resize(
      stb_easy_font_print(0, 0, text.data(), nullptr, quads.data(),
                          static_cast<int>(quads.size() * sizeof(Quad))));
  for (const Quad& quad : quads) {
    const glm::ivec2 corner(quad[0].position);
    const glm::ivec2 size = glm::ivec2(quad[2].position) - corner;
    Fill({at.x + corner.x, at.y + corner.y, size.x, size.y}, kInk, picture);
  }
}

void DrawArrow(Degrees heading, glm::vec2 center, Image<Rgba>& picture) {
  constexpr int kReach = 10;
  const auto along = [](Degrees angle) {
    return glm::vec2(Sin(angle), -Cos(angle));
  };
  const glm::vec2 tip = center + along(heading) * float{kReach};
  const auto stroke = [&](Degrees turn, int length) {
    for (int i = 0; i <= length; ++i) {
      const glm::ivec2 at(tip - along(heading + turn) * static_cast<float>(i));
      Fill({at.x, at.y, 2, 2}, kArrow, picture);
    }
  };
  stroke(Degrees(0), 2 * kReach);
  stroke(Degrees(35), kReach * 2 / 3);
  stroke(Degrees(-35), kReach * 2 / 3);
}

// A rectangle about the pivot that holds every frame.
Rect CommonCell(const std::vector<PoseArt>& poses) {
  glm::ivec2 low(-kLeastCellWidth / 2, -kGap);
  glm::ivec2 high = -low;
  for (const PoseArt& pose : poses) {
    for (const Frame& frame : pose.frames) {
      const glm::ivec2 corner = -glm::ivec2(glm::floor(frame.pivot));
      low = glm::min(low, corner);
      high = glm::max(
          high, corner + glm::ivec2(frame.color.width(), frame.color.height()));
    }
  }
  return {low.x, low.y, high.x - low.x, high.y - low.y};
}

Image<Rgba> DrawFrame(const Frame& frame, const Rect& cell) {
  Image<Rgba> tile(cell.width, cell.height + kLabelHeight, kPaper);
  Fill({0, 0, cell.width, cell.height}, kCell, tile);
  const glm::ivec2 pivot(-cell.x, -cell.y);
  const glm::ivec2 corner = pivot - glm::ivec2(glm::floor(frame.pivot));
  for (int y = 0; y < frame.color.height(); ++y) {
    for (int x = 0; x < frame.color.width(); ++x) {
      const Rgba over = frame.color(x, y);
      const auto mix = [&](int top, int bottom) {
        return static_cast<uint8_t>(bottom + (top - bottom) * over.a / 255);
      };
      tile(corner.x + x, corner.y + y) = {mix(over.r, kCell.r),
                                          mix(over.g, kCell.g),
                                          mix(over.b, kCell.b), 255};
    }
  }
  Fill({pivot.x - 4, pivot.y, 9, 1}, kCross, tile);
  Fill({pivot.x, pivot.y - 4, 1, 9}, kCross, tile);
  const int middle = cell.height + kLabelHeight / 2;
  DrawArrow(frame.heading, glm::vec2(pivot.x - 16, middle - 1), tile);
  DrawText(fmt::format("{:.4g}", frame.heading.value()), {pivot.x, middle - 4},
           tile);
  return tile;
}

Image<Rgba> DrawPose(int index, const PoseArt& pose, const Rect& cell) {
  const glm::ivec2 step(cell.width + kGap, cell.height + kLabelHeight);
  const int count = std::max(static_cast<int>(pose.frames.size()), 1);
  const int columns = std::clamp(kMaxRowWidth / step.x, 1, count);
  const int rows =
      std::min((count + columns - 1) / columns, kMaxHeight / step.y + 1);
  Image<Rgba> band(kRowLabelWidth + columns * step.x, rows * step.y, kPaper);
  DrawText(fmt::format("pose {}", index), {kGap, kGap}, band);
  for (int i = 0; i < std::min<int>(std::ssize(pose.frames), rows * columns);
       ++i) {
    band.Paste(DrawFrame(pose.frames[i], cell),
               kRowLabelWidth + i % columns * step.x, i / columns * step.y);
  }
  return band;
}

Image<Rgba> DrawCaption(const std::string& text) {
  constexpr int kLetterWidth = 7;
  Image<Rgba> band(kLetterWidth * static_cast<int>(text.size()) + 2 * kGap,
                   kLabelHeight, kPaper);
  DrawText(text, {kGap, kLabelHeight / 2}, band);
  return band;
}

}  // namespace

Image<Rgba> DrawContactSheet(const std::string& title,
                             const std::vector<PoseArt>& poses) {
  const Rect cell = CommonCell(poses);
  std::vector<Image<Rgba>> bands = {DrawCaption(title)};
  int index = 0;
  for (int height = 0; index < std::ssize(poses) && height < kMaxHeight;
       ++index) {
    bands.push_back(DrawPose(index, poses[index], cell));
    height += bands.back().height();
  }
  if (index < std::ssize(poses)) {
    bands.push_back(
        DrawCaption(fmt::format("and {} more", std::ssize(poses) - index)));
  }
  return Stacked(bands);
}

Image<Rgba> Stacked(const std::vector<Image<Rgba>>& pictures) {
  glm::ivec2 size(0);
  for (const Image<Rgba>& picture : pictures) {
    size = {std::max(size.x, picture.width()), size.y + picture.height()};
  }
  Image<Rgba> stack(size.x, size.y, kPaper);
  int top = 0;
  for (const Image<Rgba>& picture : pictures) {
    stack.Paste(picture, 0, top);
    top += picture.height();
  }
  return stack;
}

}  // namespace eyebake
