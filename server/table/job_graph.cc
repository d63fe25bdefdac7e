#include "server/table/job_graph.h"

#include <deque>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "common/digest.h"
#include "common/version/version.h"
#include "proto/job.pb.h"
#include "server/table/blob_index.h"
#include "server/table/failure_text.h"
#include "server/table/memory_model.h"
#include "server/table/upgrade.h"

namespace eyebake {
namespace {

// A node that has ended, as those that depend on it see it.
struct Source {
  std::string label;
  // Why it has no result; empty if it has one.
  std::string error;
  v1::JobResult result;
};

Source LoadSource(Connection& db, NodeRef node) {
  const auto row = db.One<std::string, std::string, std::string>(
      R"(SELECT s.label,
                CASE WHEN n.state IN ('done', 'cached') THEN ''
                     ELSE coalesce(n.error, n.state) END,
                j.result
         FROM nodes n JOIN node_specs s USING (batch, idx)
         LEFT JOIN jobs j ON j.id = n.job
         WHERE n.batch = ? AND n.idx = ?)",
      node.batch, node.index);
  if (!row) return {};
  const auto& [label, error, result] = *row;
  Source source{label, error};
  source.result.ParseFromString(result);
  return source;
}

// The job that the node stands for, or why it cannot run.
absl::StatusOr<v1::Job> BindInputs(Connection& db, BatchId batch,
                                   const v1::Node& node,
                                   std::map<int, Source>& sources) {
  v1::Job job;
  job.set_kind(node.kind());
  job.set_settings(node.settings());
  for (const v1::Node::Input& input : node.inputs()) {
    v1::NamedBlob bound;
    bound.set_name(input.name());
    if (input.has_output()) {
      const auto [entry, added] = sources.try_emplace(input.output().node());
      if (added) entry->second = LoadSource(db, {batch, entry->first});
      const Source& source = entry->second;
      const auto output = std::ranges::find(
          source.result.outputs(), input.output().name(), &v1::NamedBlob::name);
      if (!source.error.empty() || output == source.result.outputs().end()) {
        if (input.optional()) continue;
        return FailedPrecondition("{}", LacksSource(source.label));
      }
      *bound.mutable_blob() = output->blob();
    } else {
      // The size is left for the lease to fill in: the key needs only the
      // digest, and a cached result outlives its inputs.
      bound.mutable_blob()->set_digest(input.digest());
    }
    *job.add_inputs() = std::move(bound);
  }
  return job;
}

int64_t InputBytes(const v1::Node& node, const std::map<int, Source>& sources) {
  double bytes = 0;
  for (const v1::MemoryHint::Term& term : node.memory().terms()) {
    const auto named =
        std::ranges::find(node.inputs(), term.input(), &v1::Node::Input::name);
    const int only = named != node.inputs().end() && named->has_output()
                         ? named->output().node()
                         : -1;
    double size = 0;
    for (const auto& [index, source] : sources) {
      if (!term.input().empty() && index != only) continue;
      const auto reported = source.result.sizes().find(term.size());
      if (reported == source.result.sizes().end()) continue;
      size = term.summed() ? size + reported->second
                           : std::max(size, reported->second);
    }
    bytes +=
        std::min(size * term.bytes_each(),
                 term.max_bytes() > 0 ? term.max_bytes() : kMaxEstimateBytes);
  }
  // Not a number is not above zero.
  return bytes > 0 ? std::min<double>(bytes, kMaxEstimateBytes) : 0;
}

Digest KeyOf(std::string_view kind, std::string_view job) {
  return Digest::Of(std::string(StageVersion(kind)).append(job));
}

// Whether one of its stages has changed since it ran.
bool IsOfAnotherVersion(Connection& db, BatchId batch) {
  const auto first_of_each_kind = db.All<std::string, std::string, std::string>(
      R"(SELECT kind, key, job FROM jobs WHERE id IN (
           SELECT min(j.id) FROM nodes n JOIN jobs j ON j.id = n.job
           WHERE n.batch = ? GROUP BY j.kind))",
      batch);
  return std::ranges::any_of(first_of_each_kind, [](const auto& row) {
    const auto& [kind, key, job] = row;
    return key != KeyOf(kind, job).hex();
  });
}

// Puts the batch's nodes in anew, in today's form, and none of them resolved.
void Restart(Transaction& txn, BatchId batch) {
  Connection& db = txn.db;
  std::vector<v1::Node> nodes;
  for (const std::string& bytes : db.All<std::string>(
           "SELECT node FROM node_specs WHERE batch = ? ORDER BY idx", batch)) {
    nodes.emplace_back().ParseFromString(bytes);
  }
  const std::vector<JobId> jobs = DeleteNodes(db, batch);
  nodes = UpgradeNodes(std::move(nodes));
  for (int i = 0; i < std::ssize(nodes); ++i) AddNode(db, {batch, i}, nodes[i]);
  StartReadyNodes(txn, batch);
  DropUnwantedJobs(txn, jobs);
}

bool UploadsAreStored(Connection& db, const v1::Node& node) {
  return std::ranges::all_of(node.inputs(), [&](const v1::Node::Input& input) {
    return input.has_output() || IsStored(db, input.digest());
  });
}

// Resolves nodes breadth first, as a chain of cache hits can be long.
class Propagation {
 public:
  explicit Propagation(Transaction& txn) : txn_(txn), db_(txn.db) {}

  void Ready(NodeRef node) {
    ready_.push_back(node);
    batches_.insert(node.batch);
  }

  void End(NodeRef node, std::string_view state, std::string_view error = "") {
    db_.Run(
        "UPDATE nodes SET state = ?, error = nullif(?, '') "
        "WHERE batch = ? AND idx = ?",
        state, error, node.batch, node.index);
    batches_.insert(node.batch);
    for (const auto& [target, pending] : db_.All<int, int>(
             R"(UPDATE nodes SET pending = pending - 1
                WHERE batch = ?1 AND state = 'waiting' AND idx IN
                  (SELECT target FROM edges WHERE batch = ?1 AND source = ?2)
                RETURNING idx, pending)",
             node.batch, node.index)) {
      if (pending == 0) Ready({node.batch, target});
    }
  }

  void Run() {
    for (; !ready_.empty(); ready_.pop_front()) Resolve(ready_.front());
    for (const BatchId batch : batches_) UpdateBatchEnd(txn_, batch);
  }

 private:
  void Resolve(NodeRef ref) {
    v1::Node node;
    node.ParseFromString(
        db_.One<std::string>(
               "SELECT node FROM node_specs WHERE batch = ? AND idx = ?",
               ref.batch, ref.index)
            .value_or(""));
    std::map<int, Source> sources;
    const absl::StatusOr<v1::Job> job =
        BindInputs(db_, ref.batch, node, sources);
    if (!job.ok()) return End(ref, "failed", Message(job.status()));

    const std::string bytes = job->SerializeAsString();
    const Digest key = KeyOf(KindName(node.kind()), bytes);
    auto [id, state] =
        db_.One<JobId, std::string>("SELECT id, state FROM jobs WHERE key = ?",
                                    key.hex())
            .value_or(std::tuple(JobId(), "dropped"));
    if (state == "failed" || state == "dropped") {
      if (!UploadsAreStored(db_, node)) return End(ref, "failed", kArtIsGone);
      id = Enqueue(key, KindName(node.kind()), bytes,
                   FloorFor(node.memory().worst_bytes()));
      state = "queued";
    }
    if (state != "done") {
      db_.Run(
          "UPDATE nodes SET job = ?, state = ?, input_bytes = ? "
          "WHERE batch = ? AND idx = ?",
          id, state, InputBytes(node, sources), ref.batch, ref.index);
      return;
    }
    db_.Run("UPDATE nodes SET job = ? WHERE batch = ? AND idx = ?", id,
            ref.batch, ref.index);
    txn_.Record(&Metrics::CacheHit, KindName(node.kind()));
    End(ref, "cached");
  }

  JobId Enqueue(const Digest& key, const std::string& kind,
                std::string_view job, int64_t floor_bytes) {
    return JobId(db_.Number(
        R"(INSERT INTO jobs (key, kind, state, queued_ms, job, floor_bytes)
           VALUES (?1, ?2, 'queued', ?3, ?4, ?5)
           ON CONFLICT DO UPDATE
             SET state = 'queued', queued_ms = ?3, tries = 0, timeouts = 0,
                 floor_bytes = ?5, oversize_bytes = 0
           RETURNING id)",
        key.hex(), kind, txn_.now_ms, Bytes{job}, floor_bytes));
  }

  Transaction& txn_;
  Connection& db_;
  std::deque<NodeRef> ready_;
  std::set<BatchId> batches_;
};

std::vector<NodeRef> UnfinishedNodesOf(Connection& db, JobId job) {
  std::vector<NodeRef> nodes;
  for (const auto& [batch, index] :
       db.All<BatchId, int>("SELECT batch, idx FROM nodes WHERE job = ? AND "
                            "state IN ('queued', 'running')",
                            job)) {
    nodes.push_back({batch, index});
  }
  return nodes;
}

void MarkDropped(Connection& db, JobId job) {
  db.Run("UPDATE jobs SET state = 'dropped', result = NULL WHERE id = ?", job);
  db.Run("DELETE FROM job_outputs WHERE job = ?", job);
  db.Run("DELETE FROM leases WHERE job = ?", job);
}

// Every node downstream of `seeds`, and every done node upstream of those whose
// result is gone, since they cannot be resolved without it.
std::set<int> NodesToReopen(Connection& db, BatchId batch,
                            std::vector<int> seeds) {
  std::set<int> found;
  while (!seeds.empty()) {
    const int index = seeds.back();
    seeds.pop_back();
    if (!found.insert(index).second) continue;
    const std::vector<int> next = db.All<int>(
        R"(SELECT target FROM edges WHERE batch = ?1 AND source = ?2
           UNION ALL
           SELECT e.source FROM edges e INDEXED BY edges_by_target
           JOIN nodes n ON n.batch = e.batch AND n.idx = e.source
           JOIN jobs j ON j.id = n.job
           WHERE e.batch = ?1 AND e.target = ?2
             AND n.state IN ('done', 'cached') AND j.state != 'done')",
        batch, index);
    seeds.insert(seeds.end(), next.begin(), next.end());
  }
  return found;
}

}  // namespace

std::string KindName(int kind) {
  constexpr size_t kPrefixLength = std::string_view("JOB_KIND_").size();
  if (!v1::JobKind_IsValid(kind)) kind = v1::JOB_KIND_UNSPECIFIED;
  return absl::AsciiStrToLower(v1::JobKind_Name(kind).substr(kPrefixLength));
}

void AddNode(Connection& db, NodeRef ref, const v1::Node& node) {
  std::set<int> sources;
  for (const v1::Node::Input& input : node.inputs()) {
    if (input.has_output()) sources.insert(input.output().node());
  }
  for (const int source : sources)
    db.Run("INSERT INTO edges VALUES (?, ?, ?)", ref.batch, source, ref.index);
  db.Run("INSERT INTO nodes (batch, idx, pending) VALUES (?, ?, ?)", ref.batch,
         ref.index, sources.size());
  const std::string bytes = node.SerializeAsString();
  db.Run("INSERT INTO node_specs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
         ref.batch, ref.index, KindName(node.kind()), node.label(),
         node.folder(), node.path_prefix(), node.memory().estimate_bytes(),
         node.memory().family(), node.memory().profile(), Bytes{bytes});
}

std::vector<JobId> DeleteNodes(Connection& db, BatchId batch) {
  std::vector<JobId> jobs =
      db.All<JobId>("DELETE FROM nodes WHERE batch = ? RETURNING job", batch);
  db.Run("DELETE FROM node_specs WHERE batch = ?", batch);
  db.Run("DELETE FROM node_counts WHERE batch = ?", batch);
  db.Run("DELETE FROM edges WHERE batch = ?", batch);
  return jobs;
}

void StartReadyNodes(Transaction& txn, BatchId batch) {
  Propagation propagation(txn);
  for (const int index :
       txn.db.All<int>("SELECT idx FROM nodes WHERE batch = ? AND "
                       "state = 'waiting' AND pending = 0",
                       batch)) {
    propagation.Ready({batch, index});
  }
  propagation.Run();
  UpdateBatchEnd(txn, batch);
}

void CompleteJob(Transaction& txn, JobId job, NodeRef picked,
                 const v1::JobResult& result) {
  Connection& db = txn.db;
  const std::string bytes = result.SerializeAsString();
  const std::string kind = db.One<std::string>(
                                 "UPDATE jobs SET state = 'done', result = ? "
                                 "WHERE id = ? RETURNING kind",
                                 Bytes{bytes}, job)
                               .value_or("");
  for (const v1::NamedBlob& output : result.outputs()) {
    db.Run("INSERT OR IGNORE INTO job_outputs VALUES (?, ?)", job,
           output.blob().digest());
  }
  Propagation propagation(txn);
  for (const NodeRef node : UnfinishedNodesOf(db, job)) {
    const bool worked =
        node.batch == picked.batch && node.index == picked.index;
    if (!worked) txn.Record(&Metrics::CacheHit, kind);
    propagation.End(node, worked ? "done" : "cached");
  }
  propagation.Run();
}

void FailJob(Transaction& txn, JobId job, std::string_view error) {
  txn.db.Run("UPDATE jobs SET state = 'failed' WHERE id = ?", job);
  Propagation propagation(txn);
  for (const NodeRef node : UnfinishedNodesOf(txn.db, job)) {
    propagation.End(node, "failed", error);
  }
  propagation.Run();
}

void ReopenNodes(Transaction& txn, BatchId batch,
                 const std::vector<int>& indices) {
  if (indices.empty()) return;
  if (IsOfAnotherVersion(txn.db, batch)) return Restart(txn, batch);
  Connection& db = txn.db;
  const std::set<int> reopened = NodesToReopen(db, batch, indices);
  std::vector<JobId> jobs;
  for (const int index : reopened) {
    jobs.emplace_back(db.Number(
        "SELECT job FROM nodes WHERE batch = ? AND idx = ?", batch, index));
    db.Run(
        "UPDATE nodes SET state = 'waiting', job = NULL, error = NULL "
        "WHERE batch = ? AND idx = ?",
        batch, index);
  }
  for (const int index : reopened) {
    db.Run(R"(UPDATE nodes SET pending = (
                SELECT count(*) FROM edges e INDEXED BY edges_by_target
                JOIN nodes s ON s.batch = e.batch AND s.idx = e.source
                WHERE e.batch = ?1 AND e.target = ?2
                  AND s.state IN ('waiting', 'queued', 'running'))
              WHERE batch = ?1 AND idx = ?2)",
           batch, index);
  }
  StartReadyNodes(txn, batch);
  DropUnwantedJobs(txn, jobs);
}

void RestartBatchesOfOtherEngines(Transaction& txn) {
  for (const BatchId batch : txn.db.All<BatchId>(
           "SELECT id FROM batches WHERE finished_ms IS NULL")) {
    if (IsOfAnotherVersion(txn.db, batch)) Restart(txn, batch);
  }
}

void DropJob(Transaction& txn, JobId job, Reopen reopen) {
  MarkDropped(txn.db, job);
  std::map<BatchId, std::vector<int>> affected;
  for (
      const auto& [batch, index] : txn.db.All<BatchId, int>(
          R"(SELECT n.batch, n.idx FROM nodes n JOIN batches b ON b.id = n.batch
              WHERE n.job = ? AND n.state NOT IN ('failed', 'cancelled')
                AND (b.finished_ms IS NULL OR (? AND NOT EXISTS (
                  SELECT 1 FROM node_counts
                  WHERE batch = b.id AND state = 'cancelled' AND n > 0))))",
          job, reopen == Reopen::kAllBatches)) {
    affected[batch].push_back(index);
  }
  for (const auto& [batch, indices] : affected) {
    ReopenNodes(txn, batch, indices);
  }
  DeleteJobIfUnused(txn.db, job);
}

void DropUnwantedJobs(Transaction& txn, const std::vector<JobId>& jobs) {
  for (const JobId job : jobs) {
    const bool unfinished = txn.db.Number(
        "SELECT state IN ('queued', 'running') FROM jobs WHERE id = ?", job);
    if (unfinished && UnfinishedNodesOf(txn.db, job).empty()) {
      MarkDropped(txn.db, job);
    }
  }
}

void DeleteJobIfUnused(Connection& db, JobId job) {
  const std::optional<std::string> kind = db.One<std::string>(
      R"(DELETE FROM jobs WHERE id = ?1 AND state = 'dropped'
           AND NOT EXISTS (SELECT 1 FROM nodes WHERE job = ?1)
         RETURNING kind)",
      job);
  if (!kind) return;
  db.Run("UPDATE job_counts SET n = n - 1 WHERE kind = ? AND state = 'dropped'",
         *kind);
}

void UpdateBatchEnd(Transaction& txn, BatchId batch) {
  const bool open = txn.db.Number(
      "SELECT sum(n) > 0 FROM node_counts "
      "WHERE batch = ? AND state IN ('waiting', 'queued', 'running')",
      batch);
  // A batch that opens again moves its start by as long as it lay ended.
  txn.db.Run(
      R"(UPDATE batches
         SET finished_ms = iif(?1, NULL, ?2),
             started_ms = started_ms + iif(?1, ?2 - finished_ms, 0)
         WHERE id = ?3 AND (finished_ms IS NULL) != ?1)",
      open, txn.now_ms, batch);
}

}  // namespace eyebake
