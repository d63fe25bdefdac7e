// What eyebake wrote into one part of OUT, and from what.

#ifndef EYEBAKE_CLIENT_OUT_RECORD_H_
#define EYEBAKE_CLIENT_OUT_RECORD_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "absl/status/statusor.h"

namespace eyebake {

// The folder of OUT that holds the records, the lock and the drafts.
inline constexpr char kRecordsFolder[] = ".eyebake";

// A part is updated as a whole. It is a unit's folder, the game's, or one of
// these, whose files lie in OUT itself.
inline constexpr char kReportPart[] = ".report";
inline constexpr char kFilmPart[] = ".film";

struct FileRecord {
  std::string digest;
  // What an update that was cut short may have put there instead.
  std::string pending_digest;
  // A digest of all that it was made from; empty if that is not known.
  std::string source;
  // In a game file that holds many images: the unit behind each that is baked.
  std::map<int, std::string> images;

  friend bool operator==(const FileRecord&, const FileRecord&) = default;
};

struct Record {
  std::string part;
  // The PathKey of the roster that baked it last; 0 if that is not known.
  uint64_t roster = 0;
  // That roster no longer has the unit.
  bool retired = false;
  // A job failed, so something is missing from it.
  bool partial = false;
  // By their paths within the part.
  std::map<std::string, FileRecord> files;

  friend bool operator==(const Record&, const Record&) = default;
};

// In hexadecimal. Empty unless it is a plain file that can be read.
std::string DigestOfFile(const std::filesystem::path& path);

std::string EncodeRecord(const Record& record);

// A record that is missing or damaged claims no files. InvalidArgument if a
// newer eyebake wrote it.
absl::StatusOr<Record> ReadRecord(const std::filesystem::path& file);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_OUT_RECORD_H_
