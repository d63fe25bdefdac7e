// Turns a predicted peak into a reservation, and learns from measured peaks.

#ifndef EYEBAKE_SERVER_TABLE_MEMORY_MODEL_H_
#define EYEBAKE_SERVER_TABLE_MEMORY_MODEL_H_

#include <algorithm>
#include <cstdint>

#include "common/byte_size.h"
#include "server/table/job_graph.h"

namespace eyebake {

// What a child holds before its job starts. Peaks are counted above it.
inline constexpr int64_t kIdleChildBytes = 24 * kMebibyte;

// The least that a worker must have to be given the job.
inline int64_t NeededBytes(int64_t predicted_bytes, int64_t floor_bytes) {
  return std::max(predicted_bytes + kIdleChildBytes, floor_bytes);
}

// The reservation is also the job's hard limit, so it leaves room for error.
inline int64_t ReservedBytes(int64_t needed_bytes, int64_t budget_bytes) {
  return std::min(needed_bytes * 3 / 2, budget_bytes);
}

// The floor at which the next attempt reserves twice what ran out.
inline int64_t FloorAfterOverrun(int64_t reserved_bytes) {
  return reserved_bytes * 4 / 3;
}

// Moves the ratios of the node's profile and family toward this peak.
inline void LearnPeak(Connection& db, NodeRef node, int64_t peak_bytes) {
  db.Run(R"(INSERT INTO memory_ratios
            SELECT key, max(0.01, min(100, ?3 * 1.0 / estimate)) FROM (
              SELECT profile AS key, estimate FROM node_specs
              WHERE batch = ?1 AND idx = ?2
              UNION ALL
              SELECT family, estimate FROM node_specs
              WHERE batch = ?1 AND idx = ?2)
            WHERE key != '' AND estimate > 0
            ON CONFLICT DO UPDATE SET ratio = (ratio + excluded.ratio) / 2)",
         node.batch, node.index, peak_bytes);
}

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_MEMORY_MODEL_H_
