#include "client/out/record.h"

#include <fcntl.h>

#include <nlohmann/json.hpp>

#include "common/digest.h"
#include "common/files.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

// Format 1 is an OUT without records.
constexpr int kFormat = 2;

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileRecord, digest, pending_digest, source,
                                   images)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, part, roster, retired, partial,
                                   files)

std::string DigestOfFile(const std::filesystem::path& path) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return "";
  const absl::StatusOr<UniqueFd> file = OpenFile(path, O_RDONLY);
  if (!file.ok()) return "";
  const absl::StatusOr<Digest> digest = Digest::OfFile(file->get());
  return digest.ok() ? digest->hex() : "";
}

std::string EncodeRecord(const Record& record) {
  nlohmann::json json = record;
  json["format"] = kFormat;
  return json.dump(1) + "\n";
}

absl::StatusOr<Record> ReadRecord(const std::filesystem::path& file) {
  try {
    const auto json = nlohmann::json::parse(ReadFile(file).value_or(""));
    if (const int format = json.at("format"); format > kFormat) {
      return InvalidArgument(
          "{} has format {}, and this eyebake knows up to {}; upgrade eyebake, "
          "or give -o another folder",
          file.native(), format, kFormat);
    }
    auto record = json.get<Record>();
    std::erase_if(record.files, [](const auto& entry) {
      return !IsContainedPath(entry.first);
    });
    return record;
  } catch (const nlohmann::json::exception&) {
    return Record();
  }
}

}  // namespace eyebake
