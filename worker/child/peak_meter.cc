#include "worker/child/peak_meter.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace eyebake {
namespace {

// What the kernel would measure in a new process: with the gaps between blocks,
// and the code that is paged in. A job that does little runs little code.
int64_t WithOverhead(int64_t bytes) {
  constexpr int64_t kLeastCode = 2'400'000;
  constexpr int64_t kUsualCode = 5'000'000;
  return bytes + bytes / 8 + std::min(kLeastCode + 4 * bytes, kUsualCode);
}

thread_local int64_t allocated_bytes = 0;
thread_local int64_t most_allocated_bytes = 0;

int64_t MostResidentBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return int64_t{usage.ru_maxrss} * 1024;
}

}  // namespace

PeakMeter::PeakMeter(Method method)
    : method_(method),
      start_bytes_(method == Method::kResident ? MostResidentBytes()
                                               : allocated_bytes) {
  most_allocated_bytes = allocated_bytes;
}

int64_t PeakMeter::peak_bytes() const {
  return method_ == Method::kResident
             ? MostResidentBytes() - start_bytes_
             : WithOverhead(most_allocated_bytes - start_bytes_);
}

}  // namespace eyebake

// A sanitizer has its own. The array and nothrow forms call these.
#ifndef __SANITIZE_ADDRESS__

void* operator new(size_t size) {
  void* block = nullptr;
  while ((block = std::malloc(size)) == nullptr) {
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
  eyebake::allocated_bytes += malloc_usable_size(block);
  eyebake::most_allocated_bytes =
      std::max(eyebake::most_allocated_bytes, eyebake::allocated_bytes);
  return block;
}

void operator delete(void* block) noexcept {
  eyebake::allocated_bytes -= malloc_usable_size(block);
  std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept {
  operator delete(block);
}

#endif
