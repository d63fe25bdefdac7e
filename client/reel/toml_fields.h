// Reads the tables of a shot file or a scene.

#ifndef EYEBAKE_CLIENT_REEL_TOML_FIELDS_H_
#define EYEBAKE_CLIENT_REEL_TOML_FIELDS_H_

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "client/roster/values.h"
#include "client/text/text.h"

namespace eyebake {

// Takes the values of a table one by one, and keeps the first fault.
class TomlFields {
 public:
  explicit TomlFields(const TomlValue& table) : table_(table) {}

  const TomlValue* Find(const std::string& key) {
    if (std::ranges::count(known_, key) == 0) known_.push_back(key);
    const auto found = std::ranges::find(
        table_.items, FoldedName(key),
        [](const TomlValue& item) { return FoldedName(item.key); });
    return found == table_.items.end() ? nullptr : taken_.emplace_back(&*found);
  }

  // Leaves `result` as it is if the table has no such key.
  template <typename Result, typename Convert>
  void Take(const std::string& key, Result& result, Convert convert) {
    const TomlValue* value = Find(key);
    if (value == nullptr) return;
    const auto converted = convert(*value);
    if (converted.ok()) {
      result = static_cast<Result>(*converted);
    } else {
      status_.Update(InvalidArgument("line {}: {} is {}, but {}",
                                     value->begin.line, key, value->ToString(),
                                     Message(converted.status())));
    }
  }

  void TakeNumber(const std::string& key, float& result, double min,
                  double max) {
    Take(key, result,
         [&](const TomlValue& value) { return AsNumber(value, min, max); });
  }

  // The table `[key]`, or an empty one.
  const TomlValue& Table(const std::string& key) {
    static const TomlValue& none = *new TomlValue();
    const TomlValue* table = Find(key);
    if (table == nullptr) return none;
    if (table->type == TomlValue::Type::kTable) return *table;
    status_.Update(
        InvalidArgument("line {0}: {1} must be a table; write it as [{1}]",
                        table->begin.line, key));
    return none;
  }

  // The tables of `[[key]]`.
  std::span<const TomlValue> Tables(const std::string& key) {
    const TomlValue* list = Find(key);
    if (list == nullptr) return {};
    if (list->type == TomlValue::Type::kList &&
        std::ranges::all_of(list->items, [](const TomlValue& item) {
          return item.type == TomlValue::Type::kTable;
        })) {
      return list->items;
    }
    status_.Update(InvalidArgument(
        "line {}: {} must be a list of tables; write it in double brackets",
        list->begin.line, key));
    return {};
  }

  // The first fault, else an unknown key, else a missing one.
  absl::Status Finish(std::initializer_list<std::string> required) {
    RETURN_IF_ERROR(status_);
    for (const TomlValue& item : table_.items) {
      if (std::ranges::count(taken_, &item) > 0) continue;
      return InvalidArgument("line {}: {} is not one of {}{}", item.begin.line,
                             Quoted(item.key), fmt::join(known_, ", "),
                             DidYouMean(item.key, known_));
    }
    for (const std::string& key : required) {
      if (Find(key) != nullptr) continue;
      return InvalidArgument("line {}: \"{}\" is missing here",
                             std::max(table_.begin.line, 1), key);
    }
    return absl::OkStatus();
  }

 private:
  const TomlValue& table_;
  std::vector<std::string> known_;
  std::vector<const TomlValue*> taken_;
  absl::Status status_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_TOML_FIELDS_H_
