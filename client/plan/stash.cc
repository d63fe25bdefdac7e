#include "client/plan/stash.h"

#include "common/status.h"

namespace eyebake {

Stash::Stash()
    : file_(NewScratchFile().value_or(UniqueFd())), writable_(file_.valid()) {}

Stash::Ticket Stash::Put(std::string bytes) {
  const absl::MutexLock lock(&mutex_);
  // After a failed write, the end of the file is not known.
  writable_ = writable_ && WriteAll(file_.get(), bytes).ok();
  Ticket ticket;
  if (writable_) {
    ticket.offset_ = end_;
    ticket.size_ = std::ssize(bytes);
    end_ += ticket.size_;
  } else {
    ticket.held_ = std::move(bytes);
  }
  return ticket;
}

absl::StatusOr<std::string> Stash::Get(const Ticket& ticket) const {
  if (ticket.size_ == 0) return ticket.held_;
  absl::StatusOr<std::string> bytes =
      ReadAt(file_.get(), ticket.offset_, ticket.size_);
  if (bytes.ok()) return bytes;
  return Internal("a temporary file: {}; check the disk that holds $TMPDIR",
                  Message(bytes.status()));
}

}  // namespace eyebake
