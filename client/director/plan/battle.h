// A recorded battle, which can be looked at at any time.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_BATTLE_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_BATTLE_H_

#include <memory>
#include <string>
#include <vector>

#include "client/director/director.h"
#include "common/film/height_field.h"

namespace eyebake {

// Times this close are one moment: a frame's time is the sum of rounded terms.
inline constexpr double kInstant = 1e-6;

struct Sample {
  double time = 0;
  // Its id and target are indices into Battle::tracks, and its type into
  // Battle::types. Its speed is that since the sample before, and its z is
  // measured from the ground.
  Unit unit;
  int player = 0;
  // Into Battle::actions.
  int action = 0;
};

// One unit's life.
struct Track {
  // Between its first sample and `until`, whether hidden, dead or neither.
  bool Exists(double time) const;

  // The last sample at or before `time`, or the first.
  const Sample& SampleAt(double time) const;

  // Place, heading and size are interpolated, and held beyond the samples. The
  // unit is hidden before its first sample and in a gap, and dead once it has
  // died. Its z includes the ground's.
  Unit At(double time) const;

  // As the log spells it.
  std::string id;
  // At least one, in rising time.
  std::vector<Sample> samples;
  double until = 0;
  // Samples farther apart than this have a gap between them.
  double gap_seconds = 0;
  // When it died; more than once if the log brings it back.
  std::vector<double> deaths;
  // Null where it is level at 0.
  std::shared_ptr<const HeightField> ground;

 private:
  Unit OverGround(double time) const;
};

struct Battle {
  // Every unit that exists at `time`, in the order of the tracks.
  std::vector<Unit> At(double time) const;

  // Such as "archer 178".
  std::string Name(UnitId id, double time) const;

  std::vector<Track> tracks;
  std::vector<std::string> types;
  // The first is empty, for samples that name none.
  std::vector<std::string> actions;
  double start = 0;
  double end = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_BATTLE_H_
