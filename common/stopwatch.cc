#include "common/stopwatch.h"

#include <mutex>
#include <utility>

namespace eyebake {
namespace {

struct Totals {
  std::mutex mutex;
  std::map<std::string, double> seconds;
};

Totals& ProcessTotals() {
  static auto* const totals = new Totals;
  return *totals;
}

}  // namespace

StageTimer::~StageTimer() {
  const std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start_;
  Totals& totals = ProcessTotals();
  const std::lock_guard lock(totals.mutex);
  totals.seconds[stage_] += elapsed.count();
}

std::map<std::string, double> TakeStageSeconds() {
  Totals& totals = ProcessTotals();
  const std::lock_guard lock(totals.mutex);
  return std::exchange(totals.seconds, {});
}

}  // namespace eyebake
