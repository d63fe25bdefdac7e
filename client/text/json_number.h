// Numbers in JSON that tools wrote, some of which put them in quotes.

#ifndef EYEBAKE_CLIENT_TEXT_JSON_NUMBER_H_
#define EYEBAKE_CLIENT_TEXT_JSON_NUMBER_H_

#include <optional>
#include <string_view>

#include "client/text/text.h"
#include "common/json/json.h"

namespace eyebake {

inline std::optional<double> NumberOf(const Json& object,
                                      std::string_view name) {
  const Json& value = Member(object, name);
  return value.is_number() ? value.get<double>()
                           : ParseNumber(TextOf(object, name));
}

inline std::optional<int> IntegerOf(const Json& object, std::string_view name,
                                    int min, int max) {
  return WholeNumber(NumberOf(object, name), min, max);
}

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_TEXT_JSON_NUMBER_H_
