#include "client/commands/origin.h"

#include <algorithm>

#include "client/import/import.h"
#include "client/out/out_folder.h"
#include "common/wire/codec.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

void AddToDigest(const PackedUnit& unit, Hasher& hasher) {
  hasher.Add(Encode(SharedSpec(unit.spec)));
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

v1::Origin DescribeOrigin(const Roster& roster, const PackedRoster& packed,
                          bool whole) {
  v1::Origin origin;
  origin.set_roster(PathKey(roster.path));
  origin.set_whole(whole);
  for (const auto& file : InputFiles(roster)) origin.add_inputs(PathKey(file));
  for (const PackedRoster::Unit& unit : packed.units) {
    if (!unit.wanted) continue;
    Hasher source;
    AddToDigest(unit, source);
    // A hull's model holds its turret, and a turret is cut to fit its hull.
    for (const int other : {unit.turret, unit.hull}) {
      if (other >= 0) AddToDigest(packed.units[other], source);
    }
    (*origin.mutable_sources())[unit.spec.name] = source.Finish().hex();
    for (const GameFile& file : unit.spec.game_files) {
      origin.add_inputs(PathKey(file.source));
      const bool holds_many =
          file.format == GameFile::Format::kLights ||
          (file.format == GameFile::Format::kAnim && file.scale == 1);
      if (!holds_many) continue;
      v1::Origin::Image& image = *origin.add_images();
      image.set_file(file.path);
      image.set_id(file.image_id);
      image.set_unit(unit.spec.name);
    }
  }
  return origin;
}

}  // namespace eyebake
