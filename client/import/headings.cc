#include "client/import/headings.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/status.h"

namespace eyebake {
namespace {

bool IsEast(Degrees heading) {
  return heading > Degrees(0) && heading < Degrees(180);
}

// A mirrored half starts on the axis, or half a step past it.
absl::StatusOr<std::vector<Degrees>> EvenSteps(const DirectionKeys& keys,
                                               int count, bool mirror) {
  const double sense = keys.clockwise ? 1 : -1;
  double span = 360;
  int steps = count;
  if (mirror && count > 1) {
    const double past_axis =
        std::fmod(Wrapped(keys.first * sense).value(), 180);
    if (past_axis >= 90) {
      return InvalidArgument(
          "mirrored directions run from north to south or back, so they cannot "
          "start at {}; correct `first`, or list the `headings`",
          keys.first.value());
    }
    span = 180 - 2 * past_axis;
    steps = count - 1;
  }
  std::vector<Degrees> headings;
  headings.reserve(count);
  for (int i = 0; i < count; ++i) {
    headings.push_back(Wrapped(keys.first + Degrees(sense * span * i / steps)));
  }
  return headings;
}

}  // namespace

absl::StatusOr<std::vector<Degrees>> StoredHeadings(const DirectionKeys& keys,
                                                    int count, bool mirror) {
  const std::vector<Degrees>& listed = keys.headings;
  if (listed.empty()) return EvenSteps(keys, count, mirror);
  if (std::ssize(listed) != count) {
    return InvalidArgument("there are {} headings for {} directions",
                           listed.size(), count);
  }
  if (std::set(listed.begin(), listed.end()).size() < listed.size()) {
    return InvalidArgument("two directions have the same heading");
  }
  if (mirror && FacesWest(listed) && std::ranges::any_of(listed, IsEast)) {
    return InvalidArgument(
        "with `mirror`, the headings must all lie on one side of north");
  }
  return listed;
}

bool FacesWest(const std::vector<Degrees>& headings) {
  return std::ranges::max(headings) > Degrees(180);
}

std::vector<Degrees> EyeHeadings(const RosterUnit& unit,
                                 const std::vector<Degrees>& stored,
                                 bool mirror) {
  std::vector<Degrees> circle = stored;
  for (auto it = stored.rbegin(); mirror && it != stored.rend(); ++it) {
    if (Wrapped(-*it) != *it) circle.push_back(Wrapped(-*it));
  }
  if (unit.eye_at_art_headings) return circle;
  const int count = unit.eye_directions.value_or(circle.size());
  return *EvenSteps({}, count, /*mirror=*/false);
}

}  // namespace eyebake
