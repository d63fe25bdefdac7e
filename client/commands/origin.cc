#include "client/commands/origin.h"

#include <algorithm>

#include "client/import/import.h"
#include "client/out/inputs.h"
#include "common/status.h"
#include "proto/bake.pb.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

void AddToDigest(const PackedUnit& unit, Hasher& hasher) {
  hasher.Add(SharedSpec(unit.spec).SerializeAsString());
  for (const PackedPose& pose : unit.poses)
    hasher.Add(pose.bundle.digest.hex());
}

}  // namespace

std::vector<std::filesystem::path> InputFiles(const Roster& roster) {
  std::vector<std::filesystem::path> files = {roster.path};
  for (const RosterUnit& unit : roster.units) {
    std::ranges::move(ArtFiles(unit), std::back_inserter(files));
  }
  // The units of one game share most of theirs.
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

absl::StatusOr<v1::Origin> DescribeOrigin(const Roster& roster,
                                          const PackedRoster& packed,
                                          bool whole) {
  v1::Origin origin;
  origin.set_roster(PathKey(roster.path));
  origin.set_whole(whole);
  for (const auto& file : InputFiles(roster)) origin.add_inputs(PathKey(file));
  for (int index = 0; index < std::ssize(packed.units()); ++index) {
    const PackedRoster::Unit& entry = packed.units()[index];
    if (!entry.wanted) continue;
    ASSIGN_OR_RETURN(const PackedUnit unit, packed.Load(index));
    Hasher source;
    AddToDigest(unit, source);
    // A hull's model holds its turret, and a turret is cut to fit its hull.
    for (const int other : {entry.turret, entry.hull}) {
      if (other < 0) continue;
      ASSIGN_OR_RETURN(const PackedUnit kin, packed.Load(other));
      AddToDigest(kin, source);
    }
    (*origin.mutable_sources())[entry.name] = source.Finish().hex();
    for (const GameFile& file : unit.spec.game_files) {
      origin.add_inputs(PathKey(file.source));
      const bool holds_many =
          file.format == GameFile::Format::kLights ||
          (file.format == GameFile::Format::kAnim && file.scale == 1);
      if (!holds_many) continue;
      v1::Origin::Image& image = *origin.add_images();
      image.set_file(file.path);
      image.set_id(file.image_id);
      image.set_unit(entry.name);
    }
  }
  return origin;
}

}  // namespace eyebake
