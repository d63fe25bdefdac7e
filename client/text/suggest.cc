#include "client/text/suggest.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "client/text/text.h"

namespace eyebake {
namespace {

// Insertions, deletions, changes and swaps of neighbours (Damerau, 1964).
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1,
                         old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> NearestName(
    std::string_view name, std::span<const std::string> candidates) {
  constexpr size_t kMaxNameBytes = 256;
  constexpr size_t kLettersPerSlip = 3;
  if (name.size() > kMaxNameBytes) return std::nullopt;
  const std::string folded = FoldedName(name);
  size_t least = std::max<size_t>(folded.size() / kLettersPerSlip, 1) + 1;
  std::optional<std::string> nearest;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > kMaxNameBytes) continue;
    const size_t distance = EditDistance(folded, FoldedName(candidate));
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string DidYouMean(std::string_view name,
                       std::span<const std::string> candidates) {
  const std::optional<std::string> nearest = NearestName(name, candidates);
  return nearest ? "; did you mean " + Quoted(*nearest) + "?" : "";
}

}  // namespace eyebake
