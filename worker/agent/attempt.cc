#include "worker/agent/attempt.h"

#include <unistd.h>

#include <cstring>

#include "common/byte_size.h"
#include "common/names.h"
#include "common/rpc/blob_transfer.h"
#include "common/status.h"
#include "proto/work.pb.h"

namespace eyebake {
namespace {

constexpr int64_t kLogBytes = 16 << 10;

class InputReceiver : public BlobReceiver {
 public:
  explicit InputReceiver(int spool) : spool_(spool) {}

  absl::Status Begin(size_t /*index*/) override {
    if (std::exchange(pending_bytes_, 0) > 0 &&
        lseek(spool_, whole_bytes_, SEEK_SET) < 0) {
      return ErrnoStatus("the worker's scratch file");
    }
    return absl::OkStatus();
  }

  absl::Status Append(std::string_view piece) override {
    pending_bytes_ += std::ssize(piece);
    return Annotate(WriteAll(spool_, piece), "the worker's scratch file");
  }

  // Goes on past a loss, so that the server learns of them all in one attempt.
  absl::Status End(size_t /*index*/, bool sound) override {
    all_sound_ &= sound;
    whole_bytes_ += std::exchange(pending_bytes_, 0);
    return absl::OkStatus();
  }

  bool all_sound() const { return all_sound_; }

 private:
  const int spool_;
  int64_t whole_bytes_ = 0;
  int64_t pending_bytes_ = 0;
  bool all_sound_ = true;
};

template <typename NamedBlobs>
absl::StatusOr<std::vector<BlobRef>> Refs(const NamedBlobs& named) {
  std::vector<BlobRef> blobs;
  for (const v1::NamedBlob& entry : named) {
    ASSIGN_OR_RETURN(BlobRef blob, ParseBlob(entry.blob()));
    blobs.push_back(std::move(blob));
  }
  return blobs;
}

v1::Report Failure(v1::Outcome outcome, const std::string& error) {
  v1::Report report;
  report.set_outcome(outcome);
  report.set_error(Printable(error));
  return report;
}

// An error outside the child.
v1::Report Failure(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kUnavailable:
    case absl::StatusCode::kUnauthenticated:
      return Failure(v1::OUTCOME_HANDED_BACK, Message(error));
    case absl::StatusCode::kFailedPrecondition:
      return Failure(v1::OUTCOME_LOST_INPUT, Message(error));
    case absl::StatusCode::kInvalidArgument:
      return Failure(v1::OUTCOME_REFUSED, Message(error));
    default:
      return Failure(v1::OUTCOME_STORAGE, Message(error));
  }
}

std::string Tail(int log) {
  const int64_t size = BytesWritten(log);
  const int64_t kept = std::min(size, kLogBytes);
  return Printable(ReadAt(log, size - kept, kept).value_or(""));
}

absl::StatusOr<UniqueFd> TakeScratchFile(UniqueFd& kept) {
  if (kept.valid()) return std::exchange(kept, UniqueFd());
  return NewScratchFile();
}

class Runner {
 public:
  Runner(const FarmChannel& farm, const v1::Lease& lease, Ledger::Entry& entry)
      : farm_(farm), lease_(lease), entry_(entry) {}

  absl::StatusOr<v1::Report> Run(int threads, Slot& slot) {
    ASSIGN_OR_RETURN(spool_, TakeScratchFile(slot.spool));
    ASSIGN_OR_RETURN(UniqueFd log, TakeScratchFile(slot.log));
    RETURN_IF_ERROR(FetchInputs());
    ASSIGN_OR_RETURN(layout_, AppendJob(spool_.get(), lease_.job()));
    ASSIGN_OR_RETURN(v1::Report report,
                     RunChild(threads, slot.forks, log.get()));
    if (report.outcome() == v1::OUTCOME_DONE) {
      RETURN_IF_ERROR(SendOutputs(report.result()));
      if (Rewind(spool_.get())) slot.spool = std::move(spool_);
      if (Rewind(log.get())) slot.log = std::move(log);
    } else {
      report.clear_result();
      report.set_log(Tail(log.get()));
    }
    return report;
  }

 private:
  absl::Status Persist(const std::function<absl::Status()>& call) {
    return RetryWhileUnavailable(call, [this] { return !entry_.abandoned(); });
  }

  absl::Status FetchInputs() {
    ASSIGN_OR_RETURN(const auto blobs, Refs(lease_.job().inputs()));
    InputReceiver receiver(spool_.get());
    size_t received = 0;
    RETURN_IF_ERROR(Persist(
        [&] { return DownloadBlobs(farm_, blobs, received, receiver); }));
    if (receiver.all_sound()) return absl::OkStatus();
    return FailedPrecondition("an input is damaged or gone from the store");
  }

  absl::StatusOr<v1::Report> RunChild(int threads, ForkServer& forks, int log) {
    const int64_t limit_bytes = lease_.memory_limit_bytes();
    int64_t ticks_left =
        int64_t{lease_.time_limit_seconds()} * 1000 / ForkServer::kTickMs;
    entry_.Reserve(limit_bytes);
    const absl::StatusOr<ChildEnd> end =
        forks.Run({layout_, limit_bytes, lease_.expected_bytes(), threads},
                  spool_.get(), log, [&](int64_t bytes) {
                    entry_.SetResident(bytes);
                    return --ticks_left > 0 && !entry_.abandoned();
                  });
    entry_.Release();
    if (!end.ok()) return Failure(v1::OUTCOME_CRASHED, Message(end.status()));

    switch (end->how) {
      case ChildEnd::How::kReported:
        return ReadReport(spool_.get(), layout_);
      case ChildEnd::How::kOutOfMemory:
        return Failure(
            v1::OUTCOME_OUT_OF_MEMORY,
            "it ran out of memory at " + FormatByteSize(limit_bytes));
      case ChildEnd::How::kSpoolFailed:
        return Failure(
            v1::OUTCOME_STORAGE,
            "the worker cannot write its scratch file; is $TMPDIR full?");
      case ChildEnd::How::kStopped:
        if (ticks_left > 0) return Failure(v1::OUTCOME_HANDED_BACK, "");
        return Failure(v1::OUTCOME_OUT_OF_TIME,
                       fmt::format("it was still running after {} s",
                                   lease_.time_limit_seconds()));
      case ChildEnd::How::kCrashed:
        break;
    }
    const char* cause = end->signal != 0 ? sigdescr_np(end->signal) : nullptr;
    return Failure(
        v1::OUTCOME_CRASHED,
        fmt::format("it crashed: {}", cause ? cause : "see its log"));
  }

  absl::Status SendOutputs(const v1::JobResult& result) {
    ASSIGN_OR_RETURN(const auto blobs, Refs(result.outputs()));
    std::vector<int64_t> offsets = {layout_.outputs_offset()};
    for (const BlobRef& blob : blobs)
      offsets.push_back(offsets.back() + blob.size);
    // Asking whether the farm has them would cost more than sending them.
    const bool is_little = offsets.back() - offsets.front() <= kMebibyte &&
                           blobs.size() <= kMaxBlobsPerCall;
    return Persist([&] {
      return (is_little ? UploadBlobs : UploadMissingBlobs)(
          farm_, blobs, [&](size_t i, const ByteSink& sink) {
            return ForEachPiece(spool_.get(), offsets[i], blobs[i].size, sink);
          });
    });
  }

  const FarmChannel& farm_;
  const v1::Lease& lease_;
  Ledger::Entry& entry_;
  UniqueFd spool_;
  SpoolLayout layout_;
};

}  // namespace

v1::Report Attempt(const FarmChannel& farm, const v1::Lease& lease, int threads,
                   Slot& slot, Ledger::Entry& entry) {
  absl::StatusOr<v1::Report> ran =
      Runner(farm, lease, entry).Run(threads, slot);
  v1::Report report = ran.ok() ? *std::move(ran) : Failure(ran.status());
  report.set_lease(lease.token());
  return report;
}

}  // namespace eyebake
