// A unit's file is its bundles, an ImportRecord, the record's digest and the
// record's size.

#include "client/plan/packed_unit.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <chrono>
#include <ctime>
#include <glm/common.hpp>

#include "client/import/import.h"
#include "common/bytes.h"
#include "common/files.h"
#include "common/status.h"
#include "common/version/version.h"
#include "common/wire/bundle.h"
#include "common/wire/spec.h"
#include "proto/bake.pb.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kTrailerBytes = Digest::kHexDigits + sizeof(int64_t);

// Some file systems keep times to two seconds, so a file saved this lately
// could be saved again without its stamp changing.
bool AnySavedJustNow(const std::vector<fs::path>& files) {
  return std::ranges::any_of(
      files, [now = time(nullptr)](const fs::path& file) {
        struct stat info {};
        return stat(file.c_str(), &info) == 0 && info.st_mtim.tv_nsec == 0 &&
               std::abs(now - info.st_mtim.tv_sec) <= 2;
      });
}

void Measure(const PoseArt& art, v1::ImportRecord::Pose& pose) {
  for (const Frame& frame : art.frames) {
    if (frame.color.empty()) continue;
    pose.set_views(pose.views() + 1);
    pose.set_width(std::max(pose.width(), frame.color.width()));
    pose.set_height(std::max(pose.height(), frame.color.height()));
    const glm::vec2 reach = glm::max(
        frame.pivot,
        glm::vec2(frame.color.width(), frame.color.height()) - frame.pivot);
    pose.set_reach_x(std::max(pose.reach_x(), reach.x));
    pose.set_reach_y(std::max(pose.reach_y(), reach.y));
    pose.set_pixels(pose.pixels() + std::ssize(frame.color.pixels()));
    pose.set_covered_pixels(
        pose.covered_pixels() +
        std::ranges::count_if(frame.color.pixels(),
                              [](Rgba pixel) { return pixel.a != 0; }));
    ForEachLayer(frame, [&](const auto& layer) {
      pose.set_layer_bytes(pose.layer_bytes() + layer.pixels().size_bytes());
    });
    if (std::ranges::any_of(frame.depth.pixels(), std::identity())) {
      pose.set_has_depth(true);
    }
  }
}

absl::StatusOr<PackedRecord> Recall(const fs::path& path,
                                    const std::string& fingerprint) {
  ASSIGN_OR_RETURN(const UniqueFd file, OpenFile(path, O_RDONLY));
  ASSIGN_OR_RETURN(int64_t end, FileSize(file.get()));
  end -= kTrailerBytes;
  ASSIGN_OR_RETURN(const std::string trailer,
                   ReadAt(file.get(), end, kTrailerBytes));
  const auto size = ByteReader(trailer, Digest::kHexDigits).Read<int64_t>();
  if (size < 0 || size > end) return DataLoss("damaged");
  ASSIGN_OR_RETURN(const std::string bytes,
                   ReadAt(file.get(), end - size, size));
  v1::ImportRecord record;
  if (!trailer.starts_with(Digest::Of(bytes).hex()) ||
      !record.ParseFromString(bytes) || record.fingerprint() != fingerprint) {
    return NotFound("damaged or out of date");
  }
  futimens(file.get(), nullptr);
  return PackedRecord{path, bytes};
}

// Cancelled if the art has problems; any other error is the cache's.
absl::StatusOr<PackedRecord> Import(const RosterUnit& unit,
                                    const fs::path& path,
                                    const std::string& fingerprint,
                                    Problems& problems) {
  ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(path));
  v1::ImportRecord record;
  absl::Status written;
  const auto pack = [&](const PoseArt& art) {
    const std::string bundle = EncodeBundle(art.frames);
    v1::ImportRecord::Pose& pose = *record.add_poses();
    pose.set_digest(Digest::Of(bundle).hex());
    pose.set_size(std::ssize(bundle));
    Measure(art, pose);
    written.Update(file.Append(bundle));
  };
  const std::optional<UnitSpec> spec = ImportUnit(unit, pack, problems);
  if (!spec) return absl::CancelledError();
  RETURN_IF_ERROR(written);

  *record.mutable_unit() = ToProto(*spec);
  record.set_fingerprint(fingerprint);
  const std::string bytes = record.SerializeAsString();
  std::string trailer = Digest::Of(bytes).hex();
  AppendBytes<int64_t>(std::ssize(bytes), trailer);
  RETURN_IF_ERROR(file.Append(bytes + trailer));
  RETURN_IF_ERROR(file.Commit());
  return PackedRecord{path, bytes};
}

}  // namespace

v1::UnitSpec SharedSpec(const UnitSpec& spec) {
  v1::UnitSpec message = ToProto(spec);
  for (v1::GameFile& file : *message.mutable_game_files()) file.clear_source();
  return message;
}

absl::StatusOr<PackedUnit> PackedRecord::Unpack() const {
  v1::ImportRecord record;
  if (!record.ParseFromString(bytes)) {
    return Internal("the record of {} is damaged", file.native());
  }
  PackedUnit unit{.spec = FromProto(record.unit()), .file = file};
  int64_t offset = 0;
  for (const v1::ImportRecord::Pose& pose : record.poses()) {
    ASSIGN_OR_RETURN(Digest digest, Digest::Parse(pose.digest()));
    unit.poses.push_back({{std::move(digest), pose.size()},
                          offset,
                          {pose.views(),
                           pose.width(),
                           pose.height(),
                           pose.pixels(),
                           pose.covered_pixels(),
                           pose.layer_bytes(),
                           pose.has_depth(),
                           {pose.reach_x(), pose.reach_y()}}});
    offset += pose.size();
  }
  return unit;
}

std::string FileStamps(const std::vector<fs::path>& files) {
  Hasher stamps;
  for (const fs::path& file : files) {
    struct stat info {};
    stat(file.c_str(), &info);
    stamps.Add(fmt::format("{} {} {} {}.{} {}.{}\n", file.native(), info.st_ino,
                           info.st_size, info.st_mtim.tv_sec,
                           info.st_mtim.tv_nsec, info.st_ctim.tv_sec,
                           info.st_ctim.tv_nsec));
  }
  return stamps.Finish().hex();
}

std::optional<PackedRecord> PackUnit(const RosterUnit& unit,
                                     const fs::path& cache,
                                     Problems& problems) {
  std::error_code ignored;
  const fs::path roster = fs::absolute(unit.roster_path, ignored);
  const fs::path path =
      cache / Digest::Of(roster.native() + "\n" + unit.name).hex();
  // Taken before the files are read, so that a save meanwhile shows next time.
  const std::vector<fs::path> files = ArtFiles(unit);
  const std::string fingerprint =
      AnySavedJustNow(files)
          ? RandomToken()
          : Digest::Of(fmt::format("{}\n{}\n{}", ImporterVersion(),
                                   FileStamps(files), unit.recipe))
                .hex();

  absl::StatusOr<PackedRecord> packed = Recall(path, fingerprint);
  if (!packed.ok() || unit.unreadable) {
    packed = Import(unit, path, fingerprint, problems);
  }
  if (packed.ok()) return *std::move(packed);
  if (!absl::IsCancelled(packed.status())) {
    problems.push_back(
        {cache, 0,
         fmt::format("cannot keep decoded art here ({}); make room, or give "
                     "--data another folder",
                     Message(packed.status()))});
  }
  return std::nullopt;
}

void PrunePackedUnits(const fs::path& cache) {
  RemoveAbandonedDrafts(cache);
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(30);
  std::error_code error;
  for (fs::directory_iterator it(cache, error), end; !error && it != end;
       it.increment(error)) {
    const bool ours = Digest::Parse(it->path().filename().native()).ok();
    if (ours && it->last_write_time(error) < oldest) fs::remove(*it, error);
  }
}

}  // namespace eyebake
