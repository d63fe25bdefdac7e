// A batch that is yet to be submitted: its nodes, and the blobs that they need.

#ifndef EYEBAKE_CLIENT_PLAN_PLAN_H_
#define EYEBAKE_CLIENT_PLAN_PLAN_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "client/plan/stash.h"
#include "common/digest.h"
#include "common/strong_id.h"
#include "proto/forward.h"

namespace eyebake {

// Written and read a part at a time, so that a long plan takes no more memory
// than a short one.
class Plan {
 public:
  // Pours out `size` of its bytes, from `offset`.
  using Source = std::function<absl::Status(int64_t offset, int64_t size,
                                            const ByteSink&)>;
  using SourceId = StrongId<struct SourceTag>;
  // Pours out the bytes of blobs[index].
  using Reader = std::function<absl::Status(size_t index, const ByteSink&)>;

  // Returns the node's index.
  int AddNode(const v1::Node& node);
  SourceId AddSource(Source source);
  void AddBlob(const BlobRef& blob, SourceId source, int64_t offset);

  int node_count() const { return node_count_; }
  // What the nodes take in a request.
  int64_t node_bytes() const { return node_bytes_; }

  // The requests hold only nodes, in order. An error of `take` ends the call.
  absl::Status ForEachNodePart(
      const std::function<absl::Status(v1::SubmitRequest)>& take) const;
  // A blob that was added twice comes twice.
  absl::Status ForEachBlobPart(
      const std::function<absl::Status(std::span<const BlobRef> blobs,
                                       const Reader&)>& take) const;

 private:
  // Records, of which all but the latest are in the stash.
  struct Parts {
    std::vector<Stash::Ticket> full;
    std::string open;
  };

  void Append(std::string_view record, Parts& parts);
  absl::Status ForEach(const Parts& parts, const ByteSink& take) const;

  std::unique_ptr<Stash> stash_ = std::make_unique<Stash>();
  Parts nodes_;
  Parts blobs_;
  std::vector<Source> sources_;
  int node_count_ = 0;
  int64_t node_bytes_ = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_PLAN_H_
