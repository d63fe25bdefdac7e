// The farm, as a person uses it.

#ifndef EYEBAKE_CLIENT_FARM_FARM_CLIENT_H_
#define EYEBAKE_CLIENT_FARM_FARM_CLIENT_H_

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "client/farm/patience.h"
#include "client/plan/plan.h"
#include "common/digest.h"
#include "common/rpc/blob_transfer.h"
#include "proto/forward.h"

namespace eyebake {

// The list of a batch's files.
struct Manifest {
  // OUT/folder/name, which is known to stay inside OUT.
  struct File {
    std::string folder;
    std::string name;
    BlobRef blob;
    // It was made without the result of a job that failed.
    bool partial = false;
  };

  // A folder's files come together, in the order of their jobs.
  std::vector<File> files;
  // A serialised v1::Origin; empty if the batch's client gave none.
  std::string origin;
};

// Every call rides out a server that restarts; Unavailable means that it stayed
// away. `batch` is an id, or a name for the latest batch that has it.
class FarmClient {
 public:
  // `can_return` is asked whether a farm that does not answer is worth waiting
  // for.
  explicit FarmClient(
      FarmChannel channel,
      std::function<bool()> can_return = [] { return true; })
      : channel_(std::move(channel)), can_return_(std::move(can_return)) {}

  const FarmChannel& channel() const { return channel_; }

  // Refuses a farm that is too old to take a batch, and gives its warnings.
  absl::StatusOr<std::vector<std::string>> Greet();
  // Sends the blobs that the farm lacks, and says whether there were any.
  absl::StatusOr<bool> Upload(const Plan& plan);
  // Uploads, then submits. `head` is the request without its nodes.
  absl::StatusOr<v1::SubmitResponse> Submit(const v1::SubmitRequest& head,
                                            const Plan& plan);

  absl::StatusOr<v1::Batch> GetBatch(const std::string& batch);
  absl::StatusOr<v1::Batch> Cancel(const std::string& batch);
  absl::StatusOr<v1::Batch> Retry(const std::string& batch);
  absl::Status MarkFetched(const std::string& batch);

  // Returns the batch once it has ended. `on_update` sees it with each change,
  // and every few seconds; its error ends the wait.
  absl::StatusOr<v1::Batch> Wait(
      const std::string& batch,
      const std::function<absl::Status(const v1::Batch&)>& on_update);

  absl::StatusOr<v1::ListBatchesResponse> ListBatches(
      const v1::ListBatchesRequest& request);
  absl::StatusOr<v1::ListJobsResponse> ListJobs(
      const v1::ListJobsRequest& request);
  absl::StatusOr<v1::ListWorkersResponse> ListWorkers();
  absl::Status Drain(const std::string& worker);

  absl::StatusOr<Manifest> GetManifest(const std::string& batch);
  // Any number of blobs. After a break it resumes with the one that was cut.
  absl::Status Download(std::span<const BlobRef> blobs, BlobReceiver& receiver);

 private:
  absl::Status Persist(const std::function<absl::Status()>& call);
  template <typename Response, typename Method, typename Request>
  absl::StatusOr<Response> Call(Method method, const Request& request);

  const FarmChannel channel_;
  const std::function<bool()> can_return_;
  Patience patience_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FARM_FARM_CLIENT_H_
