#include "client/fetch/out_folder.h"

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/str_split.h"
#include "client/fetch/out_file.h"
#include "client/fetch/unit_folder.h"
#include "common/names.h"
#include "common/status.h"
#include "common/viewer/report_page.h"
#include "common/wire/ports.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

// About as many are listed in memory, and asked for in one call.
constexpr int kFilesAtOnce = 250;

struct FileList {
  void Add(const Manifest::File& file) {
    paths.push_back(fmt::format("{}/{}", file.folder, file.name));
    blobs.push_back(file.blob);
  }

  std::vector<std::string> paths;
  std::vector<BlobRef> blobs;
};

class FileReceiver : public BlobReceiver {
 public:
  FileReceiver(const fs::path& out, const FileList& files)
      : out_(out), files_(files) {}

  absl::Status Begin(size_t index) override {
    file_.reset();
    auto file = PendingFile::Create(out_ / files_.paths[index]);
    if (!file.ok()) return BlameOut(file.status());
    file_.emplace(*std::move(file));
    return absl::OkStatus();
  }

  absl::Status Append(std::string_view piece) override {
    return BlameOut(file_->Append(piece));
  }

  absl::Status End(size_t index, bool sound) override {
    if (sound) return BlameOut(file_->Commit());
    losses_.Update(DataLoss("the farm has lost {}", files_.paths[index]));
    return absl::OkStatus();
  }

  const absl::Status& losses() const { return losses_; }

 private:
  const fs::path& out_;
  const FileList& files_;
  std::optional<PendingFile> file_;
  absl::Status losses_;
};

class MemoryReceiver : public BlobReceiver {
 public:
  using Taker = std::function<absl::Status(size_t, std::string)>;

  explicit MemoryReceiver(const Taker& take) : take_(take) {}

  absl::Status Begin(size_t /*index*/) override {
    bytes_.clear();
    return absl::OkStatus();
  }

  absl::Status Append(std::string_view piece) override {
    bytes_ += piece;
    return absl::OkStatus();
  }

  // Goes on past a loss, so that the farm learns of them all in one round.
  absl::Status End(size_t index, bool sound) override {
    if (!sound) losses_.Update(DataLoss("the farm has lost a result"));
    return losses_.ok() ? take_(index, std::move(bytes_)) : absl::OkStatus();
  }

  const absl::Status& losses() const { return losses_; }

 private:
  const Taker& take_;
  std::string bytes_;
  absl::Status losses_;
};

// Each unit.json, and game files' warnings, are read rather than copied.
bool IsNote(const Manifest::File& file) {
  return file.name == "unit.json" || file.name.ends_with(port::kWarningsSuffix);
}

absl::Status Copy(const fs::path& out, const FileList& files,
                  FarmClient& farm) {
  std::set<fs::path> folders;
  for (const std::string& path : files.paths)
    folders.insert((out / path).parent_path());
  for (const fs::path& folder : folders) RemoveAbandonedDrafts(folder);
  FileReceiver receiver(out, files);
  RETURN_IF_ERROR(farm.Download(files.blobs, receiver));
  return receiver.losses();
}

absl::Status CopyChangedFiles(const fs::path& out, const Manifest& manifest,
                              FarmClient& farm) {
  FileList files;
  // Goes on past a loss, so that the farm learns of them all in one round.
  absl::Status losses;
  const auto copy = [&] {
    absl::Status status = Copy(out, std::exchange(files, {}), farm);
    if (!absl::IsDataLoss(status)) return status;
    losses.Update(status);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(manifest.ForEach([&](const Manifest::File& file) {
    if (!IsNote(file) && !Holds(out / file.folder / file.name, file.blob)) {
      files.Add(file);
    }
    return std::ssize(files.paths) < kFilesAtOnce ? absl::OkStatus() : copy();
  }));
  RETURN_IF_ERROR(copy());
  return losses;
}

// Some whole folders of a manifest.
struct Folders {
  FileList notes;
  std::map<std::string, std::set<std::string>> files;
  int file_count = 0;
};

absl::Status TakeNote(const fs::path& out, const Folders& folders,
                      const std::string& path, const std::string& text,
                      Fetched& fetched) {
  std::string subject;
  std::vector<std::string> warnings;
  if (path.ends_with(port::kWarningsSuffix)) {
    subject = path.substr(0, path.size() - port::kWarningsSuffix.size());
    warnings = absl::StrSplit(text, '\n', absl::SkipEmpty());
  } else {
    subject = fs::path(path).parent_path();
    const std::set<std::string>& files = folders.files.at(subject);
    ASSIGN_OR_RETURN(warnings, UpdateUnitFolder(out / subject, text, files));
    fetched.units.push_back(subject);
    if (files.contains("report/art.png")) fetched.report = out / "index.html";
  }
  for (const std::string& warning : warnings) {
    fetched.warnings.push_back(
        fmt::format("{}: {}", subject, Printable(warning)));
  }
  return absl::OkStatus();
}

absl::StatusOr<Fetched> TakeNotes(const fs::path& out, const Manifest& manifest,
                                  FarmClient& farm) {
  Fetched fetched;
  Folders folders;
  const auto take = [&] {
    const Folders full = std::exchange(folders, {});
    return FetchEach(
        full.notes.blobs, farm, [&](size_t i, const std::string& text) {
          return TakeNote(out, full, full.notes.paths[i], text, fetched);
        });
  };
  RETURN_IF_ERROR(
      manifest.ForEach([&](const Manifest::File& file) -> absl::Status {
        if (folders.file_count >= kFilesAtOnce &&
            !folders.files.contains(file.folder)) {
          RETURN_IF_ERROR(take());
        }
        folders.files[file.folder].insert(file.name);
        ++folders.file_count;
        if (IsNote(file)) folders.notes.Add(file);
        fetched.files += !file.name.ends_with(port::kWarningsSuffix);
        return absl::OkStatus();
      }));
  RETURN_IF_ERROR(take());
  return fetched;
}

absl::Status WriteReport(const fs::path& out, const fs::path& path) {
  const std::vector<std::string> units = ReportableUnits(out);
  return WriteIfChanged(path, [&](const ByteSink& sink) -> absl::Status {
    RETURN_IF_ERROR(sink(ReportPageStart()));
    for (const std::string& unit : units) {
      const std::string json = ReadFile(out / unit / "unit.json").value_or("");
      RETURN_IF_ERROR(sink(ReportPageUnit(json)));
    }
    return sink(ReportPageEnd());
  });
}

}  // namespace

absl::StatusOr<Fetched> FetchInto(const fs::path& out, const Manifest& manifest,
                                  FarmClient& farm) {
  RETURN_IF_ERROR(manifest.Check());
  RETURN_IF_ERROR(BlameOut(MakeFolders(out)));
  RETURN_IF_ERROR(CopyChangedFiles(out, manifest, farm));
  // Last, so that a game that sees a new unit.json finds its files, and its
  // turret's.
  ASSIGN_OR_RETURN(Fetched fetched, TakeNotes(out, manifest, farm));
  if (!fetched.report.empty())
    RETURN_IF_ERROR(WriteReport(out, fetched.report));
  return fetched;
}

absl::Status FetchEach(
    std::span<const BlobRef> blobs, FarmClient& farm,
    const std::function<absl::Status(size_t index, std::string bytes)>& take) {
  MemoryReceiver receiver(take);
  RETURN_IF_ERROR(farm.Download(blobs, receiver));
  return receiver.losses();
}

}  // namespace eyebake
