#include "client/farm/session.h"

#include <utility>

#include "client/farm/progress.h"
#include "common/names.h"
#include "common/status.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

// Each round mends one more step of the graph. A disk that damages whatever is
// written to it must not keep us for ever.
constexpr int kMaxRepairRounds = 12;

}  // namespace

absl::StatusOr<std::unique_ptr<Session>> Session::Connect(
    const FarmAddress& address) {
  if (address.server.empty()) {
    return InvalidArgument(
        "name a farm with --server HOST:PORT or EYEBAKE_SERVER; `eyebake bake` "
        "needs none");
  }
  ASSIGN_OR_RETURN(FarmChannel channel, FarmChannel::Open(address));
  return std::unique_ptr<Session>(new Session(nullptr, std::move(channel)));
}

absl::StatusOr<std::unique_ptr<Session>> Session::ConnectOrStart(
    const FarmAddress& address, const std::filesystem::path& data) {
  if (!address.server.empty()) return Connect(address);
  ASSIGN_OR_RETURN(auto embedded, EmbeddedFarm::Start(data));
  ASSIGN_OR_RETURN(FarmChannel channel,
                   FarmChannel::Open({embedded->address()}));
  return std::unique_ptr<Session>(
      new Session(std::move(embedded), std::move(channel)));
}

Session::Session(std::unique_ptr<EmbeddedFarm> embedded, FarmChannel channel)
    : embedded_(std::move(embedded)), farm_(std::move(channel), [this] {
        return embedded_ == nullptr || embedded_->ServerRuns();
      }) {}

absl::StatusOr<v1::Batch> Session::Wait(const std::string& batch) {
  ProgressBar bar;
  bool gave_up = false;
  return farm_.Wait(batch, [&](v1::Batch update) {
    if (update.state() != v1::BATCH_STATE_RUNNING) return absl::OkStatus();
    if (embedded_ != nullptr) {
      if (!update.storage_fault().empty()) {
        return ResourceExhausted(
            "cannot write the cache ({}); make room, or give --data another "
            "folder",
            update.storage_fault());
      }
      // No larger worker is going to come, so settle for what is done.
      if (update.stalled() && !std::exchange(gave_up, true)) {
        bar.Clear();
        fmt::print(
            stderr,
            "failed: {}; free some memory, or raise the unit's `voxel`\n",
            Printable(update.notices(0)));
        return farm_.Cancel(batch).status();
      }
      update.clear_notices();
      RETURN_IF_ERROR(embedded_->EnsureWorker());
    }
    bar.Show(update);
    return absl::OkStatus();
  });
}

absl::StatusOr<v1::Batch> Session::Collect(
    const std::string& batch, const Plan* plan,
    const std::function<absl::Status(const Manifest&)>& take) {
  std::string id = batch;
  for (int round = 0; round < kMaxRepairRounds; ++round) {
    ASSIGN_OR_RETURN(v1::Batch ended, Wait(id));
    id = std::to_string(ended.id());
    if (plan != nullptr && ended.state() == v1::BATCH_STATE_FAILED) {
      ASSIGN_OR_RETURN(const bool art_was_lost, farm_.Upload(*plan));
      if (art_was_lost) {
        RETURN_IF_ERROR(farm_.Retry(id).status());
        continue;
      }
    }
    ASSIGN_OR_RETURN(const Manifest files, farm_.GetManifest(id));
    // Asking for the manifest reopens a batch that has lost results.
    ASSIGN_OR_RETURN(const v1::Batch now, farm_.GetBatch(id));
    if (now.SerializeAsString() != ended.SerializeAsString()) continue;

    const absl::Status taken = take(files);
    if (absl::IsDataLoss(taken)) continue;
    RETURN_IF_ERROR(taken);
    RETURN_IF_ERROR(farm_.MarkFetched(id));
    return ended;
  }
  return DataLoss("the farm keeps losing batch {}'s results; check its disk",
                  id);
}

}  // namespace eyebake
