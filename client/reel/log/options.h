// How a battle log's numbers become seconds and world space.

#ifndef EYEBAKE_CLIENT_REEL_LOG_OPTIONS_H_
#define EYEBAKE_CLIENT_REEL_LOG_OPTIONS_H_

namespace eyebake {

struct LogOptions {
  // The log's y runs down the screen, to the south. Headings are not affected.
  bool y_down = false;
  // Art pixels per unit of the log's x, y, z and size.
  double scale = 1;
  // The log's time is in ticks, so many to a second.
  double ticks_per_second = 1;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_LOG_OPTIONS_H_
