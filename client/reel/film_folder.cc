#include "client/reel/film_folder.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/out/update.h"
#include "common/status.h"

namespace eyebake {
namespace {

bool IsOfFrames(const std::string& file) {
  return file.starts_with(kFramesFolder) || file == kSoundFile;
}
bool IsVideo(const std::string& file) {
  return IsOfFrames(file) || file == kVideoFile;
}

absl::Status Refuse(std::span<const std::string> objections) {
  constexpr size_t kMostListed = 10;
  if (objections.empty()) return absl::OkStatus();
  return Aborted(
      "{}{}",
      fmt::join(objections.first(std::min(objections.size(), kMostListed)),
                "\n"),
      objections.size() > kMostListed
          ? fmt::format("\nand {} more", objections.size() - kMostListed)
          : "");
}

}  // namespace

absl::StatusOr<FilmFolder> FilmFolder::Open(
    OutOptions options, std::span<const std::string> files) {
  ASSIGN_OR_RETURN(const OutFolder out, OutFolder::Open(options));
  ASSIGN_OR_RETURN(const Record record, out.Read(kFilmPart));
  std::vector<std::string> objections;
  for (const std::string& file : files) {
    if (auto objection = out.Objection(record, file))
      objections.push_back(*std::move(objection));
  }
  RETURN_IF_ERROR(Refuse(objections));
  ASSIGN_OR_RETURN(Drafts drafts, out.NewDrafts());
  return FilmFolder(
      std::move(options), std::move(drafts),
      record.files.contains(kVideoFile) || record.files.contains(FrameFile(0)));
}

std::filesystem::path FilmFolder::Draft(const std::string& file) {
  return written_[file] = drafts_.NewPath();
}

absl::Status FilmFolder::Write(const std::string& file,
                               std::string_view bytes) {
  return WriteFile(Draft(file), bytes);
}

void FilmFolder::DropVideo() {
  std::erase_if(written_,
                [](const auto& entry) { return IsVideo(entry.first); });
}

absl::Status FilmFolder::Commit() {
  ASSIGN_OR_RETURN(const OutFolder out, OutFolder::Open(options_));
  Update update{.drafts = written_};
  ASSIGN_OR_RETURN(update.before, out.Read(kFilmPart));
  update.after = update.before;
  if (written_.contains(FrameFile(0))) {
    std::erase_if(update.after.files,
                  [](const auto& entry) { return IsOfFrames(entry.first); });
  }
  for (const auto& [file, draft] : written_)
    update.after.files[file] = {DigestOfFile(draft)};
  ASSIGN_OR_RETURN(const UpdateResult result, Apply(update, out));
  return Refuse(result.objections);
}

std::string FrameFile(int frame) {
  return fmt::format("{}/{:06}.png", kFramesFolder, frame);
}

}  // namespace eyebake
