#include "client/director/plan/battle.h"

#include <algorithm>
#include <cmath>

#include "client/director/space.h"

namespace eyebake {

bool Track::Exists(double time) const {
  return time >= samples.front().time - kInstant && time <= until + kInstant;
}

const Sample& Track::SampleAt(double time) const {
  return std::ranges::upper_bound(samples.begin() + 1, samples.end(),
                                  time + kInstant, {}, &Sample::time)[-1];
}

Unit Track::At(double time) const {
  Unit unit = OverGround(time);
  if (ground) unit.position.z += ground->At(ToGlm(unit.position));
  return unit;
}

Unit Track::OverGround(double time) const {
  const Sample& sample = SampleAt(time);
  Unit unit = sample.unit;
  if (!Exists(time)) {
    const bool died = time > until && !deaths.empty() && deaths.back() == until;
    if (died) unit.health = 0;
    unit.visible = unit.visible && died;
    return unit;
  }
  if (&sample == &samples.back() || time <= sample.time + kInstant) return unit;

  const Sample& next = (&sample)[1];
  const double interval = next.time - sample.time;
  const auto t = static_cast<float>((time - sample.time) / interval);
  const glm::vec3 from = ToGlm(unit.position);
  unit.position = FromGlm(from + t * (ToGlm(next.unit.position) - from));
  unit.heading += t * std::remainder(next.unit.heading - unit.heading, 360.0f);
  unit.size += t * (next.unit.size - unit.size);
  unit.speed = next.unit.speed;
  unit.visible = unit.visible && interval <= gap_seconds;
  return unit;
}

std::vector<Unit> Battle::At(double time) const {
  std::vector<Unit> units;
  for (const Track& track : tracks) {
    if (track.Exists(time)) units.push_back(track.At(time));
  }
  return units;
}

std::string Battle::Name(UnitId id, double time) const {
  const Track& track = tracks[id];
  return types[track.SampleAt(time).unit.type] + " " + track.id;
}

}  // namespace eyebake
