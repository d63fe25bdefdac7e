#include "client/farm/farm_client.h"

#include <grpcpp/channel.h>

#include <utility>

#include "absl/time/clock.h"
#include "common/byte_size.h"
#include "common/names.h"
#include "common/status.h"
#include "common/version/version.h"
#include "proto/farm.grpc.pb.h"

namespace eyebake {
namespace {

using Stub = v1::Batches::Stub;

constexpr absl::Duration kSilenceWorthTelling = absl::Seconds(10);
constexpr absl::Duration kWatchSpell = absl::Seconds(3);

v1::BatchRequest Naming(const std::string& batch) {
  v1::BatchRequest request;
  request.set_batch(batch);
  return request;
}

absl::Status SubmitInParts(const FarmChannel& farm,
                           const v1::SubmitRequest& head, const Plan& plan,
                           v1::SubmitResponse& response) {
  const auto context = farm.NewContext();
  Stub stub(farm.channel());
  const auto stream = stub.SubmitInParts(context.get(), &response);
  constexpr int kNodesPerPart = 200;
  v1::SubmitPart part;
  for (const std::string& node : plan.nodes) {
    part.mutable_request()->add_nodes()->ParseFromString(node);
    if (part.request().nodes_size() < kNodesPerPart) continue;
    // When a write fails, Finish() knows why.
    stream->Write(std::exchange(part, {}));
  }
  part.mutable_request()->MergeFrom(head);
  part.set_last(true);
  stream->Write(part);
  stream->WritesDone();
  return FromGrpc(stream->Finish());
}

absl::Status Append(const v1::Manifest& part, Manifest& manifest) {
  manifest.origin += part.origin().SerializeAsString();
  for (const v1::NamedBlob& file : part.files()) {
    const std::string& path = file.name();
    const size_t slash = path.find('/');
    if (!IsContainedPath(path) || slash == std::string::npos ||
        path.starts_with('.')) {
      return PermissionDenied(
          "the farm sent the path '{}', which is not in a unit's folder; "
          "nothing was written",
          Printable(path));
    }
    ASSIGN_OR_RETURN(BlobRef blob, ParseBlob(file.blob()));
    manifest.files.push_back({path.substr(0, slash), path.substr(slash + 1),
                              std::move(blob), file.partial()});
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status FarmClient::Persist(const std::function<absl::Status()>& call) {
  bool told = false;
  absl::Status status = RetryWhileUnavailable(call, [&] {
    const absl::Duration silence = patience_.Failed(absl::Now());
    if (silence >= patience_.limit() || !can_return_()) return false;
    if (silence > kSilenceWorthTelling && !std::exchange(told, true)) {
      fmt::print(stderr, "\nthe farm does not answer; trying for {} minutes\n",
                 absl::ToInt64Minutes(patience_.limit()));
    }
    return true;
  });
  if (!absl::IsUnavailable(status)) {
    patience_.Heard();
    return status;
  }
  return Unavailable(
      "cannot reach the farm at {} ({}); check that it runs, and that {}",
      channel_.server(), Message(status),
      channel_.secure() ? "it uses TLS with the certificate in --ca"
                        : "you give --ca and a token if it uses TLS");
}

template <typename Response, typename Method, typename Request>
absl::StatusOr<Response> FarmClient::Call(Method method,
                                          const Request& request) {
  Stub stub(channel_.channel());
  Response response;
  RETURN_IF_ERROR(Persist([&] {
    return FromGrpc(
        (stub.*method)(channel_.NewContext().get(), request, &response));
  }));
  return response;
}

absl::StatusOr<std::vector<std::string>> FarmClient::Greet() {
  const auto response =
      Call<v1::GreetResponse>(&Stub::Greet, v1::GreetRequest());
  if (absl::IsUnimplemented(response.status())) {
    return FailedPrecondition(
        "the farm is older than this client, {}; upgrade the farm",
        VersionLine("eyebake"));
  }
  RETURN_IF_ERROR(response.status());
  return std::vector(response->warnings().begin(), response->warnings().end());
}

absl::StatusOr<bool> FarmClient::Upload(const Plan& plan) {
  bool any = false;
  const auto send = [&](size_t index, const ByteSink& sink) {
    any = true;
    patience_.Heard();
    return plan.readers[index](sink);
  };
  RETURN_IF_ERROR(
      Persist([&] { return UploadMissingBlobs(channel_, plan.blobs, send); }));
  return any;
}

absl::StatusOr<v1::SubmitResponse> FarmClient::Submit(
    const v1::SubmitRequest& head, const Plan& plan) {
  constexpr size_t kFramingBytes = 4;
  size_t bytes = head.ByteSizeLong();
  for (const std::string& node : plan.nodes)
    bytes += node.size() + kFramingBytes;
  if (bytes > kMaxMessageBytes) {
    return InvalidArgument(
        "the batch's {} jobs take {} to describe, and the limit is {}; bake it "
        "in parts with --only",
        plan.nodes.size(), FormatByteSize(bytes),
        FormatByteSize(kMaxMessageBytes));
  }
  // A blob can be evicted, or found damaged, between the two calls.
  for (int tries = 1;; ++tries) {
    RETURN_IF_ERROR(Upload(plan).status());
    v1::SubmitResponse response;
    const absl::Status status =
        Persist([&] { return SubmitInParts(channel_, head, plan, response); });
    if (status.ok()) return response;
    if (!absl::IsFailedPrecondition(status) || tries == 3) return status;
  }
}

absl::StatusOr<v1::Batch> FarmClient::GetBatch(const std::string& batch) {
  return Call<v1::Batch>(&Stub::GetBatch, Naming(batch));
}

absl::StatusOr<v1::Batch> FarmClient::Cancel(const std::string& batch) {
  return Call<v1::Batch>(&Stub::Cancel, Naming(batch));
}

absl::StatusOr<v1::Batch> FarmClient::Retry(const std::string& batch) {
  return Call<v1::Batch>(&Stub::Retry, Naming(batch));
}

absl::Status FarmClient::MarkFetched(const std::string& batch) {
  return Call<v1::Batch>(&Stub::MarkFetched, Naming(batch)).status();
}

absl::StatusOr<v1::Batch> FarmClient::Wait(
    const std::string& batch,
    const std::function<absl::Status(const v1::Batch&)>& on_update) {
  Stub stub(channel_.channel());
  v1::BatchRequest request = Naming(batch);
  v1::Batch latest;
  RETURN_IF_ERROR(Persist([&] {
    // Short calls, so that a server that hangs is noticed as one that is away.
    const auto context = channel_.NewContext(kWatchSpell);
    const auto stream = stub.Watch(context.get(), request);
    absl::Status ours;
    for (v1::Batch update; ours.ok() && stream->Read(&update);) {
      patience_.Heard();
      latest = std::move(update);
      // A name may come to mean a later batch.
      request.set_batch(std::to_string(latest.id()));
      ours = on_update(latest);
    }
    if (!ours.ok()) context->TryCancel();
    const absl::Status theirs = FromGrpc(stream->Finish());
    return ours.ok() ? theirs : ours;
  }));
  return latest;
}

absl::StatusOr<v1::ListBatchesResponse> FarmClient::ListBatches(
    const v1::ListBatchesRequest& request) {
  return Call<v1::ListBatchesResponse>(&Stub::ListBatches, request);
}

absl::StatusOr<v1::ListJobsResponse> FarmClient::ListJobs(
    const v1::ListJobsRequest& request) {
  return Call<v1::ListJobsResponse>(&Stub::ListJobs, request);
}

absl::StatusOr<v1::ListWorkersResponse> FarmClient::ListWorkers() {
  return Call<v1::ListWorkersResponse>(&Stub::ListWorkers,
                                       v1::ListWorkersRequest());
}

absl::Status FarmClient::Drain(const std::string& worker) {
  v1::DrainRequest request;
  request.set_worker(worker);
  return Call<v1::DrainResponse>(&Stub::Drain, request).status();
}

absl::StatusOr<Manifest> FarmClient::GetManifest(const std::string& batch) {
  Stub stub(channel_.channel());
  Manifest whole;
  RETURN_IF_ERROR(Persist([&] {
    whole = Manifest();
    const auto context = channel_.NewContext();
    const auto stream = stub.GetManifest(context.get(), Naming(batch));
    absl::Status ours;
    for (v1::Manifest part; stream->Read(&part);)
      ours.Update(Append(part, whole));
    RETURN_IF_ERROR(FromGrpc(stream->Finish()));
    return ours;
  }));
  return whole;
}

absl::Status FarmClient::Download(std::span<const BlobRef> blobs,
                                  BlobReceiver& receiver) {
  size_t received = 0;
  return Persist([&] {
    const size_t before = received;
    absl::Status status = DownloadBlobs(channel_, blobs, received, receiver);
    if (received > before) patience_.Heard();
    return status;
  });
}

}  // namespace eyebake
