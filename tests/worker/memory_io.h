// A job's blobs, in memory.

#ifndef EYEBAKE_TESTS_WORKER_MEMORY_IO_H_
#define EYEBAKE_TESTS_WORKER_MEMORY_IO_H_

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "worker/io/job_io.h"

namespace eyebake {

class MemoryIo : public JobIo {
 public:
  bool Has(std::string_view input) const override {
    return blobs.contains(std::string(input));
  }
  absl::StatusOr<std::string> Read(std::string_view input) const override {
    if (!Has(input)) return InvalidArgument("no input {}", input);
    return blobs.at(std::string(input));
  }
  absl::Status Stream(std::string_view output, bool published,
                      const Writer& writer) override {
    std::string bytes;
    RETURN_IF_ERROR(writer(AppendTo(bytes)));
    if (!(published ? files : blobs).emplace(output, std::move(bytes)).second)
      return absl::InternalError("an output is written twice");
    return absl::OkStatus();
  }
  void ReportSize(std::string_view, double) override {}

  // Inputs, and the outputs that are for later jobs.
  std::map<std::string, std::string> blobs;
  std::map<std::string, std::string> files;
};

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_WORKER_MEMORY_IO_H_
