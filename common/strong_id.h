#ifndef EYEBAKE_COMMON_STRONG_ID_H_
#define EYEBAKE_COMMON_STRONG_ID_H_

#include <compare>
#include <cstdint>

namespace eyebake {

// An integer that cannot be passed where another `Tag`'s belongs.
template <typename Tag>
class StrongId {
 public:
  constexpr StrongId() = default;
  constexpr explicit StrongId(int64_t value) : value_(value) {}

  constexpr int64_t value() const { return value_; }

  friend constexpr auto operator<=>(StrongId, StrongId) = default;

 private:
  int64_t value_ = 0;
};

using BatchId = StrongId<struct BatchTag>;

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_STRONG_ID_H_
