#include <algorithm>

#include "absl/time/clock.h"
#include "common/byte_size.h"
#include "common/names.h"
#include "common/outputs.h"
#include "common/rpc/farm_channel.h"
#include "common/status.h"
#include "common/version/version.h"
#include "common/wire/jobs.h"
#include "proto/batch.pb.h"
#include "proto/farm.grpc.pb.h"
#include "server/rpc/services.h"
#include "server/table/batches.h"

namespace eyebake {
namespace {

constexpr std::initializer_list<Role> kPeople = {Role::kPerson, Role::kAdmin};
constexpr int kFilesPerMessage = 250;
// A busy table commits far more often than anyone can read.
constexpr absl::Duration kWatchPause = absl::Milliseconds(15);

template <typename Job>
bool IsKnownAs(const v1::Node& node) {
  return !absl::IsUnimplemented(Decode<Job>(node.settings()).status());
}

bool HasKnownSettings(const v1::Node& node) {
  switch (node.kind()) {
    case v1::JOB_KIND_CALIBRATE:
      return IsKnownAs<CalibrateJob>(node);
    case v1::JOB_KIND_RECONSTRUCT:
      return IsKnownAs<ReconstructJob>(node);
    case v1::JOB_KIND_SURVEY:
      return IsKnownAs<SurveyJob>(node);
    case v1::JOB_KIND_CORRECT:
      return IsKnownAs<CorrectJob>(node);
    case v1::JOB_KIND_DRAW:
      return IsKnownAs<DrawJob>(node);
    case v1::JOB_KIND_ASSEMBLE:
      return IsKnownAs<AssembleJob>(node);
    case v1::JOB_KIND_GAME_FILE:
      return IsKnownAs<GameFileJob>(node);
    case v1::JOB_KIND_SHOT:
      return IsKnownAs<ShotJob>(node);
    case v1::JOB_KIND_EXPORT: {
      const absl::StatusOr<ExportJob> job = Decode<ExportJob>(node.settings());
      return job.ok() ? FindOutput(job->output) != nullptr
                      : IsKnownAs<ExportJob>(node);
    }
    default:
      return false;
  }
}

// Keeps a newer client's settings from being ignored: Unimplemented, with both
// versions, if the request holds anything that this release does not know.
absl::Status CheckUnderstood(const v1::SubmitRequest& request) {
  constexpr size_t kMaxVersionBytes = 100;
  if (request.GetReflection()->GetUnknownFields(request).empty() &&
      std::ranges::all_of(request.nodes(), HasKnownSettings))
    return absl::OkStatus();
  return absl::UnimplementedError(
      fmt::format("the batch has a setting of {} that the farm's {} does not "
                  "know; upgrade the farm, or leave the new key out",
                  Printable(request.version().substr(0, kMaxVersionBytes)),
                  VersionLine("eyebake-server")));
}

absl::StatusOr<v1::SubmitRequest> JoinParts(
    grpc::ServerReader<v1::SubmitPart>& stream) {
  v1::SubmitRequest whole;
  size_t bytes = 0;
  for (v1::SubmitPart part; stream.Read(&part);) {
    bytes += part.request().ByteSizeLong();
    if (bytes > kMaxMessageBytes) {
      return InvalidArgument("the batch is over the limit of {}; split it",
                             FormatByteSize(kMaxMessageBytes));
    }
    whole.MergeFrom(part.request());
    if (part.last()) return whole;
  }
  return InvalidArgument("the batch ended before its last part");
}

class BatchService final : public v1::Batches::Service {
 public:
  explicit BatchService(const ServiceContext& context)
      : context_(context), farm_(context.farm) {}

  grpc::Status Greet(grpc::ServerContext* call,
                     const v1::GreetRequest* /*request*/,
                     v1::GreetResponse* response) override {
    return context_.Serve(call, "Greet", kPeople, [&](const Caller&) {
      if (const auto warning = farm_.Warning())
        response->add_warnings(*warning);
      return absl::OkStatus();
    });
  }

  grpc::Status SubmitInParts(grpc::ServerContext* call,
                             grpc::ServerReader<v1::SubmitPart>* stream,
                             v1::SubmitResponse* response) override {
    return context_.Serve(
        call, "Submit", kPeople, [&](const Caller& caller) -> absl::Status {
          ASSIGN_OR_RETURN(const v1::SubmitRequest request, JoinParts(*stream));
          return Accept(request, caller, *response);
        });
  }

  grpc::Status GetBatch(grpc::ServerContext* call,
                        const v1::BatchRequest* request,
                        v1::Batch* response) override {
    return ServeBatch(call, "GetBatch", request->batch(),
                      [&](BatchId batch, const Caller&) {
                        return Assign(response, farm_.Describe(batch));
                      });
  }

  grpc::Status Watch(grpc::ServerContext* call, const v1::BatchRequest* request,
                     grpc::ServerWriter<v1::Batch>* stream) override {
    return ServeBatch(call, "Watch", request->batch(),
                      [&](BatchId batch, const Caller&) {
                        return Follow(batch, *call, *stream);
                      });
  }

  grpc::Status ListBatches(grpc::ServerContext* call,
                           const v1::ListBatchesRequest* request,
                           v1::ListBatchesResponse* response) override {
    return context_.Serve(call, "ListBatches", kPeople, [&](const Caller&) {
      return Assign(response, farm_.List(*request));
    });
  }

  grpc::Status ListJobs(grpc::ServerContext* call,
                        const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* response) override {
    return ServeBatch(
        call, "ListJobs", request->batch(), [&](BatchId batch, const Caller&) {
          return Assign(response, farm_.table().Read([&](Connection& db) {
            return eyebake::ListJobs(db, batch, *request);
          }));
        });
  }

  grpc::Status GetManifest(grpc::ServerContext* call,
                           const v1::BatchRequest* request,
                           grpc::ServerWriter<v1::Manifest>* stream) override {
    return ServeBatch(call, "GetManifest", request->batch(),
                      [&](BatchId batch, const Caller&) {
                        return SendManifest(batch, *stream);
                      });
  }

  grpc::Status MarkFetched(grpc::ServerContext* call,
                           const v1::BatchRequest* request,
                           v1::Batch* response) override {
    return ServeBatch(call, "MarkFetched", request->batch(),
                      [&](BatchId batch, const Caller&) {
                        RETURN_IF_ERROR(Apply(EndFetch, batch));
                        return Assign(response, farm_.Describe(batch));
                      });
  }

  grpc::Status Cancel(grpc::ServerContext* call,
                      const v1::BatchRequest* request,
                      v1::Batch* response) override {
    return ServeBatch(call, "Cancel", request->batch(),
                      [&](BatchId batch, const Caller& caller) {
                        return ApplyAsOwner(CancelBatch, batch, caller,
                                            response);
                      });
  }

  grpc::Status Retry(grpc::ServerContext* call, const v1::BatchRequest* request,
                     v1::Batch* response) override {
    return ServeBatch(call, "Retry", request->batch(),
                      [&](BatchId batch, const Caller& caller) {
                        return ApplyAsOwner(RetryBatch, batch, caller,
                                            response);
                      });
  }

  grpc::Status ListWorkers(grpc::ServerContext* call,
                           const v1::ListWorkersRequest* /*request*/,
                           v1::ListWorkersResponse* response) override {
    return context_.Serve(call, "ListWorkers", kPeople, [&](const Caller&) {
      return Assign(response, farm_.dispatcher().ListWorkers());
    });
  }

  grpc::Status Drain(grpc::ServerContext* call, const v1::DrainRequest* request,
                     v1::DrainResponse* /*response*/) override {
    return context_.Serve(call, "Drain", {Role::kAdmin}, [&](const Caller&) {
      return farm_.dispatcher().Drain(request->worker());
    });
  }

 private:
  using BatchChange = void (*)(Transaction&, BatchId);

  grpc::Status ServeBatch(
      grpc::ServerContext* call, const char* method, const std::string& name,
      const std::function<absl::Status(BatchId, const Caller&)>& handler) {
    return context_.Serve(
        call, method, kPeople, [&](const Caller& caller) -> absl::Status {
          ASSIGN_OR_RETURN(const BatchId id, farm_.Find(name));
          return handler(id, caller);
        });
  }

  absl::Status Accept(const v1::SubmitRequest& request, const Caller& caller,
                      v1::SubmitResponse& response) {
    response.set_page_port(context_.page_port);
    RETURN_IF_ERROR(CheckUnderstood(request));
    ASSIGN_OR_RETURN(const BatchId batch,
                     farm_.Submit(request, caller.name.empty() ? request.owner()
                                                               : caller.name));
    response.set_batch(batch.value());
    return absl::OkStatus();
  }

  absl::Status Apply(BatchChange change, BatchId batch) {
    return farm_.table().Write([&](Transaction& txn) { change(txn, batch); });
  }

  absl::Status ApplyAsOwner(BatchChange change, BatchId batch,
                            const Caller& caller, v1::Batch* response) {
    ASSIGN_OR_RETURN(const v1::Batch before, farm_.Describe(batch));
    if (caller.role != Role::kAdmin && caller.name != before.owner()) {
      return PermissionDenied("batch {} is {}'s; ask them, or an admin",
                              batch.value(), before.owner());
    }
    RETURN_IF_ERROR(Apply(change, batch));
    return Assign(response, farm_.Describe(batch));
  }

  absl::Status Follow(BatchId id, const grpc::ServerContext& call,
                      grpc::ServerWriter<v1::Batch>& stream) {
    std::string sent;
    for (uint64_t commit = 0; !context_.stopping;) {
      farm_.table().AwaitCommit(commit, absl::Milliseconds(250));
      ASSIGN_OR_RETURN(const v1::Batch batch, farm_.Describe(id));
      if (std::string bytes = batch.SerializeAsString(); bytes != sent) {
        stream.Write(batch);
        sent = std::move(bytes);
      }
      if (batch.state() != v1::BATCH_STATE_RUNNING) return absl::OkStatus();
      if (call.IsCancelled()) return absl::CancelledError();
      absl::SleepFor(kWatchPause);
    }
    return Unavailable("the server is stopping");
  }

  absl::Status SendManifest(BatchId batch,
                            grpc::ServerWriter<v1::Manifest>& stream) {
    RETURN_IF_ERROR(Apply(BeginFetch, batch));
    v1::Manifest head;
    ASSIGN_OR_RETURN(const v1::Manifest whole,
                     farm_.table().Read([&](Connection& db) {
                       *head.mutable_origin() = OriginOf(db, batch);
                       return ListFiles(db, batch);
                     }));
    if (!stream.Write(head)) return absl::CancelledError();
    for (int first = 0; first < whole.files_size(); first += kFilesPerMessage) {
      const int last = std::min(first + kFilesPerMessage, whole.files_size());
      v1::Manifest part;
      part.mutable_files()->Add(whole.files().begin() + first,
                                whole.files().begin() + last);
      if (!stream.Write(part)) return absl::CancelledError();
    }
    return absl::OkStatus();
  }

  const ServiceContext& context_;
  Farm& farm_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewBatchService(const ServiceContext& context) {
  return std::make_unique<BatchService>(context);
}

}  // namespace eyebake
