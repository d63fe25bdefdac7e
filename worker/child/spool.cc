#include "worker/child/spool.h"

#include <unistd.h>

#include <cstdlib>
#include <map>

#include "common/bytes.h"
#include "common/digest.h"
#include "common/names.h"
#include "common/stopwatch.h"
#include "proto/work.pb.h"
#include "worker/jobs/jobs.h"

namespace eyebake {
namespace {

class SpoolIo : public JobIo {
 public:
  SpoolIo(int spool, const v1::Job& job, v1::JobResult& result)
      : spool_(spool), result_(result) {
    int64_t offset = 0;
    for (const v1::NamedBlob& input : job.inputs()) {
      inputs_[input.name()] = {offset, input.blob().size()};
      offset += input.blob().size();
    }
  }

  bool Has(std::string_view input) const override {
    return inputs_.contains(input);
  }

  absl::StatusOr<std::string> Read(std::string_view input) const override {
    const auto found = inputs_.find(input);
    if (found == inputs_.end()) {
      return InvalidArgument("the job lacks its input {}", input);
    }
    return ReadAt(spool_, found->second.offset, found->second.size);
  }

  absl::Status Stream(std::string_view name, bool published,
                      const Writer& writer) override {
    if (published && !IsContainedPath(name))
      return InvalidArgument("'{}' is not a plain relative path", name);
    Hasher hasher;
    int64_t size = 0;
    RETURN_IF_ERROR(writer([&](std::string_view piece) {
      hasher.Add(piece);
      size += std::ssize(piece);
      write_error_.Update(WriteAll(spool_, piece));
      return write_error_;
    }));
    v1::NamedBlob& output = *result_.add_outputs();
    output.set_name(std::string(name));
    output.set_published(published);
    output.mutable_blob()->set_digest(hasher.Finish().hex());
    output.mutable_blob()->set_size(size);
    return absl::OkStatus();
  }

  void ReportSize(std::string_view size, double value) override {
    (*result_.mutable_sizes())[std::string(size)] = value;
  }

  // The first failure to write, which is the disk's fault and not the job's.
  const absl::Status& write_error() const { return write_error_; }

 private:
  struct Extent {
    int64_t offset;
    int64_t size;
  };

  const int spool_;
  v1::JobResult& result_;
  std::map<std::string, Extent, std::less<>> inputs_;
  absl::Status write_error_;
};

}  // namespace

int64_t BytesWritten(int scratch) { return lseek(scratch, 0, SEEK_CUR); }

bool Rewind(int scratch) {
  constexpr int64_t kKeptBytes = 8 << 20;
  return (FileSize(scratch).value_or(0) <= kKeptBytes ||
          ftruncate(scratch, kKeptBytes) == 0) &&
         lseek(scratch, 0, SEEK_SET) == 0;
}

absl::StatusOr<SpoolLayout> AppendJob(int spool, const v1::Job& job) {
  const int64_t offset = BytesWritten(spool);
  const std::string bytes = job.SerializeAsString();
  RETURN_IF_ERROR(WriteAll(spool, bytes));
  return SpoolLayout{offset, std::ssize(bytes)};
}

absl::Status RunSpooledJob(int spool, SpoolLayout layout,
                           const PeakMeter& meter) {
  ASSIGN_OR_RETURN(const std::string bytes,
                   ReadAt(spool, layout.job_offset, layout.job_bytes));
  v1::Job job;
  if (!job.ParseFromString(bytes)) return DataLoss("the spool is damaged");

  v1::Report report;
  SpoolIo io(spool, job, *report.mutable_result());
  const absl::Status status = RunJob(job, io);
  RETURN_IF_ERROR(io.write_error());
  report.set_outcome(status.ok() ? v1::OUTCOME_DONE : v1::OUTCOME_REFUSED);
  report.set_error(Printable(Message(status)));
  report.set_peak_bytes(meter.peak_bytes());
  for (const auto& [stage, seconds] : TakeStageSeconds()) {
    (*report.mutable_stage_seconds())[stage] = seconds;
  }
  std::string tail = report.SerializeAsString();
  AppendBytes<int64_t>(std::ssize(tail), tail);
  return WriteAll(spool, tail);
}

absl::StatusOr<v1::Report> ReadReport(int spool, SpoolLayout layout) {
  constexpr int64_t kSizeBytes = sizeof(int64_t);
  const int64_t end = BytesWritten(spool) - kSizeBytes;
  ASSIGN_OR_RETURN(const std::string last, ReadAt(spool, end, kSizeBytes));
  const auto size = ByteReader(last).Read<int64_t>();
  v1::Report report;
  if (size >= 0 && size <= end - layout.outputs_offset()) {
    ASSIGN_OR_RETURN(const std::string bytes, ReadAt(spool, end - size, size));
    if (report.ParseFromString(bytes)) return report;
  }
  return DataLoss("the job's report is damaged");
}

}  // namespace eyebake
