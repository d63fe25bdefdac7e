#include "worker/draw/visibility.h"

#include <algorithm>

namespace eyebake {
namespace {

// The heading of the nearest model of one direction, or `wanted` if there is
// none.
Degrees NearestDrawn(std::span<const Model> models, Degrees wanted) {
  const auto turn = [&](const Model& model) {
    return model.heading ? Apart(*model.heading, wanted) : 360;
  };
  return std::ranges::min_element(models, {}, turn)->heading.value_or(wanted);
}

}  // namespace

Degrees ShownHeading(std::span<const Model> models, Degrees wanted) {
  const bool turns = std::ranges::any_of(models, [](const Model& model) {
    return model.has_back || (!model.heading && !model.still);
  });
  return turns ? wanted : NearestDrawn(models, wanted);
}

std::optional<Degrees> SeenFrom(const Model& model,
                                std::span<const Model> models,
                                Degrees heading) {
  if (model.still) return Degrees(180);
  if (!model.heading) return heading;
  // A relief is truer to the art's own side, and has no other.
  const bool is_own_side = Apart(*model.heading, heading) < kSameHeading;
  if (const auto backs = std::ranges::count_if(models, &Model::has_back);
      backs > 0 && backs < std::ssize(models) && is_own_side == model.has_back)
    return std::nullopt;
  if (*model.heading != NearestDrawn(models, heading)) return std::nullopt;
  // It turns the rest of the way with the body, so a flash stays on its muzzle.
  return Degrees(180) + Turn(*model.heading, heading);
}

}  // namespace eyebake
