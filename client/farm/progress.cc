#include "client/farm/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "absl/time/clock.h"
#include "common/names.h"
#include "common/rpc/status_json.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

constexpr int kBarCells = 24;
constexpr absl::Duration kLinePeriod = absl::Seconds(5);
constexpr const char* kClearLine = "\r\033[K";

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

int TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0
             ? size.ws_col
             : 80;
}

int64_t Ended(const v1::JobCounts& jobs) {
  return TotalJobs(jobs) - jobs.queued() - jobs.running();
}

std::string TimeLeft(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 90 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

std::string ProgressText(const v1::Batch& batch) {
  const v1::JobCounts& jobs = batch.jobs();
  std::string text =
      fmt::format("{} of {} jobs done", jobs.done(), TotalJobs(jobs));
  for (const auto& [count, what] : {std::pair{jobs.cached(), "cached"},
                                    {jobs.running(), "running"},
                                    {jobs.failed(), "failed"},
                                    {jobs.cancelled(), "cancelled"}}) {
    if (count > 0) text += fmt::format(", {} {}", count, what);
  }
  if (batch.has_seconds_left()) {
    text += fmt::format(", {} left", TimeLeft(batch.seconds_left()));
  }
  for (const std::string& notice : batch.notices())
    text += "; " + Printable(notice);
  return text;
}

ProgressBar::ProgressBar()
    : terminal_(isatty(STDERR_FILENO) && Variable("TERM") != "dumb"),
      color_(Variable("NO_COLOR").empty()),
      printed_(absl::Now()) {}

void ProgressBar::Clear() {
  if (terminal_ && !text_.empty()) fmt::print(stderr, "{}", kClearLine);
  text_.clear();
}

void ProgressBar::Show(const v1::Batch& batch) {
  const std::string text = ProgressText(batch);
  if (text == text_) return;
  if (!terminal_) {
    if (absl::Now() - printed_ < kLinePeriod) return;
    printed_ = absl::Now();
    text_ = text;
    return fmt::print(stderr, "{}\n", text);
  }
  text_ = text;
  const int64_t total = std::max<int64_t>(TotalJobs(batch.jobs()), 1);
  const int64_t full = std::clamp<int64_t>(
      kBarCells * Ended(batch.jobs()) / total, 0, kBarCells);
  // A line that wraps cannot be redrawn.
  const int room = std::max(TerminalColumns() - kBarCells - 4, 0);
  fmt::print(stderr, "{}[{}{}{}{}] {}", kClearLine, color_ ? "\033[32m" : "",
             std::string(full, '#'), color_ ? "\033[0m" : "",
             std::string(kBarCells - full, '.'), text.substr(0, room));
}

}  // namespace eyebake
