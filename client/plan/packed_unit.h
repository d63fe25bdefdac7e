// A unit's art as bundles on disk, kept so that art is decoded only when it
// has changed.

#ifndef EYEBAKE_CLIENT_PLAN_PACKED_UNIT_H_
#define EYEBAKE_CLIENT_PLAN_PACKED_UNIT_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/roster/roster.h"
#include "common/digest.h"

namespace eyebake {

// What a pose's jobs will have to hold.
struct PoseSize {
  // Frames that are not empty.
  int views = 0;
  // Over all frames.
  int64_t pixels = 0;
  int64_t covered_pixels = 0;
  int64_t layer_bytes = 0;
  bool has_depth = false;
  // How far the frames reach from their pivots, to the side and up or down.
  glm::vec2 reach{0};
};

struct PackedBlob {
  BlobRef blob;
  // Where it lies in PackedUnit::file.
  int64_t offset = 0;
};

struct PackedPose {
  PackedBlob art;
  // The artist's corrections, and their size once they are unpacked.
  std::optional<PackedBlob> painted;
  std::optional<PackedBlob> sculpt;
  int64_t correction_bytes = 0;
  PoseSize size;
  // As ShareSolids() has it.
  int solid_of = 0;
};

struct PackedUnit {
  UnitSpec spec;
  // One per spec.poses.
  std::vector<PackedPose> poses;
  std::filesystem::path file;
};

// Without what only the client needs, which would keep two people's jobs apart.
UnitSpec SharedSpec(UnitSpec spec);

// Changes whenever one of the files is saved, replaced or removed. It reads
// only their metadata, and needs no file events.
std::string FileStamps(const std::vector<std::filesystem::path>& files);

// Imports the unit into `cache`, unless it is there from the same keys and
// files. Gives nullopt if it adds problems. Thread-safe for different units.
std::optional<PackedUnit> PackUnit(const RosterUnit& unit,
                                   const std::filesystem::path& cache,
                                   Problems& problems);

// Removes the units that have not been baked for a month.
void PrunePackedUnits(const std::filesystem::path& cache);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_PACKED_UNIT_H_
