#include "client/fetch/download.h"

#include <optional>
#include <utility>

#include "client/out/out_folder.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

// Writes each blob to its path, or if there are none, hands it to `take`.
class Receiver : public BlobReceiver {
 public:
  using Taker = std::function<absl::Status(size_t, std::string)>;

  Receiver(std::span<const fs::path> paths, Taker take)
      : paths_(paths), take_(std::move(take)) {}

  absl::Status Run(std::span<const BlobRef> blobs, FarmClient& farm) {
    RETURN_IF_ERROR(farm.Download(blobs, *this));
    return lost_ ? DataLoss("the farm has lost a result") : absl::OkStatus();
  }

  absl::Status Begin(size_t index) override {
    bytes_.clear();
    file_.reset();
    if (paths_.empty()) return absl::OkStatus();
    auto file = PendingFile::Create(paths_[index]);
    if (!file.ok()) return BlameOut(file.status());
    file_.emplace(*std::move(file));
    return absl::OkStatus();
  }

  absl::Status Append(std::string_view piece) override {
    if (file_) return BlameOut(file_->Append(piece));
    bytes_ += piece;
    return absl::OkStatus();
  }

  absl::Status End(size_t index, bool sound) override {
    lost_ |= !sound;
    if (file_) return sound ? BlameOut(file_->Commit()) : absl::OkStatus();
    return lost_ ? absl::OkStatus() : take_(index, std::move(bytes_));
  }

 private:
  const std::span<const fs::path> paths_;
  const Taker take_;
  std::optional<PendingFile> file_;
  std::string bytes_;
  bool lost_ = false;
};

}  // namespace

absl::Status DownloadEach(
    std::span<const BlobRef> blobs, FarmClient& farm,
    const std::function<absl::Status(size_t index, std::string bytes)>& take) {
  return Receiver({}, take).Run(blobs, farm);
}

absl::Status DownloadFiles(std::span<const BlobRef> blobs,
                           std::span<const fs::path> paths, FarmClient& farm) {
  return Receiver(paths, nullptr).Run(blobs, farm);
}

}  // namespace eyebake
