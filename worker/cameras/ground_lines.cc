#include "worker/cameras/ground_lines.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/views/edges.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

// The tilts that are tried. Few games draw from near either end, so such a
// reading is put down to walls that are not square.
constexpr int kUnlikelyTilts = 6;
constexpr int kLeastTilt = 20;
constexpr int kMostTilt = 62;
// Larger pictures are shrunk to about this many pixels across.
constexpr int kMostSide = 200;
// Roofs slope, but the lowest edge of a column of pixels is nearly always
// level.
constexpr float kFootWeight = 3;
constexpr int kSlopesPerDegree = 2;

glm::vec2 Direction(Degrees angle) { return {Cos(angle), Sin(angle)}; }

// The angle on the screen, clockwise from the right, of a level line that runs
// `turn` the same way from the right on the ground.
Degrees LevelSlope(Degrees turn, Degrees tilt) {
  return Atan2(Sin(turn) * Sin(tilt), Cos(turn));
}

// The lowest solid pixel of each column that has one.
std::vector<glm::ivec2> Foot(const Image<Rgba>& color) {
  std::vector<glm::ivec2> foot;
  for (int x = 0; x < color.width(); ++x) {
    int y = color.height() - 1;
    while (y >= 0 && !IsSolid(color(x, y))) --y;
    if (y >= 0) foot.emplace_back(x, y);
  }
  return foot;
}

struct Lines {
  // How clearly the edges line up at this slope, and the longest line's weight.
  float clarity = 0;
  float longest = 0;
};

// One projection of a Radon transform.
Lines LinesAt(const Image<Edge>& edges, Degrees slope) {
  const glm::vec2 along = Direction(slope);
  const int reach = edges.width() + edges.height();
  std::vector<float> profile(2 * reach + 1);
  ForEachPixel(edges, [&](int x, int y) {
    const float weight = edges(x, y).Along(along);
    if (weight == 0) return;
    const float place = y * along.x - x * along.y + reach;
    const int line = FloorToInt(place);
    profile[line] += weight * (line + 1 - place);
    profile[line + 1] += weight * (place - line);
  });
  Lines lines{.longest = std::ranges::max(profile)};
  for (size_t i = 2; i + 2 < profile.size(); ++i) {
    const float rise =
        std::max(profile[i] - (profile[i - 2] + profile[i + 2]) / 2, 0.0F);
    lines.clarity += rise * rise;
  }
  lines.clarity = std::sqrt(lines.clarity);
  return lines;
}

struct Reading {
  GroundLines lines;
  // The weight of the edges that bear it out.
  float support = 0;
};

Reading ReadWalls(const Image<Edge>& edges, std::span<const Degrees> tilts) {
  // Nearer to an axis than this, a degree of slope is many of tilt.
  constexpr double kLeastTurn = 12;
  std::vector<Lines> lines;
  for (int i = 0; i < 180 * kSlopesPerDegree; ++i)
    lines.push_back(LinesAt(edges, Degrees(1.0 * i / kSlopesPerDegree)));
  const auto at = [&](Degrees turn, Degrees tilt) {
    const double slope = Wrapped(LevelSlope(turn, tilt)).value();
    return lines[std::lround(slope * kSlopesPerDegree) % lines.size()];
  };
  Reading best;
  float clearest = 0;
  for (const Degrees tilt : tilts) {
    for (int axes = -22; axes < 68; ++axes) {
      const Lines front = at(Degrees(axes), tilt);
      Lines side = at(Degrees(axes + 90), tilt);
      // Any building has upright lines, and they say nothing of the ground.
      const bool is_frontal = std::abs(axes) < kLeastTurn;
      if (is_frontal) side.clarity = std::min(side.clarity, front.clarity / 5);
      if (front.clarity * side.clarity <= clearest) continue;
      clearest = front.clarity * side.clarity;
      best = {{is_frontal ? std::nullopt : std::optional(tilt), Degrees(axes)},
              front.longest + (is_frontal ? 0 : side.longest)};
    }
  }
  return best;
}

// The middle of most rows, which a porch or a flag does not move.
float UprightAxis(const Image<Rgba>& color) {
  std::vector<float> middles;
  for (int y = 0; y < color.height(); ++y) {
    const Rect row = CoveredBounds(color.Crop({0, y, color.width(), 1}));
    if (!row.empty()) middles.push_back(row.x + (row.width - 1) / 2.0F);
  }
  return Quantile(middles, 0.5);
}

// Of an ellipse, at the height where it has most. It is measured across the
// picture, or a rounder one would win by its length.
float ArcSupport(const Image<Edge>& edges, float axis, glm::vec2 radii) {
  // Its far half is often hidden, or is a roof's.
  constexpr float kFarWeight = 0.5F;
  std::vector<float> support(edges.height());
  for (int x = 0; x < edges.width(); ++x) {
    const float across = (x - axis) / radii.x;
    if (std::abs(across) >= 1) continue;
    const float half = std::sqrt(1 - across * across);
    for (const float side : {1.0F, -1.0F}) {
      const glm::vec2 tangent =
          glm::normalize(glm::vec2(-side * half, across) * radii);
      const int row = FloorToInt(side * half * radii.y);
      const float share = side * half * radii.y - row;
      for (int y = std::max(-row, 0); y + std::max(row + 1, 0) < edges.height();
           ++y) {
        support[y] += (side > 0 ? 1 : kFarWeight) *
                      glm::mix(edges(x, y + row).Along(tangent),
                               edges(x, y + row + 1).Along(tangent), share);
      }
    }
  }
  return std::ranges::max(support) / (1 + kFarWeight / 2);
}

Reading ReadCircles(const Image<Edge>& edges, float axis,
                    std::span<const Degrees> tilts) {
  const int widest = static_cast<int>(std::max(axis, edges.width() - axis));
  Reading best;
  for (const Degrees tilt : tilts) {
    for (int radius = widest / 2; radius <= widest; ++radius) {
      const float support =
          ArcSupport(edges, axis, glm::vec2(radius, radius * Sin(tilt)));
      if (support > best.support)
        best = {{.tilt = tilt, .round = true}, support};
    }
  }
  return best;
}

}  // namespace

GroundLines ReadGroundLines(const Image<Rgba>& color,
                            std::optional<Degrees> known_tilt) {
  // Lines that are shorter than this share of the width may be anything.
  constexpr float kLeastSupport = 0.6F;
  const Image<Rgba> picture =
      Shrunk({.color = color},
             StrideFor(std::max(color.width(), color.height()), kMostSide))
          .color;
  Image<Edge> edges = FindEdges(picture);
  for (const glm::ivec2 pixel : Foot(picture)) {
    for (const int y : {pixel.y, pixel.y + 1})
      edges(pixel.x, y).weight *= kFootWeight;
  }
  std::vector<Degrees> tilts;
  for (int tilt = kLeastTilt; tilt <= kMostTilt; ++tilt)
    tilts.emplace_back(tilt);
  if (known_tilt) tilts = {*known_tilt};
  const Reading walls = ReadWalls(edges, tilts);
  const Reading circles = ReadCircles(edges, UprightAxis(picture), tilts);
  Reading best = circles.support > walls.support ? circles : walls;
  best.lines.axes = walls.lines.axes;
  if (best.support < kLeastSupport * picture.width() ||
      best.lines.tilt < Degrees(kLeastTilt + kUnlikelyTilts) ||
      best.lines.tilt > Degrees(kMostTilt - kUnlikelyTilts))
    best.lines.tilt.reset();
  return best.lines;
}

glm::vec2 FootprintCentre(const Frame& frame, Degrees tilt,
                          const GroundLines& lines) {
  // On the ground, with y toward the camera.
  const auto squash = static_cast<float>(std::max(Sin(tilt), 0.1));
  std::vector<glm::vec2> foot;
  for (const glm::ivec2 pixel : Foot(frame.color)) {
    foot.push_back(
        (FromPivot(pixel.x, pixel.y, frame.pivot) + glm::vec2(0, 0.5F)) /
        glm::vec2(1, squash));
  }
  const auto reach = [&](glm::vec2 direction) {
    float most = std::numeric_limits<float>::lowest();
    for (const glm::vec2 point : foot)
      most = std::max(most, glm::dot(point, direction));
    return most;
  };
  const float middle = (foot.front().x + foot.back().x) / 2;
  const float radius = (foot.back().x - foot.front().x + 1) / 2;
  float y = reach({0, 1}) - radius;
  // The near walls face this way and a quarter turn clockwise from it.
  const glm::vec2 right = Direction(Wrapped(lines.axes * 4) * 0.25);
  if (!lines.round && std::min(right.x, right.y) > 0.2F) {
    const auto far_end = [&](glm::vec2 outward, float x) {
      return (reach(outward) - outward.x * x) / outward.y;
    };
    y = (far_end(right, middle + radius) +
         far_end({-right.y, right.x}, middle - radius)) /
        2;
  }
  // The near half cannot be deeper than the picture is high.
  const Rect bounds = CoveredBounds(frame.color);
  return {middle, std::max(y * squash,
                           bounds.y + bounds.height / 2.0F - frame.pivot.y)};
}

Site FindSite(const Frame& frame, Degrees tilt, const CameraHints& hints,
              bool has_depth) {
  const GroundLines lines = ReadGroundLines(frame.color, tilt);
  const glm::vec2 centre = glm::round(FootprintCentre(frame, tilt, lines));
  // How far that may be from the truth, as a share of the width. A pivot that
  // is merely the picture's own middle gets less credit than one that was put
  // there, or that the cell was padded for.
  const Rect bounds = CoveredBounds(frame.color);
  const bool is_meant =
      hints.pivot_stated || frame.pivot.y - bounds.y > 0.55F * bounds.height;
  const float slack = is_meant ? 0.2F : 0.08F;
  const bool is_building = hints.kind == UnitKind::kBuilding;
  if (is_building && glm::length(centre) <= slack * bounds.width)
    return {.axes = lines.axes, .centre_is_sure = true};
  return {.axes = lines.axes,
          .centre = centre,
          .moves_pivot = is_building && !hints.pivot_stated && !has_depth};
}

}  // namespace eyebake
