#include "server/table/schema.h"

#include <array>

#include "common/status.h"

namespace eyebake {
namespace {

// Entry i takes the table from version i to i + 1. A released entry never
// changes: add one, and a fixture of the new version to tests/farm/formats/.
constexpr std::array kMigrations = {R"sql(
CREATE TABLE batches (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  request_id  TEXT NOT NULL UNIQUE,
  owner       TEXT NOT NULL,
  name        TEXT NOT NULL,
  priority    INTEGER NOT NULL,
  keep        INTEGER NOT NULL,
  fetched     INTEGER NOT NULL DEFAULT 0,
  created_ms  INTEGER NOT NULL,
  started_ms  INTEGER,
  finished_ms INTEGER,
  -- Whether its blobs are safe from eviction.
  holds_blobs INTEGER AS (finished_ms IS NULL OR keep OR NOT fetched)
) STRICT;
CREATE INDEX open_batches ON batches (id) WHERE finished_ms IS NULL;
CREATE INDEX batches_by_name ON batches (name, id);

-- waiting -> queued <-> running -> done; or cached, failed or cancelled.
CREATE TABLE nodes (
  batch    INTEGER NOT NULL,
  idx      INTEGER NOT NULL,
  state    TEXT NOT NULL DEFAULT 'waiting',
  -- How many of its sources have not ended.
  pending  INTEGER NOT NULL,
  job      INTEGER,
  error    TEXT,
  PRIMARY KEY (batch, idx)
) STRICT, WITHOUT ROWID;
CREATE INDEX queue ON nodes (batch, idx) WHERE state = 'queued';
CREATE INDEX failures ON nodes (batch, idx) WHERE state = 'failed';
CREATE INDEX nodes_by_job ON nodes (job) WHERE job IS NOT NULL;

-- The part of a node that never changes.
CREATE TABLE node_specs (
  batch    INTEGER NOT NULL,
  idx      INTEGER NOT NULL,
  kind     TEXT NOT NULL,
  label    TEXT NOT NULL,
  folder   TEXT NOT NULL,
  prefix   TEXT NOT NULL,
  estimate INTEGER NOT NULL,
  family   TEXT NOT NULL,
  profile  TEXT NOT NULL,
  node     BLOB NOT NULL,  -- eyebake.v1.Node
  UNIQUE (batch, idx)
) STRICT;
CREATE INDEX nodes_by_folder ON node_specs (batch, folder, idx);
CREATE INDEX assemblies ON node_specs (batch, idx) WHERE kind = 'assemble';
CREATE INDEX assemblies_by_folder ON node_specs (folder, batch)
  WHERE kind = 'assemble';

CREATE TABLE edges (
  batch  INTEGER NOT NULL,
  source INTEGER NOT NULL,
  target INTEGER NOT NULL,
  PRIMARY KEY (batch, source, target)
) STRICT, WITHOUT ROWID;
CREATE INDEX edges_by_target ON edges (batch, target);

-- queued <-> running -> done or failed. A job that nobody wants, or whose
-- result is gone, is dropped; a node that needs it queues it again.
CREATE TABLE jobs (
  id              INTEGER PRIMARY KEY,
  key             TEXT NOT NULL UNIQUE,
  kind            TEXT NOT NULL,
  state           TEXT NOT NULL,
  queued_ms       INTEGER NOT NULL,
  attempts        INTEGER NOT NULL DEFAULT 0,
  -- Attempts that failed through the job's own fault.
  tries           INTEGER NOT NULL DEFAULT 0,
  timeouts        INTEGER NOT NULL DEFAULT 0,
  -- Raised when an attempt runs out of memory.
  floor_bytes     INTEGER NOT NULL DEFAULT 0,
  -- What it needs, once a worker has proved too small for it.
  oversize_bytes  INTEGER NOT NULL DEFAULT 0,
  predicted_bytes INTEGER NOT NULL DEFAULT 0,
  peak_bytes      INTEGER NOT NULL DEFAULT 0,
  worker          TEXT,
  log             TEXT,
  job             BLOB NOT NULL,  -- eyebake.v1.Job
  result          BLOB            -- eyebake.v1.JobResult
) STRICT;
CREATE INDEX oversize_jobs ON jobs (oversize_bytes)
  WHERE state = 'queued' AND oversize_bytes > 0;

-- One per running job, on behalf of the node that was picked.
CREATE TABLE leases (
  token          TEXT PRIMARY KEY,
  job            INTEGER NOT NULL UNIQUE,
  batch          INTEGER NOT NULL,
  idx            INTEGER NOT NULL,
  owner          TEXT NOT NULL,
  worker_id      TEXT NOT NULL,
  reserved_bytes INTEGER NOT NULL,
  started_ms     INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX leases_by_worker ON leases (worker_id);
CREATE INDEX leases_by_owner ON leases (owner);

-- A row takes its room in the store before the file is `stored`.
CREATE TABLE blobs (
  digest  TEXT PRIMARY KEY,
  size    INTEGER NOT NULL,
  stored  INTEGER NOT NULL DEFAULT 0,
  used_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX blobs_by_use ON blobs (used_ms);

CREATE TABLE batch_inputs (
  digest TEXT NOT NULL,
  batch  INTEGER NOT NULL,
  PRIMARY KEY (digest, batch)
) STRICT, WITHOUT ROWID;

CREATE TABLE job_outputs (
  job    INTEGER NOT NULL,
  digest TEXT NOT NULL,
  PRIMARY KEY (job, digest)
) STRICT, WITHOUT ROWID;
CREATE INDEX outputs_by_digest ON job_outputs (digest);

-- Measured peak over the client's estimate, per family and per profile.
CREATE TABLE memory_ratios (
  key   TEXT PRIMARY KEY,
  ratio REAL NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE tokens (
  hash    TEXT PRIMARY KEY,
  name    TEXT NOT NULL,
  role    TEXT NOT NULL,
  revoked INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE VIEW blob_holds AS
  SELECT digest, size, used_ms,
         EXISTS (SELECT 1 FROM batch_inputs i JOIN batches b ON b.id = i.batch
                 WHERE i.digest = blobs.digest AND b.holds_blobs)
         OR EXISTS (SELECT 1 FROM job_outputs o JOIN nodes n ON n.job = o.job
                    JOIN batches b ON b.id = n.batch
                    WHERE o.digest = blobs.digest AND b.holds_blobs) AS held
  FROM blobs;

CREATE VIEW job_listing AS
  SELECT n.idx, s.label, n.state, n.error,
         iif(n.state = 'failed', j.log, NULL) AS log, j.worker,
         j.predicted_bytes, j.peak_bytes, j.attempts, n.batch
  FROM nodes n CROSS JOIN node_specs s USING (batch, idx)
  LEFT JOIN jobs j ON j.id = n.job;

-- Triggers keep the totals, so that no status has to count rows.

CREATE TABLE node_counts (
  batch INTEGER NOT NULL,
  state TEXT NOT NULL,
  n     INTEGER NOT NULL,
  PRIMARY KEY (batch, state)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER node_added AFTER INSERT ON nodes BEGIN
  INSERT INTO node_counts VALUES (new.batch, new.state, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER node_moved AFTER UPDATE OF state ON nodes BEGIN
  UPDATE node_counts SET n = n - 1
    WHERE batch = old.batch AND state = old.state;
  INSERT INTO node_counts VALUES (new.batch, new.state, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;

CREATE TABLE job_counts (
  kind  TEXT NOT NULL,
  state TEXT NOT NULL,
  n     INTEGER NOT NULL,
  PRIMARY KEY (kind, state)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER job_added AFTER INSERT ON jobs BEGIN
  INSERT INTO job_counts VALUES (new.kind, new.state, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER job_moved AFTER UPDATE OF state ON jobs BEGIN
  UPDATE job_counts SET n = n - 1 WHERE kind = old.kind AND state = old.state;
  INSERT INTO job_counts VALUES (new.kind, new.state, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;

CREATE TABLE store_size (bytes INTEGER NOT NULL) STRICT;
INSERT INTO store_size VALUES (0);
CREATE TRIGGER blob_added AFTER INSERT ON blobs BEGIN
  UPDATE store_size SET bytes = bytes + new.size;
END;
CREATE TRIGGER blob_removed AFTER DELETE ON blobs BEGIN
  UPDATE store_size SET bytes = bytes - old.size;
END;
)sql",
                                    R"sql(
-- When a fetch last began. `fetched` is also set when its hold lapses.
ALTER TABLE batches ADD COLUMN fetch_ms INTEGER NOT NULL DEFAULT 0;
-- It was given to a client's own server, and ends with that client.
ALTER TABLE batches ADD COLUMN embedded INTEGER NOT NULL DEFAULT 0;
CREATE INDEX unfetched_batches ON batches (id) WHERE NOT fetched;

CREATE TABLE origins (
  batch  INTEGER PRIMARY KEY,
  origin BLOB NOT NULL  -- eyebake.v1.Origin
) STRICT;
)sql",
                                    R"sql(
-- What its sources' reported sizes add to its estimate of memory. The nodes of
-- earlier formats are rewritten when their batch next runs; see upgrade.h.
ALTER TABLE nodes ADD COLUMN input_bytes INTEGER NOT NULL DEFAULT 0;
)sql"};

constexpr int64_t kVersion = kMigrations.size();

}  // namespace

bool NeedsMigration(Connection& db) {
  return db.Number("PRAGMA user_version") < kVersion;
}

absl::StatusOr<std::unique_ptr<Connection>> OpenJobTable(
    const std::filesystem::path& file) {
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> db, Connection::Open(file));
  const int64_t found = db->Number("PRAGMA user_version");
  if (found > kVersion) {
    return FailedPrecondition(
        "{} has schema version {}, and this eyebake knows up to {}; upgrade "
        "eyebake, or use another --data folder",
        file.native(), found, kVersion);
  }
  db->RunScript("PRAGMA journal_mode = WAL");
  if (found < kVersion) {
    db->Run("BEGIN IMMEDIATE");
    // Read again: another process may have migrated it meanwhile.
    for (int64_t v = db->Number("PRAGMA user_version"); v < kVersion; ++v) {
      db->RunScript(kMigrations.at(v));
    }
    db->RunScript(fmt::format("PRAGMA user_version = {}; COMMIT", kVersion));
  }
  RETURN_IF_ERROR(Annotate(db->TakeError(), file.native()));
  return db;
}

}  // namespace eyebake
