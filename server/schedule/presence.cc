#include "server/schedule/presence.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "common/byte_size.h"
#include "proto/work.pb.h"

namespace eyebake {

void Presence::SawWorker(const v1::WorkerState& state, int64_t now_ms) {
  const std::lock_guard lock(mutex_);
  const auto [entry, added] = workers_.try_emplace(state.id());
  WorkerInfo& worker = entry->second;
  worker.id = state.id();
  worker.name = state.name();
  worker.slots = state.slots();
  worker.budget_bytes = state.budget_bytes();
  worker.measured_bytes = state.measured_bytes();
  worker.seen_ms = now_ms;
  if (added) {
    spdlog::info("worker {} joined, with {} slots and {}", worker.name,
                 worker.slots, FormatByteSize(worker.budget_bytes));
  }
}

void Presence::SawLease(const std::string& token, int64_t now_ms) {
  const std::lock_guard lock(mutex_);
  lease_seen_ms_[token] = now_ms;
}

void Presence::CountJob(const std::string& worker_id) {
  const std::lock_guard lock(mutex_);
  if (const auto it = workers_.find(worker_id); it != workers_.end()) {
    ++it->second.jobs_done;
  }
}

void Presence::Remove(const std::string& worker_id) {
  const std::lock_guard lock(mutex_);
  if (const auto gone = workers_.extract(worker_id)) {
    spdlog::info("worker {} left", gone.mapped().name);
  }
}

bool Presence::Drain(const std::string& name) {
  const std::lock_guard lock(mutex_);
  bool found = false;
  for (auto& [id, worker] : workers_) {
    if (worker.name == name) found = worker.draining = true;
  }
  return found;
}

bool Presence::BenchIfReplaceable(const std::string& worker_id,
                                  int64_t now_ms) {
  constexpr int64_t kBenchMs = 30'000;
  const std::lock_guard lock(mutex_);
  const auto worker = workers_.find(worker_id);
  const bool replaceable =
      std::ranges::any_of(workers_, [&](const auto& entry) {
        const WorkerInfo& other = entry.second;
        return other.id != worker_id && !other.draining &&
               other.benched_until_ms <= now_ms;
      });
  if (worker == workers_.end() || !replaceable) return false;
  worker->second.benched_until_ms = now_ms + kBenchMs;
  return true;
}

std::optional<WorkerInfo> Presence::Find(const std::string& worker_id) const {
  const std::lock_guard lock(mutex_);
  const auto it = workers_.find(worker_id);
  if (it == workers_.end()) return std::nullopt;
  return it->second;
}

std::vector<WorkerInfo> Presence::Workers() const {
  const std::lock_guard lock(mutex_);
  std::vector<WorkerInfo> workers;
  workers.reserve(workers_.size());
  for (const auto& [id, worker] : workers_) workers.push_back(worker);
  return workers;
}

std::vector<WorkerInfo> Presence::SweepWorkers(int64_t now_ms) {
  const std::lock_guard lock(mutex_);
  std::vector<WorkerInfo> silent;
  for (const auto& [id, worker] : workers_) {
    if (now_ms - worker.seen_ms > term_ms_) silent.push_back(worker);
  }
  for (const WorkerInfo& worker : silent) {
    spdlog::warn("worker {} has gone silent", worker.name);
    workers_.erase(worker.id);
  }
  return silent;
}

std::vector<std::string> Presence::SweepLeases(
    const std::vector<std::string>& held, int64_t now_ms) {
  const std::lock_guard lock(mutex_);
  std::map<std::string, int64_t> still_held;
  std::vector<std::string> silent;
  for (const std::string& token : held) {
    const int64_t seen_ms =
        lease_seen_ms_.try_emplace(token, now_ms).first->second;
    still_held[token] = seen_ms;
    if (now_ms - seen_ms > term_ms_) silent.push_back(token);
  }
  lease_seen_ms_ = std::move(still_held);
  return silent;
}

}  // namespace eyebake
