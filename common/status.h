// Makes, annotates and propagates absl::Status.

#ifndef EYEBAKE_COMMON_STATUS_H_
#define EYEBAKE_COMMON_STATUS_H_

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace eyebake {

// Makes statuses of one code: `InvalidArgument("{}: no such file", name)`.
template <absl::StatusCode kCode>
struct StatusMaker {
  template <typename... Args>
  absl::Status operator()(fmt::format_string<Args...> format,
                          Args&&... args) const {
    return {kCode, fmt::format(format, std::forward<Args>(args)...)};
  }
};

inline constexpr StatusMaker<absl::StatusCode::kAborted> Aborted;
inline constexpr StatusMaker<absl::StatusCode::kDataLoss> DataLoss;
inline constexpr StatusMaker<absl::StatusCode::kFailedPrecondition>
    FailedPrecondition;
inline constexpr StatusMaker<absl::StatusCode::kInternal> Internal;
inline constexpr StatusMaker<absl::StatusCode::kInvalidArgument>
    InvalidArgument;
inline constexpr StatusMaker<absl::StatusCode::kNotFound> NotFound;
inline constexpr StatusMaker<absl::StatusCode::kPermissionDenied>
    PermissionDenied;
inline constexpr StatusMaker<absl::StatusCode::kResourceExhausted>
    ResourceExhausted;
inline constexpr StatusMaker<absl::StatusCode::kUnauthenticated>
    Unauthenticated;
inline constexpr StatusMaker<absl::StatusCode::kUnavailable> Unavailable;

// Debian's Abseil has a string_view of its own, which fmt cannot print.
inline std::string Message(const absl::Status& status) {
  return std::string(status.message());
}

// The same code, with "context: " before the message. OK stays OK.
absl::Status Annotate(const absl::Status& status, std::string_view context);

// "what: " and the text of errno. A full disk is ResourceExhausted.
absl::Status ErrnoStatus(std::string_view what);

[[noreturn]] void CheckFailed(const char* condition, const char* file,
                              int line);

}  // namespace eyebake

// For our own invariants only: bad input gets a status.
#define CHECK(condition) \
  ((condition) ? void()  \
               : ::eyebake::CheckFailed(#condition, __FILE__, __LINE__))

#define RETURN_IF_ERROR(expression)                                           \
  do {                                                                        \
    if (absl::Status returned_status = (expression); !returned_status.ok()) { \
      return returned_status;                                                 \
    }                                                                         \
  } while (false)

#define EYEBAKE_PASTE_(a, b) a##b
#define EYEBAKE_PASTE(a, b) EYEBAKE_PASTE_(a, b)
#define EYEBAKE_ASSIGN_OR_RETURN(result, target, ...)  \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
#define ASSIGN_OR_RETURN(target, ...)                                \
  EYEBAKE_ASSIGN_OR_RETURN(EYEBAKE_PASTE(result_, __LINE__), target, \
                           __VA_ARGS__)

#endif  // EYEBAKE_COMMON_STATUS_H_
