#include "server/web/unit_summaries.h"

#include <algorithm>
#include <climits>

#include "common/json/json.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kMostRemembered = 100'000;
constexpr int64_t kMaxUnitJsonBytes = 64 << 20;

absl::StatusOr<UnitSummary> Read(BlobStore& store, const std::string& hex) {
  ASSIGN_OR_RETURN(const Digest digest, Digest::Parse(hex));
  ASSIGN_OR_RETURN(const UniqueFd file, store.Open(digest));
  ASSIGN_OR_RETURN(const int64_t size, FileSize(file.get()));
  if (size > kMaxUnitJsonBytes) return UnitSummary();
  ASSIGN_OR_RETURN(const std::string text, ReadAt(file.get(), 0, size));
  const Json unit = ParseJson(text).value_or(Json());
  UnitSummary summary{
      .warnings = static_cast<int>(Member(unit, "warnings").size()),
      .turret = TextOf(Member(unit, "turret"), "unit")};
  const bool has_sheets = !Member(Member(unit, "eye"), "layers").empty();
  for (const Json& pose : Member(unit, "poses")) {
    const Json& views = Member(pose, "views");
    if (!views.is_number_integer() || views <= 0) continue;
    summary.has_pictures = has_sheets;
    if (TextOf(pose, "method") == "hull")
      summary.hull_views =
          std::min(summary.hull_views.value_or(INT_MAX), views.get<int>());
  }
  if (const Json& quality = Member(unit, "quality"); quality.is_number())
    summary.quality = quality.get<double>();
  return summary;
}

}  // namespace

UnitSummary UnitSummaries::Of(const std::string& digest) {
  {
    const std::lock_guard lock(mutex_);
    const auto known = by_digest_.find(digest);
    if (known != by_digest_.end()) return known->second;
  }
  const absl::StatusOr<UnitSummary> summary = Read(store_, digest);
  if (!summary.ok()) return {};
  const std::lock_guard lock(mutex_);
  if (by_digest_.size() >= kMostRemembered) by_digest_.clear();
  return by_digest_[digest] = *summary;
}

}  // namespace eyebake
