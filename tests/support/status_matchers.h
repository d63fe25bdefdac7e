// Assertions on absl::Status and absl::StatusOr.

#ifndef EYEBAKE_TESTS_SUPPORT_STATUS_MATCHERS_H_
#define EYEBAKE_TESTS_SUPPORT_STATUS_MATCHERS_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/status.h"

namespace eyebake {

inline const absl::Status& StatusOf(const absl::Status& status) {
  return status;
}
template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// EXPECT_THAT(Parse("x"), FailsWith("line 1"));
MATCHER_P(FailsWith, text, "") {
  const absl::Status& status = StatusOf(arg);
  *result_listener << "whose status is " << status;
  return !status.ok() && Message(status).find(text) != std::string::npos;
}

}  // namespace eyebake

#define EXPECT_OK(...) \
  EXPECT_EQ(::eyebake::StatusOf(__VA_ARGS__), absl::OkStatus())
#define ASSERT_OK(...) \
  ASSERT_EQ(::eyebake::StatusOf(__VA_ARGS__), absl::OkStatus())

#define EYEBAKE_ASSERT_OK_AND_ASSIGN(result, target, ...) \
  auto result = (__VA_ARGS__);                            \
  ASSERT_OK(result);                                      \
  target = *std::move(result)
#define ASSERT_OK_AND_ASSIGN(target, ...)                                \
  EYEBAKE_ASSERT_OK_AND_ASSIGN(EYEBAKE_PASTE(result_, __LINE__), target, \
                               __VA_ARGS__)

#endif  // EYEBAKE_TESTS_SUPPORT_STATUS_MATCHERS_H_
