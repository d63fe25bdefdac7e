#include "server/table/failure_text.h"

#include <fmt/core.h>

namespace eyebake {

std::string LacksSource(std::string_view label) {
  return fmt::format("it needs {}, which failed", label);
}

std::string AfterTries(std::string_view error, int tries) {
  return fmt::format("{} (tried {} times)", error, tries);
}

std::string_view CauseOfFailure(std::string_view error) {
  if (error == kArtIsGone) return "lost_art";
  if (error.starts_with("it needs ") && error.ends_with(", which failed"))
    return "other_job";
  return error.ends_with(" times)") ? "farm" : "input";
}

}  // namespace eyebake
