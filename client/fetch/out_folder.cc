#include "client/fetch/out_folder.h"

#include <fcntl.h>

#include <map>
#include <set>

#include "absl/strings/str_split.h"
#include "client/fetch/unit_folder.h"
#include "common/names.h"
#include "common/status.h"
#include "common/viewer/report_page.h"
#include "common/wire/ports.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

struct FileList {
  void Add(std::string path, BlobRef blob) {
    paths.push_back(std::move(path));
    blobs.push_back(std::move(blob));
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

bool Holds(const fs::path& path, const BlobRef& blob) {
  const absl::StatusOr<UniqueFd> file = OpenFile(path, O_RDONLY | O_NONBLOCK);
  if (!file.ok() || FileSize(file->get()).value_or(-1) != blob.size)
    return false;
  const absl::StatusOr<Digest> digest = Digest::OfFile(file->get());
  return digest.ok() && *digest == blob.digest;
}

// A manifest, sorted by what is to be done with each file.
struct Work {
  // Not in OUT yet, or different there.
  FileList copies;
  // Read rather than copied: each unit.json, and game files' warnings.
  FileList notes;
  // Per top folder, its files.
  std::map<std::string, std::set<std::string>> folders;
};

absl::StatusOr<Work> SortOut(const fs::path& out,
                             const v1::Manifest& manifest) {
  Work work;
  for (const v1::NamedBlob& file : manifest.files()) {
    const std::string& path = file.name();
    const size_t slash = path.find('/');
    if (!IsContainedPath(path) || slash == std::string::npos) {
      return PermissionDenied(
          "the farm sent the path '{}', which is not in a unit's folder; "
          "nothing was written",
          Printable(path));
    }
    ASSIGN_OR_RETURN(BlobRef blob, ParseBlob(file.blob()));
    const std::string name = path.substr(slash + 1);
    work.folders[path.substr(0, slash)].insert(name);
    if (name == "unit.json" || name.ends_with(port::kWarningsSuffix)) {
      work.notes.Add(path, std::move(blob));
    } else if (!Holds(out / path, blob)) {
      work.copies.Add(path, std::move(blob));
    }
  }
  return work;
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

absl::Status TakeNote(const fs::path& out, const Work& work,
                      const std::string& path, const std::string& text,
                      Fetched& fetched) {
  std::string subject;
  std::vector<std::string> warnings;
  if (path.ends_with(port::kWarningsSuffix)) {
    subject = path.substr(0, path.size() - port::kWarningsSuffix.size());
    warnings = absl::StrSplit(text, '\n', absl::SkipEmpty());
    --fetched.files;
  } else {
    subject = fs::path(path).parent_path();
    const std::set<std::string>& files = work.folders.at(subject);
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

}  // namespace

absl::StatusOr<Fetched> FetchInto(const fs::path& out,
                                  const v1::Manifest& manifest,
                                  FarmClient& farm) {
  ASSIGN_OR_RETURN(const Work work, SortOut(out, manifest));
  RETURN_IF_ERROR(BlameOut(MakeFolders(out)));
  RETURN_IF_ERROR(Copy(out, work.copies, farm));
  // Last, so that a game that sees a new unit.json finds its files.
  Fetched fetched{.files = manifest.files_size()};
  RETURN_IF_ERROR(
      FetchEach(work.notes.blobs, farm, [&](size_t i, const std::string& text) {
        return TakeNote(out, work, work.notes.paths[i], text, fetched);
      }));
  if (!fetched.report.empty()) {
    RETURN_IF_ERROR(
        WriteIfChanged(fetched.report, ReportPage(ReportableUnits(out))));
  }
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
