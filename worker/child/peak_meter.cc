#include "worker/child/peak_meter.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace eyebake {
namespace {

// A job in a new process takes more than it allocates: the gaps between its
// blocks, and the code that it runs, of which a job that only copies needs
// half. With those, the two methods agree.
int64_t WithOverhead(int64_t bytes) {
  const int64_t code = std::min<int64_t>(2'400'000 + 4 * bytes, 5'000'000);
  return bytes + bytes / 8 + code;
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

// A sanitizer has its own. The library's other forms call these.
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
