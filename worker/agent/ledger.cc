#include "worker/agent/ledger.h"

#include <utility>

namespace eyebake {

Ledger::Entry::Entry(Ledger& ledger, std::string token)
    : ledger_(ledger), token_(std::move(token)) {
  const std::lock_guard lock(ledger_.mutex_);
  ledger_.entries_.push_back(this);
}

Ledger::Entry::~Entry() {
  Release();
  const std::lock_guard lock(ledger_.mutex_);
  ledger_.entries_.remove(this);
  ledger_.last_busy_ = absl::Now();
}

void Ledger::Entry::Reserve(int64_t bytes) {
  std::unique_lock lock(ledger_.mutex_);
  ledger_.changed_.wait(lock, [&] {
    return abandoned() || ledger_.reserved_bytes_ == 0 ||
           ledger_.reserved_bytes_ + bytes <= ledger_.budget_bytes_;
  });
  reserved_bytes_ = bytes;
  ledger_.reserved_bytes_ += bytes;
}

void Ledger::Entry::Release() {
  resident_bytes_ = 0;
  const std::lock_guard lock(ledger_.mutex_);
  ledger_.reserved_bytes_ -= std::exchange(reserved_bytes_, 0);
  ledger_.changed_.notify_all();
}

void Ledger::SetBudget(int64_t bytes) {
  const std::lock_guard lock(mutex_);
  budget_bytes_ = bytes;
  changed_.notify_all();
}

int64_t Ledger::budget_bytes() const {
  const std::lock_guard lock(mutex_);
  return budget_bytes_;
}

int64_t Ledger::resident_bytes() const {
  const std::lock_guard lock(mutex_);
  int64_t total = 0;
  for (const Entry* entry : entries_) total += entry->resident_bytes_;
  return total;
}

std::vector<std::string> Ledger::Tokens() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> tokens;
  tokens.reserve(entries_.size());
  for (const Entry* entry : entries_) tokens.push_back(entry->token_);
  return tokens;
}

absl::Duration Ledger::IdleFor() const {
  const std::lock_guard lock(mutex_);
  return entries_.empty() ? absl::Now() - last_busy_ : absl::ZeroDuration();
}

void Ledger::MarkLost(const std::string& token) {
  const std::lock_guard lock(mutex_);
  for (Entry* entry : entries_) {
    if (entry->token_ == token) entry->lost_ = true;
  }
  changed_.notify_all();
}

void Ledger::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

}  // namespace eyebake
