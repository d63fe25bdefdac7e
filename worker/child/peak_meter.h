// Measures the most memory that a job adds to its process.

#ifndef EYEBAKE_WORKER_CHILD_PEAK_METER_H_
#define EYEBAKE_WORKER_CHILD_PEAK_METER_H_

#include <cstdint>

namespace eyebake {

class PeakMeter {
 public:
  enum class Method {
    // By the kernel's high-water mark, which suits a new process alone.
    kResident,
    // By what this thread allocates, for a job that runs in the pages of
    // earlier ones. The kernel could tell which it touches, but that would take
    // a twentieth of its time.
    kAllocated,
  };

  // It starts now. A thread has one at a time.
  explicit PeakMeter(Method method);

  int64_t peak_bytes() const;

 private:
  Method method_;
  int64_t start_bytes_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CHILD_PEAK_METER_H_
