// A unit's file is its blobs, an ImportRecord, the digest of that and of
// what it was imported from, and the record's size.

#include "client/plan/packed_unit.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <chrono>
#include <ctime>
#include <glm/common.hpp>

#include "client/import/import.h"
#include "client/plan/shared_solids.h"
#include "common/bytes.h"
#include "common/files.h"
#include "common/status.h"
#include "common/version/version.h"
#include "common/wire/bundle.h"
#include "common/wire/sculpt_blob.h"
#include "common/wire/spec_fields.h"
#include "proto/bake.pb.h"

namespace eyebake {

struct RecordedBlob {
  std::string digest;
  int64_t bytes = 0;
  int64_t offset = 0;
};

struct ImportRecord {
  struct Pose {
    RecordedBlob art;
    PoseSize size;
    int solid_of = 0;
    std::optional<RecordedBlob> painted;
    std::optional<RecordedBlob> sculpt;
    int64_t correction_bytes = 0;
  };
  UnitSpec unit;
  std::vector<Pose> poses;
};

auto Fields(Is<RecordedBlob> auto& v) {
  return std::tie(v.digest, v.bytes, v.offset);
}
auto Fields(Is<ImportRecord::Pose> auto& v) {
  return std::tie(v.art, v.painted, v.sculpt, v.size.views, v.size.pixels,
                  v.size.covered_pixels, v.size.layer_bytes, v.size.has_depth,
                  v.size.reach.x, v.size.reach.y, v.solid_of,
                  v.correction_bytes);
}
auto Fields(Is<ImportRecord> auto& v) { return std::tie(v.unit, v.poses); }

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

PoseSize Measure(const PoseArt& art) {
  PoseSize size;
  for (const Frame& frame : art.frames) {
    if (frame.color.empty()) continue;
    ++size.views;
    const glm::vec2 extent(frame.color.width(), frame.color.height());
    size.reach =
        glm::max(size.reach, glm::max(frame.pivot, extent - frame.pivot));
    size.pixels += std::ssize(frame.color.pixels());
    size.covered_pixels +=
        std::ranges::count_if(frame.color.pixels(), &Rgba::a);
    ForEachLayer(frame, [&](const auto& layer) {
      size.layer_bytes += layer.pixels().size_bytes();
    });
    size.has_depth |=
        std::ranges::any_of(frame.depth.pixels(), std::identity());
  }
  return size;
}

int64_t UnpackedBytes(const PoseCorrections& corrections) {
  size_t bytes = 0;
  for (const Frame& cell : corrections.painted)
    bytes += cell.color.pixels().size_bytes();
  if (const Sculpt* sculpt = corrections.sculpt) {
    for (const Sculpt::Part& part : sculpt->parts)
      bytes += std::span(part.corners).size_bytes();
    for (const Image<Rgba>& texture : sculpt->textures)
      bytes += texture.pixels().size_bytes();
  }
  return static_cast<int64_t>(bytes);
}

absl::StatusOr<PackedBlob> Unpack(const RecordedBlob& blob) {
  ASSIGN_OR_RETURN(Digest digest, Digest::Parse(blob.digest));
  return PackedBlob{{std::move(digest), blob.bytes}, blob.offset};
}

absl::StatusOr<PackedUnit> Unpack(ImportRecord record, const fs::path& path) {
  PackedUnit unit{.spec = std::move(record.unit), .file = path};
  for (const ImportRecord::Pose& pose : record.poses) {
    ASSIGN_OR_RETURN(PackedBlob art, Unpack(pose.art));
    PackedPose packed{.art = std::move(art),
                      .correction_bytes = pose.correction_bytes,
                      .size = pose.size,
                      .solid_of = pose.solid_of};
    if (pose.painted) {
      ASSIGN_OR_RETURN(packed.painted, Unpack(*pose.painted));
    }
    if (pose.sculpt) {
      ASSIGN_OR_RETURN(packed.sculpt, Unpack(*pose.sculpt));
    }
    unit.poses.push_back(std::move(packed));
  }
  return unit;
}

absl::StatusOr<PackedUnit> Recall(const fs::path& path,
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
  if (!trailer.starts_with(Digest::Of(bytes + fingerprint).hex()))
    return NotFound("damaged or out of date");
  futimens(file.get(), nullptr);
  ASSIGN_OR_RETURN(ImportRecord record,
                   DecodeAs<v1::ImportRecord, ImportRecord>(bytes));
  return Unpack(std::move(record), path);
}

// Cancelled if the art has problems; any other error is the cache's.
absl::StatusOr<PackedUnit> Import(const RosterUnit& unit, const fs::path& path,
                                  const std::string& fingerprint,
                                  Problems& problems) {
  ASSIGN_OR_RETURN(PendingFile file, PendingFile::Create(path));
  ImportRecord record;
  absl::Status written;
  std::vector<RowSpans> outlines;
  int64_t end = 0;
  const auto append = [&](const std::string& bytes) {
    written.Update(file.Append(bytes));
    return RecordedBlob{Digest::Of(bytes).hex(), std::ssize(bytes),
                        std::exchange(end, end + std::ssize(bytes))};
  };
  const auto pack = [&](const PoseArt& art) {
    record.poses.push_back({append(EncodeBundle(art.frames)), Measure(art)});
    outlines.emplace_back(art);
  };
  const auto correct = [&](int index, const PoseCorrections& corrections) {
    ImportRecord::Pose& pose = record.poses[index];
    const auto& [painted, sculpt] = corrections;
    if (!painted.empty()) pose.painted = append(EncodeBundle(painted));
    if (sculpt != nullptr) pose.sculpt = append(EncodeSculpt(*sculpt));
    pose.correction_bytes = UnpackedBytes(corrections);
  };
  std::optional<UnitSpec> spec = ImportUnit(unit, pack, problems, correct);
  if (!spec) return absl::CancelledError();
  RETURN_IF_ERROR(written);
  record.unit = *std::move(spec);
  const std::vector<int> solid_of = ShareSolids(outlines);
  for (size_t i = 0; i < solid_of.size(); ++i)
    record.poses[i].solid_of = solid_of[i];

  const std::string bytes = EncodeAs<v1::ImportRecord>(record);
  std::string trailer = Digest::Of(bytes + fingerprint).hex();
  AppendBytes<int64_t>(std::ssize(bytes), trailer);
  RETURN_IF_ERROR(file.Append(bytes + trailer));
  RETURN_IF_ERROR(file.Commit());
  return Unpack(std::move(record), path);
}

}  // namespace

UnitSpec SharedSpec(UnitSpec spec) {
  for (GameFile& file : spec.game_files) file.source.clear();
  return spec;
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

std::optional<PackedUnit> PackUnit(const RosterUnit& unit,
                                   const fs::path& cache, Problems& problems) {
  std::error_code ignored;
  const fs::path roster = fs::absolute(unit.roster_path, ignored);
  const fs::path path =
      cache / Digest::Of(roster.native() + "\n" + unit.name).hex();
  // Taken before the files are read, so that a save meanwhile shows next time.
  const std::vector<fs::path> files = ArtFiles(unit);
  const std::string fingerprint =
      AnySavedJustNow(files)
          ? RandomToken()
          : Digest::Of(fmt::format("{}\n{}\n{}", StageVersion("import"),
                                   FileStamps(files), unit.recipe))
                .hex();

  absl::StatusOr<PackedUnit> packed = Recall(path, fingerprint);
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
