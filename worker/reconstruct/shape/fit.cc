#include "worker/reconstruct/shape/fit.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/model/raster.h"

namespace eyebake {
namespace {

// More views cost time, and move the figure by less than 0.005.
constexpr size_t kMostViews = 9;

// Counts of pixels.
struct Overlap {
  friend Overlap operator+(Overlap a, Overlap b) {
    return {a.art + b.art, a.model + b.model, a.both + b.both,
            a.missed + b.missed, a.excess + b.excess};
  }

  int64_t art = 0;
  int64_t model = 0;
  int64_t both = 0;
  int64_t missed = 0;
  int64_t excess = 0;
};

Overlap Compare(const Image<Rgba>& art, const Image<float>& model) {
  const auto covers = [](float w) { return w != Raster::kMiss; };
  const auto any_near = [](const auto& image, int x, int y, auto holds) {
    bool near = false;
    ForEachAround(image, x, y, 1,
                  [&](int u, int v) { near |= holds(image(u, v)); });
    return near;
  };
  Overlap overlap;
  ForEachPixel(art, [&](int x, int y) {
    const bool in_art = IsSolid(art(x, y));
    const bool in_model = covers(model(x, y));
    overlap.art += in_art;
    overlap.model += in_model;
    overlap.both += in_art && in_model;
    overlap.missed += in_art && !in_model && !any_near(model, x, y, covers);
    overlap.excess += in_model && !in_art && !any_near(art, x, y, IsSolid);
  });
  return overlap;
}

Fit FitOf(Overlap overlap) {
  const auto share = [](int64_t part, int64_t whole) {
    return static_cast<float>(part) / static_cast<float>(whole);
  };
  return {share(overlap.both, overlap.art + overlap.model - overlap.both),
          share(overlap.missed, overlap.art),
          share(overlap.excess, overlap.art)};
}

}  // namespace

Fit MeasureFit(const Surface& surface, std::span<const View> views) {
  if (surface.points.empty()) return {};
  std::vector<Overlap> overlaps(std::min(views.size(), kMostViews));
  tbb::parallel_for(size_t{0}, overlaps.size(), [&](size_t i) {
    const View& view = views[i * views.size() / overlaps.size()];
    const Image<Rgba>& art = view.frame.color;
    overlaps[i] =
        Compare(art, DrawDepth(surface, view.camera,
                               {art.width(), art.height()}, view.frame.pivot));
  });
  return FitOf(std::reduce(overlaps.begin(), overlaps.end()));
}

}  // namespace eyebake
