// Shows a batch's progress on stderr.

#ifndef EYEBAKE_CLIENT_FARM_PROGRESS_H_
#define EYEBAKE_CLIENT_FARM_PROGRESS_H_

#include <string>

#include "absl/time/time.h"
#include "proto/forward.h"

namespace eyebake {

// "12 of 40 jobs, 2 running, 1 failed, 9 s left".
std::string ProgressText(const v1::Batch& batch);

// On a terminal, a bar that redraws itself. Elsewhere, a line now and then.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  // Clears the bar.
  ~ProgressBar() { Clear(); }

  void Show(const v1::Batch& batch);
  // Makes way for a message.
  void Clear();

 private:
  const bool terminal_;
  const bool color_;
  absl::Time printed_;
  std::string text_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FARM_PROGRESS_H_
