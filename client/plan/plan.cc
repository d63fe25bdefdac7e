#include "client/plan/plan.h"

#include <utility>

#include "common/bytes.h"
#include "common/status.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

constexpr size_t kPartBytes = 32 << 10;

// Where a blob's bytes are.
struct Place {
  int64_t source = 0;
  int64_t offset = 0;
};

}  // namespace

int Plan::AddNode(const v1::Node& node) {
  // Messages that are laid end to end parse as one, with their lists joined.
  v1::SubmitRequest request;
  *request.add_nodes() = node;
  const std::string record = request.SerializeAsString();
  Append(record, nodes_);
  node_bytes_ += std::ssize(record);
  return node_count_++;
}

Plan::SourceId Plan::AddSource(Source source) {
  sources_.push_back(std::move(source));
  return SourceId(std::ssize(sources_) - 1);
}

void Plan::AddBlob(const BlobRef& blob, SourceId source, int64_t offset) {
  std::string record = blob.digest.hex();
  for (const int64_t number : {blob.size, source.value(), offset}) {
    AppendBytes<int64_t>(number, record);
  }
  Append(record, blobs_);
}

absl::Status Plan::ForEachNodePart(
    const std::function<absl::Status(v1::SubmitRequest)>& take) const {
  return ForEach(nodes_, [&](std::string_view bytes) {
    v1::SubmitRequest part;
    if (!part.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
      return Internal("the plan's temporary file is damaged");
    }
    return take(std::move(part));
  });
}

absl::Status Plan::ForEachBlobPart(
    const std::function<absl::Status(std::span<const BlobRef>, const Reader&)>&
        take) const {
  return ForEach(blobs_, [&](std::string_view bytes) -> absl::Status {
    std::vector<BlobRef> blobs;
    std::vector<Place> places;
    for (ByteReader reader(bytes); reader.remaining() > 0;) {
      ASSIGN_OR_RETURN(Digest digest,
                       Digest::Parse(reader.Take(Digest::kHexDigits)));
      blobs.push_back({std::move(digest), reader.Read<int64_t>()});
      places.push_back({reader.Read<int64_t>(), reader.Read<int64_t>()});
    }
    return take(blobs, [&](size_t i, const ByteSink& sink) {
      return sources_[places[i].source](places[i].offset, blobs[i].size, sink);
    });
  });
}

void Plan::Append(std::string_view record, Parts& parts) {
  parts.open += record;
  if (parts.open.size() < kPartBytes) return;
  parts.full.push_back(stash_->Put(std::exchange(parts.open, "")));
}

absl::Status Plan::ForEach(const Parts& parts, const ByteSink& take) const {
  for (const Stash::Ticket& ticket : parts.full) {
    ASSIGN_OR_RETURN(const std::string bytes, stash_->Get(ticket));
    RETURN_IF_ERROR(take(bytes));
  }
  return parts.open.empty() ? absl::OkStatus() : take(parts.open);
}

}  // namespace eyebake
