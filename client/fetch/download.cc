#include "client/fetch/download.h"

#include <optional>
#include <utility>

#include "client/out/out_folder.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

class Receiver : public BlobReceiver {
 public:
  absl::Status Run(std::span<const BlobRef> blobs, FarmClient& farm) {
    RETURN_IF_ERROR(farm.Download(blobs, *this));
    return lost_ ? DataLoss("the farm has lost a result") : absl::OkStatus();
  }

 protected:
  bool lost_ = false;
};

class FileReceiver : public Receiver {
 public:
  explicit FileReceiver(std::span<const fs::path> paths) : paths_(paths) {}

  absl::Status Begin(size_t index) override {
    file_.reset();
    auto file = PendingFile::Create(paths_[index]);
    if (!file.ok()) return BlameOut(file.status());
    file_.emplace(*std::move(file));
    return absl::OkStatus();
  }

  absl::Status Append(std::string_view piece) override {
    return BlameOut(file_->Append(piece));
  }

  absl::Status End(size_t /*index*/, bool sound) override {
    lost_ |= !sound;
    return sound ? BlameOut(file_->Commit()) : absl::OkStatus();
  }

 private:
  const std::span<const fs::path> paths_;
  std::optional<PendingFile> file_;
};

class MemoryReceiver : public Receiver {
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

  absl::Status End(size_t index, bool sound) override {
    lost_ |= !sound;
    return lost_ ? absl::OkStatus() : take_(index, std::move(bytes_));
  }

 private:
  const Taker& take_;
  std::string bytes_;
};

}  // namespace

absl::Status DownloadEach(
    std::span<const BlobRef> blobs, FarmClient& farm,
    const std::function<absl::Status(size_t index, std::string bytes)>& take) {
  return MemoryReceiver(take).Run(blobs, farm);
}

absl::Status DownloadFiles(std::span<const BlobRef> blobs,
                           std::span<const fs::path> paths, FarmClient& farm) {
  return FileReceiver(paths).Run(blobs, farm);
}

}  // namespace eyebake
