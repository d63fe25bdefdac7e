// Poses one unit's models for one moment.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_PERFORMANCE_H_
#define EYEBAKE_CLIENT_REEL_STAGE_PERFORMANCE_H_

#include <optional>
#include <span>

#include "client/reel/stage/conduct.h"

namespace eyebake {

// The dead lie so long, and then sink out of sight.
inline constexpr double kCorpseSeconds = 6;

inline float Progress(double seconds, double length) {
  return static_cast<float>(std::clamp(seconds / length, 0.0, 1.0));
}

struct Models {
  FilmActor hull;
  std::optional<FilmActor> turret;
  // Where its shots come from.
  glm::vec3 muzzle{0};
};

class Performance {
 public:
  // All must outlive it. For a unit that has died, `time` is that of its death.
  Performance(const Battle& battle, std::span<const CastMember> cast,
              std::span<const Role> roles, const HeightField& ground,
              const Track& track, double time);

  const Unit& unit() const { return unit_; }
  const Effects& effects() const { return role_.effects; }
  UnitKind kind() const {
    return hull_ != nullptr ? hull_->kind() : UnitKind::kGround;
  }
  glm::vec3 foot() const { return foot_; }
  float altitude() const { return altitude_; }
  float radius() const { return radius_; }
  glm::vec3 chest() const { return foot_ + glm::vec3(0, 0, 0.5f * height_); }
  Rgba team() const { return team_; }

  // `volley` is its latest, or null.
  Models Alive(const Volley* volley) const;

  // None once nothing is left of it.
  std::optional<Models> Dead(double seconds) const;
  // How far it has dropped by then, from the air.
  float Drop(double seconds) const;

 private:
  // On the slope, and with `position` at its feet.
  FilmActor Standing() const;
  void Topple(float share, FilmActor& actor) const;
  float HitGlow() const;
  int PoseOf(const UnitSpec& spec, Activity activity,
             const Volley* volley) const;
  void Sway(Activity activity, FilmActor& actor) const;
  void Recoil(const Volley& volley, FilmActor& actor) const;
  float TurretHeading() const;
  // Moves the hull's `position` to its origin, and seats its turret.
  Models Assemble(FilmActor hull, Activity activity,
                  const Volley* volley) const;

  const Battle& battle_;
  const HeightField& ground_;
  const Track& track_;
  double time_;
  Unit unit_;
  const Role& role_;
  // Null for a marker, and without a turret.
  const CastMember* hull_;
  const CastMember* turret_;
  glm::vec3 foot_;
  float altitude_;
  float radius_;
  float height_;
  // The unit's own time.
  double clock_;
  Rgba team_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_PERFORMANCE_H_
