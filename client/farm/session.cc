#include "client/farm/session.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "absl/time/clock.h"
#include "common/names.h"
#include "common/rpc/status_json.h"
#include "common/status.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

constexpr int kBarCells = 24;
constexpr absl::Duration kLinePeriod = absl::Seconds(5);
constexpr const char* kClearLine = "\r\033[K";

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

int TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0
             ? size.ws_col
             : 80;
}

int64_t Ended(const v1::JobCounts& jobs) {
  return TotalJobs(jobs) - jobs.queued() - jobs.running();
}

std::string TimeLeft(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 90 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

// On a terminal, a bar that redraws itself. Elsewhere, a line now and then.
class ProgressBar {
 public:
  ~ProgressBar() { Clear(); }

  void Show(const v1::Batch& batch) {
    const std::string text = ProgressText(batch);
    if (text == text_) return;
    if (!terminal_) {
      if (absl::Now() - printed_ < kLinePeriod) return;
      printed_ = absl::Now();
      text_ = text;
      return fmt::print(stderr, "{}\n", text);
    }
    text_ = text;
    const int64_t total = std::max<int64_t>(TotalJobs(batch.jobs()), 1);
    const int64_t full = std::clamp<int64_t>(
        kBarCells * Ended(batch.jobs()) / total, 0, kBarCells);
    // A line that wraps cannot be redrawn.
    const int room = std::max(TerminalColumns() - kBarCells - 4, 0);
    fmt::print(stderr, "{}[{}{}{}{}] {}", kClearLine, color_ ? "\033[32m" : "",
               std::string(full, '#'), color_ ? "\033[0m" : "",
               std::string(kBarCells - full, '.'), text.substr(0, room));
  }

  // Makes way for a message.
  void Clear() {
    if (terminal_ && !text_.empty()) fmt::print(stderr, "{}", kClearLine);
    text_.clear();
  }

 private:
  const bool terminal_ = isatty(STDERR_FILENO) && Variable("TERM") != "dumb";
  const bool color_ = Variable("NO_COLOR").empty();
  absl::Time printed_ = absl::Now();
  std::string text_;
};

// Each round mends one more step of the graph. A disk that damages whatever is
// written to it must not keep us for ever.
constexpr int kMaxRepairRounds = 12;

}  // namespace

std::string ProgressText(const v1::Batch& batch) {
  const v1::JobCounts& jobs = batch.jobs();
  std::string text =
      fmt::format("{} of {} jobs done", jobs.done(), TotalJobs(jobs));
  for (const auto& [count, what] : {std::pair{jobs.cached(), "cached"},
                                    {jobs.running(), "running"},
                                    {jobs.failed(), "failed"},
                                    {jobs.cancelled(), "cancelled"}}) {
    if (count > 0) text += fmt::format(", {} {}", count, what);
  }
  if (batch.has_seconds_left()) {
    text += fmt::format(", {} left", TimeLeft(batch.seconds_left()));
  }
  for (const std::string& notice : batch.notices())
    text += "; " + Printable(notice);
  return text;
}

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
