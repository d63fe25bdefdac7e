// The players' colours.

#ifndef EYEBAKE_CLIENT_REEL_TEAMS_H_
#define EYEBAKE_CLIENT_REEL_TEAMS_H_

#include <iterator>

#include "common/image.h"

namespace eyebake {

// `player` is as Sample has it. Past eight, they repeat.
inline Rgba TeamColor(int player) {
  static constexpr Rgba kColors[] = {
      {48, 120, 255, 255},  {240, 56, 44, 255},  {40, 200, 150, 255},
      {170, 84, 230, 255},  {255, 150, 30, 255}, {250, 225, 60, 255},
      {235, 235, 235, 255}, {255, 120, 190, 255}};
  return kColors[player % std::ssize(kColors)];
}

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_TEAMS_H_
