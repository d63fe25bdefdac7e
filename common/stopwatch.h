// Adds up the time that a job spends in each of its stages.

#ifndef EYEBAKE_COMMON_STOPWATCH_H_
#define EYEBAKE_COMMON_STOPWATCH_H_

#include <chrono>
#include <map>
#include <string>

namespace eyebake {

// Times its own scope: `const StageTimer timer("carve");`. Stages do not nest.
// `stage` is a literal from a small fixed set, since it becomes a metric label.
class StageTimer {
 public:
  explicit StageTimer(const char* stage)
      : stage_(stage), start_(std::chrono::steady_clock::now()) {}
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;
  ~StageTimer();

 private:
  const char* stage_;
  std::chrono::steady_clock::time_point start_;
};

// This process's seconds per stage since the last call. Thread-safe.
std::map<std::string, double> TakeStageSeconds();

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_STOPWATCH_H_
