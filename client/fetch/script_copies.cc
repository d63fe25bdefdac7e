// A page on disk may run the scripts beside it, but read no other file. So the
// report gets a copy, as a script, of each file that it must decode itself.

#include <fcntl.h>

#include <algorithm>

#include "absl/strings/escaping.h"
#include "client/fetch/delivery.h"
#include "common/digest.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

// viewer/report/out_folder.ts reads them.
constexpr std::string_view kFolder = "report/scripts/";
constexpr const char* kCopied[] = {"unit.glb", "eye/depth.png",
                                   "report/art_depth.png"};

std::string CopyName(std::string file) {
  std::ranges::replace(file, '/', '_');
  return std::string(kFolder) + file + ".js";
}

// Returns the copy's digest.
absl::StatusOr<Digest> WriteCopy(const fs::path& from, const fs::path& to) {
  ASSIGN_OR_RETURN(const UniqueFd source, OpenFile(from, O_RDONLY));
  ASSIGN_OR_RETURN(const int64_t size, FileSize(source.get()));
  ASSIGN_OR_RETURN(PendingFile copy, PendingFile::Create(to));
  Hasher hasher;
  const auto append = [&](std::string_view text) {
    hasher.Add(text);
    return copy.Append(text);
  };
  RETURN_IF_ERROR(append("document.currentScript.base64 = [\n"));
  RETURN_IF_ERROR(
      ForEachPiece(source.get(), 0, size, [&](std::string_view piece) {
        return append('"' + absl::Base64Escape({piece.data(), piece.size()}) +
                      "\",\n");
      }));
  RETURN_IF_ERROR(append("];\n"));
  RETURN_IF_ERROR(copy.Commit());
  return hasher.Finish();
}

}  // namespace

absl::StatusOr<int> AddScriptCopies(Delivery& delivery, const OutFolder& out,
                                    Drafts& drafts) {
  Update& update = delivery.update;
  auto& files = update.after.files;
  const auto is_copy = [](const auto& entry) {
    return entry.first.starts_with(kFolder);
  };
  std::erase_if(files, is_copy);
  std::erase_if(update.drafts, is_copy);
  if (!files.contains(kArtSheet)) return 0;
  int count = 0;
  for (const std::string file : kCopied) {
    const auto original = files.find(file);
    if (original == files.end()) continue;
    ++count;
    const std::string name = CopyName(file);
    FileRecord& copy = files[name] = {.source = original->second.source};
    const auto earlier = update.before.files.find(file);
    const std::string found = DigestOfFile(out.PathOf(update.after, name));
    if (earlier != update.before.files.end() &&
        earlier->second == original->second && !update.drafts.contains(file) &&
        out.IsIntact(update.before, name)) {
      copy.digest = found;
      continue;
    }
    const fs::path draft = drafts.NewPath();
    const absl::StatusOr<Digest> digest =
        WriteCopy(delivery.PathOf(file, out), draft);
    RETURN_IF_ERROR(BlameOut(digest.status()));
    copy.digest = digest->hex();
    if (copy.digest != found) update.drafts[name] = draft;
  }
  return count;
}

}  // namespace eyebake
