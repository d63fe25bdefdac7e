// A batch that is yet to be submitted: its nodes, and the blobs that they need.

#ifndef EYEBAKE_CLIENT_PLAN_PLAN_H_
#define EYEBAKE_CLIENT_PLAN_PLAN_H_

#include <functional>
#include <string>
#include <vector>

#include "common/digest.h"
#include "common/files.h"

namespace eyebake {

struct Plan {
  // Each is a serialised v1::Node, which takes a fifth of the memory.
  std::vector<std::string> nodes;
  std::vector<BlobRef> blobs;
  // For each blob, what pours out its bytes.
  std::vector<std::function<absl::Status(const ByteSink&)>> readers;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_PLAN_H_
