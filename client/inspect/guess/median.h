#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_MEDIAN_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_MEDIAN_H_

#include <algorithm>
#include <vector>

namespace eyebake {

// Of an even count, the upper of the middle two. There must be a value.
template <typename Number>
Number Median(std::vector<Number> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_MEDIAN_H_
