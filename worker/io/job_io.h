// A job's view of the farm: named blobs in, named blobs out.

#ifndef EYEBAKE_WORKER_IO_JOB_IO_H_
#define EYEBAKE_WORKER_IO_JOB_IO_H_

#include <functional>
#include <string>
#include <string_view>

#include "common/files.h"
#include "common/status.h"
#include "common/wire/codec.h"
#include "common/wire/jobs.h"

namespace eyebake {

class JobIo {
 public:
  // Hands a sink the bytes of one output.
  using Writer = std::function<absl::Status(const ByteSink&)>;

  virtual ~JobIo() = default;

  virtual bool Has(std::string_view input) const = 0;
  // InvalidArgument if there is no such input.
  virtual absl::StatusOr<std::string> Read(std::string_view input) const = 0;
  // An output is one of the batch's files if it is `published`, and else for
  // later jobs.
  virtual absl::Status Stream(std::string_view output, bool published,
                              const Writer& writer) = 0;
  // One of port::size.
  virtual void ReportSize(std::string_view size, double value) = 0;

  absl::Status Write(std::string_view output, std::string_view bytes) {
    return Stream(output, false,
                  [&](const ByteSink& sink) { return sink(bytes); });
  }
  absl::Status Publish(std::string_view path, std::string_view bytes) {
    return Stream(path, true,
                  [&](const ByteSink& sink) { return sink(bytes); });
  }

  template <typename T>
  absl::StatusOr<T> Get(std::string_view input) const {
    ASSIGN_OR_RETURN(const std::string bytes, Read(input));
    absl::StatusOr<T> value = Decode<T>(bytes);
    RETURN_IF_ERROR(Annotate(value.status(), input));
    return value;
  }
  // For an optional input.
  template <typename T>
  absl::StatusOr<T> GetOr(std::string_view input, T otherwise) const {
    return Has(input) ? Get<T>(input) : otherwise;
  }
};

// Each stage's entry, which job.cc in its folder defines.
absl::Status Run(const CalibrateJob& job, JobIo& io);
absl::Status Run(const ReconstructJob& job, JobIo& io);
absl::Status Run(const SurveyJob& job, JobIo& io);
absl::Status Run(const CorrectJob& job, JobIo& io);
absl::Status Run(const DrawJob& job, JobIo& io);
absl::Status Run(const ExportJob& job, JobIo& io);
absl::Status Run(AssembleJob job, JobIo& io);
absl::Status Run(const GameFileJob& job, JobIo& io);
absl::Status Run(const ShotJob& job, JobIo& io);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_IO_JOB_IO_H_
