#include "tests/bench/engine/plain_loop.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/engine/plain_loop.cc"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyebake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

float Loop(int64_t count) {
  // Enough independent sums that no instruction waits for another.
  constexpr int kSums = 14;
  const hn::CappedTag<float, 16> tag;
  const auto factor = hn::Set(tag, 0.75F);
  decltype(hn::Zero(tag)) sums[kSums];
  for (int i = 0; i < kSums; ++i) sums[i] = hn::Iota(tag, i);
  for (; count > 0; count -= kSums * hn::Lanes(tag)) {
#pragma GCC unroll 14
    for (auto& sum : sums) sum = hn::Add(hn::Mul(sum, factor), factor);
  }
  auto total = hn::Zero(tag);
  for (const auto& sum : sums) total = hn::Add(total, sum);
  return hn::GetLane(total);
}

}  // namespace
}  // namespace eyebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyebake {

HWY_EXPORT(Loop);

float PlainMultiplyAdds(int64_t count) {
  return HWY_DYNAMIC_DISPATCH(Loop)(count);
}

}  // namespace eyebake
#endif
