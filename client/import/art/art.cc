#include "client/import/art/art.h"

#include <algorithm>

#include "common/status.h"

namespace eyebake {

std::nullopt_t ImportLog::Refuse(std::string_view key,
                                 std::string_view message) {
  return Refuse(unit_.ProblemAt(key, message));
}

std::nullopt_t ImportLog::Refuse(std::string_view key,
                                 const absl::Status& status) {
  return Refuse(key, Message(status));
}

std::nullopt_t ImportLog::Refuse(Problem problem) {
  problem.unit = unit_.name;
  if (!full() && std::ranges::count(problems_, problem) == 0) {
    problems_.push_back(std::move(problem));
  }
  return std::nullopt;
}

void ImportLog::Warn(std::string warning) {
  if (std::ranges::count(warnings_, warning) == 0) {
    warnings_.push_back(std::move(warning));
  }
}

void ImportLog::Note(std::string note) {
  if (std::ranges::count(notes_, note) == 0) notes_.push_back(std::move(note));
}

const std::filesystem::path& ImportLog::Use(const std::filesystem::path& path) {
  return *files_.insert(path).first;
}

bool ImportLog::full() const {
  constexpr size_t kMaxProblemsPerUnit = 20;
  return problems_.size() >= kMaxProblemsPerUnit;
}

void ImportLog::WarnIfGiven(std::initializer_list<std::string_view> keys,
                            std::string_view reason) {
  for (const std::string_view key : keys) {
    if (unit_.own_keys.contains(key))
      Warn(fmt::format("`{}` is not used, since {}", key, reason));
  }
}

}  // namespace eyebake
