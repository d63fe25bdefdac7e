// Moves the nodes of batches along as their jobs end.
//
// When a node's sources have ended it is resolved: its inputs give it a key,
// and it joins the one job with that key, whatever batch first asked for it.

#ifndef EYEBAKE_SERVER_TABLE_JOB_GRAPH_H_
#define EYEBAKE_SERVER_TABLE_JOB_GRAPH_H_

#include <string>
#include <string_view>
#include <vector>

#include "proto/forward.h"
#include "server/table/job_table.h"

namespace eyebake {

struct NodeRef {
  BatchId batch;
  int index = 0;
};

inline constexpr int64_t kMaxEstimateBytes = int64_t{1} << 42;

// "draw" for v1::JOB_KIND_DRAW: the kind as the table and the metrics name it.
std::string KindName(int kind);

// It waits until StartReadyNodes.
void AddNode(Connection& db, NodeRef ref, const v1::Node& node);

// Returns the jobs that the nodes stood for.
std::vector<JobId> DeleteNodes(Connection& db, BatchId batch);

// Resolves the batch's waiting nodes whose sources have all ended.
void StartReadyNodes(Transaction& txn, BatchId batch);

// Ends every node that shares the job. It was run for `picked`, and counts as
// cached for the others.
void CompleteJob(Transaction& txn, JobId job, NodeRef picked,
                 const v1::JobResult& result);
void FailJob(Transaction& txn, JobId job, std::string_view error);

// Sends these nodes, and all that depend on them, back to waiting. Those whose
// inputs come out as before are cache hits. A batch that another version began
// starts again as a whole.
void ReopenNodes(Transaction& txn, BatchId batch,
                 const std::vector<int>& indices);

// Starts again the open batches that another engine version began, so that no
// unit is half of one and half of the other.
void RestartBatchesOfOtherEngines(Transaction& txn);

// Who is told at once that a job was dropped. A batch that is not finds out
// when it is next fetched.
enum class Reopen { kOpenBatches, kAllBatches };

// Forgets the job's result or lease.
void DropJob(Transaction& txn, JobId job, Reopen reopen);

// Drops those of the jobs that are unfinished and that no node wants any more.
void DropUnwantedJobs(Transaction& txn, const std::vector<JobId>& jobs);

// Deletes the job's row if it is dropped and no node refers to it.
void DeleteJobIfUnused(Connection& db, JobId job);

// Marks the batch finished if all its nodes have ended, and open if not.
void UpdateBatchEnd(Transaction& txn, BatchId batch);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_JOB_GRAPH_H_
