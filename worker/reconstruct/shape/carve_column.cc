#include <algorithm>

#include "worker/reconstruct/shape/carve_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/reconstruct/shape/carve_column.cc"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyebake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<int16_t, kLaneOverrun / 2>;
using Lanes = hn::Vec<Tag>;

HWY_INLINE Lanes Mix(Lanes from, Lanes to, Lanes share) {
  return hn::Add(from, hn::MulHigh(hn::ShiftLeft<1>(hn::Sub(to, from)), share));
}

HWY_INLINE Lanes Interpolate(const int16_t* entry, const Probe& probe) {
  const Tag tag;
  const Lanes across = hn::Set(tag, probe.share_across);
  const int16_t* beside = entry + probe.stride;
  return Mix(Mix(hn::LoadU(tag, entry), hn::LoadU(tag, beside), across),
             Mix(hn::LoadU(tag, entry + 1), hn::LoadU(tag, beside + 1), across),
             hn::Set(tag, probe.share_up));
}

HWY_INLINE Lanes DepthClearance(const Probe& probe, int entry) {
  const Tag tag;
  const Lanes limit = hn::Set(tag, static_cast<int16_t>(32000 >> probe.shift));
  const Lanes gap = hn::SaturatedSub(Interpolate(probe.clear + entry, probe),
                                     hn::Set(tag, probe.forward));
  return hn::MulHigh(
      hn::ShiftLeftSame(hn::Min(hn::Max(gap, hn::Neg(limit)), limit),
                        probe.shift),
      hn::LoadU(tag, probe.facing + entry));
}

HWY_INLINE void Vote(Lanes clearance, Lanes& largest, Lanes& second) {
  second = hn::Max(second, hn::Min(largest, clearance));
  largest = hn::Max(largest, clearance);
}

HWY_INLINE Lanes Verdict(Lanes largest, Lanes second, int16_t outvoted) {
  return hn::Max(second, hn::Sub(largest, hn::Set(Tag(), outvoted)));
}

}  // namespace

void CarveLanes(std::span<const Probe> probes, Volume::Extent extent,
                Outvoting outvoting, Volume::Level* levels) {
  const Tag tag;
  const hn::Rebind<Volume::Level, Tag> level_tag;
  const Lanes outside = hn::Set(tag, Volume::kOutside << kFineBits);
  const int step = static_cast<int>(hn::Lanes(tag));
  for (int z = extent.low; z < extent.high; z += step) {
    Lanes beside = hn::Neg(outside);
    Lanes second_beside = beside;
    Lanes before = beside;
    Lanes second_before = beside;
    const int end = std::min(z + step, extent.high);
    for (const Probe& probe : probes) {
      const int entry = probe.start + z;
      if (z < probe.core.low || end > probe.core.high) {
        Vote(Interpolate(probe.outline + entry, probe), beside, second_beside);
      }
      if (probe.clear == nullptr) continue;
      Vote(DepthClearance(probe, entry), before, second_before);
      // Above a roof, two views settle it.
      if (hn::AllTrue(tag, hn::Gt(second_before, outside))) break;
    }
    const Lanes verdict =
        hn::Max(Verdict(beside, second_beside, outvoting.outline),
                Verdict(before, second_before, outvoting.depth));
    const Lanes level = hn::ShiftRight<kFineBits>(hn::Min(verdict, outside));
    hn::StoreU(hn::DemoteTo(level_tag, level), level_tag,
               levels + (z - extent.low));
  }
}

}  // namespace eyebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyebake {

HWY_EXPORT(CarveLanes);

void CarveColumn(std::span<const Probe> probes, Volume::Extent extent,
                 Outvoting outvoting, Volume::Level* levels) {
  HWY_DYNAMIC_DISPATCH(CarveLanes)(probes, extent, outvoting, levels);
}

}  // namespace eyebake
#endif
