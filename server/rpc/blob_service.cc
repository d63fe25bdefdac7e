#include "common/rpc/blob_transfer.h"
#include "proto/farm.grpc.pb.h"
#include "server/rpc/services.h"

namespace eyebake {
namespace {

constexpr std::initializer_list<Role> kRoles = {Role::kPerson, Role::kAdmin,
                                                Role::kWorker};

absl::Status CheckCount(size_t count) {
  if (count <= kMaxBlobsPerCall) return absl::OkStatus();
  return InvalidArgument("a call names at most {} blobs", kMaxBlobsPerCall);
}

absl::StatusOr<std::vector<Digest>> ParseDigests(const v1::DigestList& list) {
  RETURN_IF_ERROR(CheckCount(list.digests_size()));
  std::vector<Digest> digests;
  for (const std::string& hex : list.digests()) {
    ASSIGN_OR_RETURN(Digest digest, Digest::Parse(hex));
    digests.push_back(std::move(digest));
  }
  return digests;
}

absl::StatusOr<std::vector<BlobRef>> ParseBlobs(const v1::UploadRequest& head) {
  RETURN_IF_ERROR(CheckCount(head.blobs_size()));
  std::vector<BlobRef> blobs;
  for (const v1::Blob& blob : head.blobs()) {
    ASSIGN_OR_RETURN(BlobRef parsed, ParseBlob(blob));
    blobs.push_back(std::move(parsed));
  }
  return blobs;
}

class BlobService final : public v1::Blobs::Service {
 public:
  explicit BlobService(const ServiceContext& context)
      : context_(context), store_(context.farm.store()) {}

  grpc::Status FindMissing(grpc::ServerContext* call,
                           const v1::DigestList* request,
                           v1::DigestList* response) override {
    return context_.Serve(call, "FindMissing", kRoles, [&](const Caller&) {
      return ListMissing(*request, *response);
    });
  }

  grpc::Status Upload(grpc::ServerContext* call,
                      grpc::ServerReader<v1::UploadRequest>* stream,
                      v1::UploadResponse* /*response*/) override {
    return context_.Serve(call, "Upload", kRoles,
                          [&](const Caller&) { return Receive(*stream); });
  }

  grpc::Status Download(
      grpc::ServerContext* call, const v1::DigestList* request,
      grpc::ServerWriter<v1::DownloadResponse>* stream) override {
    return context_.Serve(
        call, "Download", kRoles, [&](const Caller&) -> absl::Status {
          ASSIGN_OR_RETURN(const auto digests, ParseDigests(*request));
          for (const Digest& digest : digests) {
            RETURN_IF_ERROR(Send(digest, *stream));
          }
          return absl::OkStatus();
        });
  }

 private:
  absl::Status ListMissing(const v1::DigestList& asked, v1::DigestList& out) {
    ASSIGN_OR_RETURN(const auto digests, ParseDigests(asked));
    ASSIGN_OR_RETURN(const auto missing, store_.FindMissing(digests));
    for (const Digest& digest : missing) out.add_digests(digest.hex());
    return absl::OkStatus();
  }

  absl::Status Receive(grpc::ServerReader<v1::UploadRequest>& stream) {
    v1::UploadRequest message;
    if (!stream.Read(&message)) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto blobs, ParseBlobs(message));
    return store_.Put(blobs, [&]() -> absl::StatusOr<std::string> {
      if (!stream.Read(&message)) return Unavailable("the upload ended early");
      return std::move(*message.mutable_data());
    });
  }

  absl::Status Send(const Digest& digest,
                    grpc::ServerWriter<v1::DownloadResponse>& stream) {
    v1::DownloadResponse message;
    const auto write = [&](std::string_view piece, bool last) {
      message.set_data(piece.data(), piece.size());
      message.set_last(last);
      return stream.Write(message) ? absl::OkStatus() : absl::CancelledError();
    };
    const absl::StatusOr<UniqueFd> file = store_.Open(digest);
    message.set_lost(absl::IsDataLoss(file.status()));
    if (message.lost()) return write("", true);
    RETURN_IF_ERROR(file.status());
    ASSIGN_OR_RETURN(int64_t left, FileSize(file->get()));
    if (left == 0) return write("", true);
    return ForEachPiece(file->get(), 0, left, [&](std::string_view piece) {
      left -= std::ssize(piece);
      return write(piece, left == 0);
    });
  }

  const ServiceContext& context_;
  BlobStore& store_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewBlobService(const ServiceContext& context) {
  return std::make_unique<BlobService>(context);
}

}  // namespace eyebake
