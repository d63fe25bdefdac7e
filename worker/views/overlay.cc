#include "worker/views/overlay.h"

#include <algorithm>
#include <utility>

namespace eyebake {
namespace {

// What does not move is drawn alike, but for a renderer's or a codec's noise.
bool Match(Rgba a, Rgba b) {
  constexpr int kNoise = 4;
  return IsSolid(a) && IsSolid(b) && ColorDistance(a, b) <= kNoise;
}

void CopyPixel(const Frame& from, int x, int y, Frame& to) {
  const auto copy = [&](const auto& source, auto& target) {
    if (!source.empty() && !target.empty()) target(x, y) = source(x, y);
  };
  copy(from.color, to.color);
  copy(from.depth, to.depth);
  copy(from.normal, to.normal);
  copy(from.team, to.team);
  for (size_t i = 0; i < std::min(from.extras.size(), to.extras.size()); ++i)
    copy(from.extras[i].pixels, to.extras[i].pixels);
}

}  // namespace

std::optional<Overlay> Overlay::Of(std::span<const Frame> frames,
                                   std::span<const int> chosen) {
  constexpr size_t kMostFrames = 9;
  constexpr float kMostSpread = 3;
  if (chosen.empty()) return std::nullopt;
  glm::vec2 low = -frames[chosen[0]].pivot;
  glm::vec2 high = low;
  glm::vec2 largest(0);
  for (const Frame& frame : frames) {
    if (frame.color.empty()) continue;
    const glm::vec2 size(frame.color.width(), frame.color.height());
    low = glm::min(low, -frame.pivot);
    high = glm::max(high, size - frame.pivot);
    largest = glm::max(largest, size);
  }
  const glm::vec2 spread = (high - low) / largest;
  if (!(std::max(spread.x, spread.y) <= kMostSpread) ||
      std::max(high.x - low.x, high.y - low.y) > kMaxFrameSide - 1) {
    return std::nullopt;
  }
  Overlay overlay;
  overlay.pivot_ = -low;
  overlay.size_ = glm::ceil(high - low);
  for (size_t i = 0; i < chosen.size();
       i += StrideFor(chosen.size(), kMostFrames)) {
    const Frame& frame = frames[chosen[i]];
    overlay.frames_.push_back(&frame);
    overlay.colors_.push_back(frame.color.Crop(overlay.CanvasIn(frame)));
    overlay.solids_.push_back(SolidMask(overlay.colors_.back()));
  }
  return overlay;
}

Rect Overlay::CanvasIn(const Frame& frame) const {
  const glm::ivec2 corner = glm::round(frame.pivot - pivot_);
  return {corner.x, corner.y, size_.x, size_.y};
}

double Overlay::MeanArea() const {
  double area = 0;
  for (const Mask& solid : solids_) area += MaskArea(solid);
  return area / count();
}

Mask Overlay::CoveredBy(int least) const {
  Mask counts(size_.x, size_.y);
  for (const Mask& solid : solids_) {
    CombineInto(counts.pixels(), counts.pixels(), solid.pixels(),
                std::plus<uint8_t>());
  }
  return MapPixels(counts, [&](uint8_t n) -> uint8_t { return n >= least; });
}

Frame Overlay::Place(Frame frame) const {
  if (frame.color.empty()) frame.pivot = pivot_;
  const Rect canvas = CanvasIn(frame);
  CropLayers(canvas, frame);
  if (frame.color.empty()) frame.color = {size_.x, size_.y};
  frame.pivot -= glm::vec2(canvas.x, canvas.y);
  return frame;
}

Overlay::Background Overlay::Commonest(const Mask& mask) const {
  // The turning part casts its shadow on the rest, so a lighter colour that is
  // seen this often is preferred.
  const int often = std::max(2, count() / 4);
  std::vector<Frame> placed;
  for (const Frame* frame : frames_) placed.push_back(Place(*frame));
  Background background{placed[0], {size_.x, size_.y}};
  ForEachPixel(mask, [&](int x, int y) {
    background.picture.color(x, y) = {};
    if (!mask(x, y)) return;
    std::pair best(0, 0);
    for (const Frame& frame : placed) {
      const Rgba pixel = frame.color(x, y);
      const auto votes = static_cast<int>(std::ranges::count_if(
          colors_, [&](auto& other) { return Match(other(x, y), pixel); }));
      uint8_t& most = background.votes(x, y);
      most = std::max<int>(most, votes);
      const std::pair rank(std::min(votes, often), BrightestChannel(pixel));
      if (votes == 0 || rank <= best) continue;
      best = rank;
      CopyPixel(frame, x, y, background.picture);
    }
  });
  return background;
}

Mask Overlay::Unmatched(const Frame& placed) const {
  constexpr double kLeastTurn = 20;
  Mask unmatched = SolidMask(placed.color);
  for (int i = 0; i < count(); ++i) {
    if (Apart(frames_[i]->heading, placed.heading) < kLeastTurn) continue;
    ForEachPixel(unmatched, [&](int x, int y) {
      if (Match(colors_[i](x, y), placed.color(x, y))) unmatched(x, y) = 0;
    });
  }
  return unmatched;
}

}  // namespace eyebake
