#include "common/rpc/blob_transfer.h"

#include <grpcpp/channel.h>

#include <numeric>
#include <set>
#include <vector>

#include "common/status.h"
#include "proto/farm.grpc.pb.h"

namespace eyebake {
namespace {

constexpr absl::Duration kTransferTimeout = absl::Minutes(30);
// A server that is killed forgets the call that was under way, and no more.
constexpr int64_t kBytesPerUpload = 32 << 20;

absl::Status Receive(grpc::ClientReader<v1::DownloadResponse>& stream,
                     std::span<const BlobRef> blobs, size_t& index,
                     BlobReceiver& receiver) {
  for (; index < blobs.size(); ++index) {
    RETURN_IF_ERROR(receiver.Begin(index));
    Hasher hasher;
    int64_t left = blobs[index].size;
    v1::DownloadResponse chunk;
    do {
      if (!stream.Read(&chunk)) return absl::OkStatus();
      left -= std::ssize(chunk.data());
      hasher.Add(chunk.data());
      if (left >= 0) RETURN_IF_ERROR(receiver.Append(chunk.data()));
    } while (!chunk.last());
    RETURN_IF_ERROR(receiver.End(
        index,
        !chunk.lost() && left == 0 && hasher.Finish() == blobs[index].digest));
  }
  return absl::OkStatus();
}

// One call, for blobs[received] up to the end of `blobs`.
absl::Status Download(const FarmChannel& farm, std::span<const BlobRef> blobs,
                      size_t& received, BlobReceiver& receiver) {
  v1::DigestList request;
  for (const BlobRef& blob : blobs.subspan(received)) {
    request.add_digests(blob.digest.hex());
  }
  v1::Blobs::Stub stub(farm.channel());
  const auto context = farm.NewContext(kTransferTimeout);
  const auto stream = stub.Download(context.get(), request);
  const absl::Status ours = Receive(*stream, blobs, received, receiver);
  if (!ours.ok()) context->TryCancel();
  const absl::Status theirs = FromGrpc(stream->Finish());
  RETURN_IF_ERROR(ours);
  RETURN_IF_ERROR(theirs);
  if (received < blobs.size()) return Unavailable("the download ended early");
  return absl::OkStatus();
}

// The indices, from `first`, of the blobs that one call finds missing.
absl::StatusOr<std::vector<size_t>> FindMissing(const FarmChannel& farm,
                                                std::span<const BlobRef> blobs,
                                                size_t first) {
  const size_t end = std::min(blobs.size(), first + kMaxBlobsPerCall);
  v1::DigestList request;
  for (size_t i = first; i < end; ++i)
    request.add_digests(blobs[i].digest.hex());
  v1::DigestList response;
  RETURN_IF_ERROR(
      FromGrpc(v1::Blobs::Stub(farm.channel())
                   .FindMissing(farm.NewContext().get(), request, &response)));
  std::set<std::string> missing(response.digests().begin(),
                                response.digests().end());
  std::vector<size_t> indices;
  for (size_t i = first; i < end; ++i) {
    if (missing.erase(blobs[i].digest.hex()) > 0) indices.push_back(i);
  }
  return indices;
}

absl::Status Upload(const FarmChannel& farm, std::span<const BlobRef> blobs,
                    std::span<const size_t> indices, const BlobReader& read) {
  v1::Blobs::Stub stub(farm.channel());
  const auto context = farm.NewContext(kTransferTimeout);
  v1::UploadResponse response;
  const auto stream = stub.Upload(context.get(), &response);

  v1::UploadRequest message;
  for (const size_t index : indices) {
    v1::Blob& entry = *message.add_blobs();
    entry.set_digest(blobs[index].digest.hex());
    entry.set_size(blobs[index].size);
  }
  // When a write fails, Finish() knows why.
  bool open = stream->Write(message);
  message.Clear();
  for (size_t i = 0; open && i < indices.size(); ++i) {
    absl::Status status = read(indices[i], [&](std::string_view piece) {
      message.set_data(piece.data(), piece.size());
      open = stream->Write(message);
      return open ? absl::OkStatus() : absl::CancelledError();
    });
    if (open && !status.ok()) {
      context->TryCancel();
      stream->Finish();
      return status;
    }
  }
  stream->WritesDone();
  return FromGrpc(stream->Finish());
}

}  // namespace

absl::Status UploadBlobs(const FarmChannel& farm,
                         std::span<const BlobRef> blobs,
                         const BlobReader& read) {
  std::vector<size_t> all(blobs.size());
  std::iota(all.begin(), all.end(), 0);
  return Upload(farm, blobs, all, read);
}

absl::Status UploadMissingBlobs(const FarmChannel& farm,
                                std::span<const BlobRef> blobs,
                                const BlobReader& read) {
  for (size_t first = 0; first < blobs.size(); first += kMaxBlobsPerCall) {
    ASSIGN_OR_RETURN(const auto missing, FindMissing(farm, blobs, first));
    std::vector<size_t> group;
    int64_t group_bytes = 0;
    for (const size_t index : missing) {
      group.push_back(index);
      group_bytes += blobs[index].size;
      if (group_bytes < kBytesPerUpload && index != missing.back()) continue;
      RETURN_IF_ERROR(Upload(farm, blobs, group, read));
      group.clear();
      group_bytes = 0;
    }
  }
  return absl::OkStatus();
}

absl::Status DownloadBlobs(const FarmChannel& farm,
                           std::span<const BlobRef> blobs, size_t& received,
                           BlobReceiver& receiver) {
  while (received < blobs.size()) {
    const size_t end = std::min(blobs.size(), received + kMaxBlobsPerCall);
    RETURN_IF_ERROR(Download(farm, blobs.first(end), received, receiver));
  }
  return absl::OkStatus();
}

absl::StatusOr<BlobRef> ParseBlob(const v1::Blob& blob) {
  // The most that protobuf can parse, and so that a job could read.
  constexpr int64_t kMaxBlobBytes = (int64_t{1} << 31) - 1;
  if (blob.size() < 0 || blob.size() > kMaxBlobBytes) {
    return InvalidArgument("a blob has {} bytes, and the limit is {}",
                           blob.size(), kMaxBlobBytes);
  }
  ASSIGN_OR_RETURN(Digest digest, Digest::Parse(blob.digest()));
  return BlobRef{std::move(digest), blob.size()};
}

}  // namespace eyebake
