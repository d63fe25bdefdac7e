// Seeded choices that are the same with every standard library.

#ifndef EYEBAKE_CLIENT_DIRECTOR_RANDOM_H_
#define EYEBAKE_CLIENT_DIRECTOR_RANDOM_H_

#include <cstdint>
#include <iterator>
#include <random>

namespace eyebake {

class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  // In [0, count).
  int Below(int64_t count) { return static_cast<int>(engine_() % count); }

  float Between(float low, float high) {
    return low + (high - low) * static_cast<float>(engine_() >> 40) * 0x1p-24f;
  }

  bool Chance(float probability) { return Between(0, 1) < probability; }

  // `items` must not be empty.
  template <typename Items>
  const auto& OneOf(const Items& items) {
    return items[Below(std::ssize(items))];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_RANDOM_H_
