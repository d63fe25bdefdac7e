#include "client/reel/weights.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/str_split.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr double kMaxWeight = 1000;

absl::Status SetWeight(std::string_view setting, Features& weights) {
  const size_t equals = std::min(setting.find('='), setting.size());
  const auto feature = std::ranges::find(
      kFeatureNames, Lowercase(Stripped(setting.substr(0, equals))));
  const std::optional<double> weight = ParseNumber(
      Stripped(setting.substr(std::min(equals + 1, setting.size()))));
  if (feature == kFeatureNames.end() || !weight ||
      std::abs(*weight) > kMaxWeight) {
    return InvalidArgument(
        "--weight is {}; write FEATURE=NUMBER, with a number up to {} and one "
        "of {}",
        Quoted(setting), kMaxWeight, fmt::join(kFeatureNames, ", "));
  }
  weights[feature - kFeatureNames.begin()] = *weight;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Features> ParseWeights(std::span<const std::string> settings) {
  Features weights = kDefaultWeights;
  for (const std::string& list : settings) {
    const std::vector<std::string> parts = absl::StrSplit(list, ',');
    for (const std::string& setting : parts) {
      RETURN_IF_ERROR(SetWeight(setting, weights));
    }
  }
  return weights;
}

}  // namespace eyebake
