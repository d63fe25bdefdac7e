#include "client/out/update.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

absl::Status Move(const fs::path& from, const fs::path& to) {
  if (rename(from.c_str(), to.c_str()) == 0) return absl::OkStatus();
  if (errno != EXDEV) return ErrnoStatus(to.native());
  // The part's folder is a link to another disk.
  ASSIGN_OR_RETURN(const UniqueFd source, OpenFile(from, O_RDONLY));
  ASSIGN_OR_RETURN(const int64_t size, FileSize(source.get()));
  ASSIGN_OR_RETURN(PendingFile copy, PendingFile::Create(to));
  RETURN_IF_ERROR(
      ForEachPiece(source.get(), 0, size,
                   [&](std::string_view piece) { return copy.Append(piece); }));
  return copy.Commit();
}

Record HalfwayRecord(const Update& update, const OutFolder& out) {
  Record halfway = update.before;
  for (const auto& [file, draft] : update.drafts) {
    FileRecord& entry = halfway.files[file];
    if (!entry.pending_digest.empty())
      entry.digest = DigestOfFile(out.PathOf(halfway, file));
    entry.pending_digest = update.after.files.at(file).digest;
  }
  return halfway;
}

absl::Status Swap(const Update& update,
                  const std::vector<std::string>& unwanted,
                  const OutFolder& out) {
  const auto path = [&](const std::string& file) {
    return out.PathOf(update.after, file);
  };
  for (const auto& [file, draft] : update.drafts) {
    RETURN_IF_ERROR(MakeFolders(path(file).parent_path()));
  }
  if (!update.drafts.empty())
    RETURN_IF_ERROR(out.Write(HalfwayRecord(update, out)));

  std::error_code ignored;
  const auto index = update.drafts.find(update.index);
  const bool new_index = index != update.drafts.end();
  if (new_index && update.drafts.size() + unwanted.size() > 1)
    fs::remove(path(update.index), ignored);
  for (const auto& [file, draft] : update.drafts) {
    if (file != update.index) RETURN_IF_ERROR(Move(draft, path(file)));
  }
  for (const std::string& file : unwanted) {
    fs::remove(path(file), ignored);
    if (fs::path(file).has_parent_path())
      rmdir(path(file).parent_path().c_str());
  }
  if (new_index) RETURN_IF_ERROR(Move(index->second, path(update.index)));
  return out.Write(update.after);
}

}  // namespace

absl::StatusOr<UpdateResult> Apply(const Update& update, const OutFolder& out) {
  UpdateResult result;
  const auto objects = [&](const std::string& file) {
    const std::optional<std::string> objection =
        out.Objection(update.before, file);
    if (objection) result.objections.push_back(*objection);
    return objection.has_value();
  };
  for (const auto& [file, draft] : update.drafts) {
    const fs::path path = out.PathOf(update.after, file);
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
      return InvalidArgument("{} is a folder; move it away", path.native());
    }
    objects(file);
  }
  if (!result.objections.empty()) return result;

  std::vector<std::string> unwanted;
  for (const auto& [file, entry] : update.before.files) {
    if (!update.after.files.contains(file) && !objects(file))
      unwanted.push_back(file);
  }
  result.applied = true;
  if (update.drafts.empty() && update.after == update.before) return result;
  RETURN_IF_ERROR(BlameOut(Swap(update, unwanted, out)));
  return result;
}

}  // namespace eyebake
