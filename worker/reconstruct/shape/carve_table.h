// An orthographic view's field, laid out for the fast carve.
//
// A column of voxels falls on one column of the frame, and climbing it by a
// voxel always moves the same way up that column. So the frame is stored column
// by column, upside down, with one entry per voxel of height: whichever column
// of voxels asks, its values lie side by side in memory.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CARVE_TABLE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CARVE_TABLE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "worker/model/volume.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {

// The carve counts distance in quarters of a Volume::Level.
inline constexpr int kFineBits = 2;
inline constexpr float kFinePerVoxel =
    Volume::kLevelsPerVoxel * (1 << kFineBits);
// An outline that stands alone is overruled by up to this many pixels.
inline constexpr float kOutlineOutvoted = 0.4f;
// A column may be read, and written, this far past its end.
inline constexpr int kLaneOverrun = 128;

// Where one column of voxels falls in one table.
struct Probe {
  // Voxel z lies between the entries `start + z` and the next, of this column
  // and the one `stride` further on. The shares are in 1/32768.
  int start = 0;
  int stride = 0;
  int16_t share_across = 0;
  int16_t share_up = 0;
  // The column's own distance from the camera, on the scale of `clear`.
  int16_t forward = 0;
  // Brings a difference of `clear` to 1/1024 voxel.
  int16_t shift = 0;

  // These voxels are so far inside the outline that it has no say.
  Volume::Extent core;

  const int16_t* outline = nullptr;
  // Null without depth.
  const int16_t* clear = nullptr;
  const int16_t* facing = nullptr;
};

class CarveTable {
 public:
  CarveTable() = default;
  CarveTable(const ViewField& field, float voxel);

  // Fills in `probe` for the column through `ground`, which is in voxels, and
  // returns the part of that column which is in or near the outline.
  Volume::Extent Locate(glm::vec2 ground, Probe& probe) const;

 private:
  void FillOutline(const ViewField& field, float voxel);
  void FillDepth(const ViewField& field, float voxel);

  // From a place on the ground to a table's column, and to its level distance
  // from the camera in voxels.
  glm::vec2 across_{0};
  float first_column_ = 0;
  glm::vec2 forward_{0};
  // The entry for voxel z is z + forward * rise_ + first_entry_.
  float rise_ = 0;
  float first_entry_ = 0;
  int stride_ = 0;
  // The frame's row for each entry.
  std::vector<float> rows_;
  int depth_bits_ = 0;

  // Per pair of neighbouring columns, the entries in or near the outline.
  std::vector<Volume::Extent> spans_;
  // Likewise, the longest run of entries that lie deep inside it.
  std::vector<Volume::Extent> cores_;
  std::vector<int16_t> outline_;
  // The level distance up to which the ray is empty, in voxels << depth_bits_.
  std::vector<int16_t> clear_;
  std::vector<int16_t> facing_;
};

inline Volume::Extent CarveTable::Locate(glm::vec2 ground, Probe& probe) const {
  // Keeps the entry positive, so that truncation rounds it down.
  constexpr int kFar = 1 << 15;
  const float column = glm::dot(ground, across_) + first_column_;
  const int left = static_cast<int>(column);
  if (column < 0 || left >= std::ssize(spans_)) return {};
  const float forward = glm::dot(ground, forward_);
  const double entry = double{forward * rise_ + first_entry_} + kFar;
  const int below = static_cast<int>(entry);

  probe.start = left * stride_ + below - kFar;
  probe.stride = stride_;
  probe.share_across = static_cast<int16_t>((column - left) * 32767);
  probe.share_up = static_cast<int16_t>((entry - below) * 32767);
  probe.forward = static_cast<int16_t>(
      glm::clamp(forward * (1 << depth_bits_), -32000.0f, 32000.0f));
  probe.shift = static_cast<int16_t>(10 - depth_bits_);
  probe.outline = outline_.data();
  probe.clear = clear_.empty() ? nullptr : clear_.data();
  probe.facing = facing_.data();
  const Volume::Extent core = cores_[left];
  probe.core = {core.low - below + kFar, core.high - 1 - below + kFar};
  const Volume::Extent span = spans_[left];
  return {span.low - below + kFar, span.high - below + kFar};
}

// How far the second most sceptical view overrules the first, in fine steps.
struct Outvoting {
  int16_t outline = 0;
  int16_t depth = 0;
};

// Writes the verdict of all `probes` for the voxels of `extent`, which every
// probe must cover. `levels` has room for kLaneOverrun more. Every vector unit
// gives the same levels.
void CarveColumn(std::span<const Probe> probes, Volume::Extent extent,
                 Outvoting outvoting, Volume::Level* levels);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CARVE_TABLE_H_
