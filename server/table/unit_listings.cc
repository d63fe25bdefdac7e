#include "server/table/unit_listings.h"

#include "proto/job.pb.h"
#include "server/table/failure_text.h"

namespace eyebake {
namespace {

using Text = std::string;

constexpr int kBakesListed = 30;

UnitDigests DigestsOf(const std::string& result_bytes) {
  v1::JobResult result;
  result.ParseFromString(result_bytes);
  UnitDigests digests;
  for (const v1::NamedBlob& output : result.outputs()) {
    if (output.name() == "unit.json")
      digests.unit_json = output.blob().digest();
    if (output.name() == "eye/color.png")
      digests.eye_color = output.blob().digest();
  }
  return digests;
}

}  // namespace

std::vector<UnitRow> ListUnits(Connection& db, BatchId batch) {
  std::vector<UnitRow> units;
  db.Scan<Text, Text>(
      R"(SELECT s.folder, j.result
         FROM node_specs s INDEXED BY assemblies
         CROSS JOIN nodes n USING (batch, idx)
         LEFT JOIN jobs j ON j.id = n.job AND j.state = 'done'
                         AND n.state IN ('done', 'cached')
         WHERE s.batch = ? AND s.kind = 'assemble' ORDER BY s.idx)",
      [&](const Text& name, const Text& result) {
        units.push_back({name, DigestsOf(result)});
        return true;
      },
      batch);
  return units;
}

std::vector<BakeRow> ListBakes(Connection& db, BatchId batch,
                               std::string_view unit) {
  std::vector<BakeRow> bakes;
  // Of batches that share a job, the latest of each owner stands for all.
  db.Scan<BatchId, Text, Text, int64_t, Text>(
      R"(WITH bakes AS (
           SELECT max(b.id) AS id, b.name, b.owner, b.created_ms, j.id AS job
           FROM node_specs s INDEXED BY assemblies_by_folder
           CROSS JOIN nodes n USING (batch, idx)
           CROSS JOIN jobs j ON j.id = n.job
           CROSS JOIN batches b ON b.id = s.batch
           WHERE s.kind = 'assemble' AND s.folder = ?2 AND j.state = 'done'
             AND n.state IN ('done', 'cached')
           GROUP BY j.id, b.owner, b.id > ?1),
         listed AS (
           SELECT * FROM (SELECT * FROM bakes ORDER BY id DESC LIMIT ?3)
           UNION SELECT * FROM (
             SELECT * FROM bakes
             WHERE id <= ?1 AND owner = (SELECT owner FROM batches WHERE id = ?1)
             ORDER BY id DESC LIMIT ?3))
         SELECT l.id, l.name, l.owner, l.created_ms, j.result
         FROM listed l CROSS JOIN jobs j ON j.id = l.job ORDER BY l.id DESC)",
      [&](BatchId id, const Text& name, const Text& owner, int64_t created_ms,
          const Text& result) {
        bakes.push_back({id, name, owner, created_ms, DigestsOf(result)});
        return true;
      },
      batch, unit, kBakesListed);
  return bakes;
}

FailureSummary SummarizeFailures(Connection& db, BatchId batch) {
  FailureSummary summary;
  db.Scan<Text, Text>(
      R"(SELECT s.folder, n.error FROM nodes n INDEXED BY failures
         CROSS JOIN node_specs s USING (batch, idx)
         WHERE n.batch = ? AND n.state = 'failed' ORDER BY n.idx)",
      [&](const Text& folder, const Text& error) {
        summary.first_errors.try_emplace(folder, error);
        summary.retry_helps |= CauseOfFailure(error) == "farm";
        return true;
      },
      batch);
  return summary;
}

int64_t CountOpenFailures(Connection& db) {
  return db.Number(
      R"(WITH failed AS MATERIALIZED (
           SELECT n.batch, s.folder, count(*) AS n
           FROM nodes n INDEXED BY failures
           CROSS JOIN node_specs s USING (batch, idx)
           WHERE n.state = 'failed' GROUP BY n.batch, s.folder)
         SELECT sum(f.n) FROM failed f CROSS JOIN batches b ON b.id = f.batch
         WHERE NOT EXISTS (
             SELECT 1 FROM batches later
             WHERE b.name != '' AND later.name = b.name AND later.id > b.id
               AND later.owner = b.owner AND NOT EXISTS (
                 SELECT 1 FROM node_counts WHERE batch = later.id AND n > 0
                   AND state NOT IN ('done', 'cached')))
           AND NOT EXISTS (
             SELECT 1 FROM node_specs a INDEXED BY assemblies_by_folder
             CROSS JOIN batches later ON later.id = a.batch
             WHERE a.kind = 'assemble' AND a.folder = f.folder
               AND a.batch > b.id AND later.owner = b.owner AND NOT EXISTS (
                 SELECT 1 FROM node_specs s INDEXED BY nodes_by_folder
                 CROSS JOIN nodes n USING (batch, idx)
                 WHERE s.batch = a.batch AND s.folder = a.folder
                   AND n.state NOT IN ('done', 'cached'))))");
}

}  // namespace eyebake
