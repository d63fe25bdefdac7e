#include "client/import/sheets/file_labels.h"

#include <algorithm>

#include "client/roster/paths.h"
#include "client/text/text.h"

namespace eyebake {
namespace {

std::vector<std::string> Numbers(int first, int count) {
  std::vector<std::string> numbers;
  for (int i = 0; i < count; ++i) {
    numbers.push_back(std::to_string(first + i));
  }
  return numbers;
}

}  // namespace

bool FileLabels::Exists(const Labels& labels) const {
  return IsFile(log_.unit().Find(pattern_.Fill(labels)));
}

std::vector<std::string> FileLabels::Poses(Labels labels) {
  constexpr int kLongestGap = 4;
  if (!keys_.pose_names.empty()) return keys_.pose_names;
  const auto exists = [&](int pose) {
    labels[Blank::kPose] = std::to_string(pose);
    return std::ranges::any_of(Directions(labels),
                               [&](const std::string& direction) {
                                 labels[Blank::kDirection] = direction;
                                 return Exists(labels);
                               });
  };
  const std::optional<std::vector<int>>& wanted = log_.unit().poses;
  const int starts[] = {0, 1, wanted ? std::ranges::min(*wanted) : 0};
  const int* start = std::ranges::find_if(starts, exists);
  const int first = start == std::end(starts) ? 0 : *start;
  int last = first + keys_.pose_count.value_or(1) - 1;
  for (int pose = last + 1;
       !keys_.pose_count && pose <= last + kLongestGap && last <= kMaxPoses;
       ++pose) {
    if (exists(pose)) last = pose;
  }
  if (!keys_.pose_count && !wanted) WarnOfPosesPast(last, labels);
  return Numbers(first, last - first + 1);
}

// As in a render of every fifth frame.
void FileLabels::WarnOfPosesPast(int last, Labels labels) {
  labels[Blank::kPose] = std::to_string(last);
  labels[Blank::kDirection] = Directions(labels).front();
  const std::string known = pattern_.Fill(labels);
  labels[Blank::kPose] = std::to_string(last + 1);
  const std::string next = pattern_.Fill(labels);
  // Only the file or folder whose name holds the number varies.
  const size_t digit = std::ranges::mismatch(known, next).in1 - known.begin();
  const std::string folder =
      known.substr(0, known.find_last_of("/\\", digit) + 1);
  const std::string rest =
      known.substr(std::min(known.find_first_of("/\\", digit), known.size()));
  std::map<Blank, std::vector<std::string>> choices;
  for (const auto& [blank, label] : labels) {
    if (blank != Blank::kPose) choices[blank] = {label};
  }
  for (const std::string& name : NamesIn(log_.unit().Find(folder))) {
    const std::string path = fmt::format("{}{}{}", folder, name, rest);
    const std::optional<Labels> match = pattern_.Match(path, choices);
    if (!match || LabelNumber(match->at(Blank::kPose)) <= last ||
        !IsFile(log_.unit().Find(path))) {
      continue;
    }
    log_.Use(log_.unit().Find(path));
    log_.Warn(fmt::format(
        "{} is left out, since the numbers break off at {}; list them in "
        "`pose_names`",
        Quoted(path), last));
    return;
  }
}

std::vector<std::string> FileLabels::Directions(Labels labels) {
  if (!keys_.direction_names.empty()) return keys_.direction_names;
  const int count = log_.unit().directions.count.value_or(1);
  const auto exists = [&](int direction) {
    labels[Blank::kDirection] = std::to_string(direction);
    return Exists(labels);
  };
  // A pose that lacks both ends is numbered as the others are.
  if (exists(0)) {
    first_direction_ = 0;
  } else if (exists(count)) {
    first_direction_ = 1;
  }
  return Numbers(first_direction_, count);
}

}  // namespace eyebake
