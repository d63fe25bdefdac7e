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

// The floor at which the first attempt has room for so many bytes.
inline int64_t FloorFor(int64_t worst_bytes) {
  if (worst_bytes <= 0) return 0;
  return (std::min<int64_t>(worst_bytes, kMaxEstimateBytes) + kIdleChildBytes) *
         2 / 3;
}

// The floor at which the next attempt reserves twice what ran out.
inline int64_t FloorAfterOverrun(int64_t reserved_bytes) {
  return reserved_bytes * 4 / 3;
}

// Moves the ratios of the node's profile and family toward this peak. A unit's
// jobs are much alike, but one unit says little about another. A pose that
// takes far less than the others tells little of the next, so a profile's ratio
// jumps up but comes down in steps.
inline void LearnPeak(Connection& db, NodeRef node, int64_t peak_bytes) {
  db.Run(R"(WITH seen AS (
              SELECT profile, family,
                     max(0.01, min(100, ?3 * 1.0 / (estimate + input_bytes)))
                       AS ratio
              FROM node_specs JOIN nodes USING (batch, idx)
              WHERE batch = ?1 AND idx = ?2 AND estimate > 0)
            REPLACE INTO memory_ratios
            SELECT profile, max(seen.ratio, 0.7 * coalesce(old.ratio, 0))
            FROM seen LEFT JOIN memory_ratios old ON old.key = profile
            WHERE profile != ''
            UNION ALL
            SELECT family, (7 * coalesce(old.ratio, 1) + seen.ratio) / 8
            FROM seen LEFT JOIN memory_ratios old ON old.key = family
            WHERE family != '')",
         node.batch, node.index, peak_bytes);
}

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_MEMORY_MODEL_H_
