// How the table words a node's failure, and what those words tell of its cause.

#ifndef EYEBAKE_SERVER_TABLE_FAILURE_TEXT_H_
#define EYEBAKE_SERVER_TABLE_FAILURE_TEXT_H_

#include <string>
#include <string_view>

namespace eyebake {

inline constexpr std::string_view kArtIsGone =
    "its art is no longer in the store; submit it again";

std::string LacksSource(std::string_view label);
std::string AfterTries(std::string_view error, int tries);

// ListJobsResponse.Entry.cause. The text is all that tables have ever stored.
std::string_view CauseOfFailure(std::string_view error);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_FAILURE_TEXT_H_
