// A job's view of the farm: named blobs in, named blobs out.

#ifndef EYEBAKE_WORKER_JOBS_JOB_IO_H_
#define EYEBAKE_WORKER_JOBS_JOB_IO_H_

#include <string>
#include <string_view>

#include "common/status.h"

namespace eyebake {

class JobIo {
 public:
  virtual ~JobIo() = default;

  virtual bool Has(std::string_view input) const = 0;
  // InvalidArgument if there is no such input.
  virtual absl::StatusOr<std::string> Read(std::string_view input) const = 0;

  // An output for later jobs.
  virtual absl::Status Write(std::string_view output,
                             std::string_view bytes) = 0;
  // An output that is one of the batch's files.
  virtual absl::Status Publish(std::string_view path,
                               std::string_view bytes) = 0;

  template <typename Message>
  absl::StatusOr<Message> ReadMessage(std::string_view input) const {
    ASSIGN_OR_RETURN(const std::string bytes, Read(input));
    Message message;
    if (message.ParseFromString(bytes)) return message;
    return InvalidArgument("the input {} is damaged", input);
  }
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_JOBS_JOB_IO_H_
