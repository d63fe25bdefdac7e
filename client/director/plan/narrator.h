// Says why each shot was chosen, in sentences for the storyboard.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_NARRATOR_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_NARRATOR_H_

#include <span>
#include <string>
#include <vector>

#include "client/director/plan/take.h"

namespace eyebake {

// For a live director's cut at `time`.
std::vector<std::string> ExplainPick(const Battle& battle,
                                     const Direction& direction, double time,
                                     const Features& weights);

// For the planner's takes.
class Narrator {
 public:
  // All three must outlive it.
  Narrator(const Battle& battle, const Timeline& timeline,
           const Viewfinder& viewfinder, float aspect)
      : battle_(battle),
        timeline_(timeline),
        viewfinder_(viewfinder),
        aspect_(aspect) {}

  std::vector<std::string> Explain(const Take& take,
                                   std::span<const Footage> footage) const;

 private:
  std::vector<std::string> DeathsSeen(const Take& take,
                                      std::span<const Footage> footage) const;

  const Battle& battle_;
  const Timeline& timeline_;
  const Viewfinder& viewfinder_;
  float aspect_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_NARRATOR_H_
