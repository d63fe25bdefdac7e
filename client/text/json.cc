#include "client/text/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

using Type = JsonValue::Type;

constexpr size_t kMaxDepth = 64;

class TreeBuilder : public nlohmann::json::json_sax_t {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  absl::StatusOr<JsonValue> Build() && {
    nlohmann::json::sax_parse(text_, this, nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
    RETURN_IF_ERROR(status_);
    return std::move(open_.front().items.front());
  }

  bool null() override { return Add({}); }
  bool boolean(bool flag) override {
    return Add({.type = Type::kBool, .flag = flag});
  }
  bool number_integer(int64_t number) override {
    return number_float(static_cast<double>(number), {});
  }
  bool number_unsigned(uint64_t number) override {
    return number_float(static_cast<double>(number), {});
  }
  bool number_float(double number, const std::string& /*text*/) override {
    return Add({.type = Type::kNumber, .number = number});
  }
  bool string(std::string& text) override {
    return Add({.type = Type::kText, .text = text});
  }
  bool binary(binary_t& /*bytes*/) override { return Add({}); }
  bool key(std::string& name) override {
    key_ = name;
    return true;
  }
  bool start_object(size_t /*size*/) override { return Open(Type::kObject); }
  bool start_array(size_t /*size*/) override { return Open(Type::kList); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool parse_error(size_t offset, const std::string& token,
                   const nlohmann::json::exception& /*error*/) override {
    const auto line = 1 + std::ranges::count(text_.substr(0, offset), '\n');
    status_ = offset > text_.size()
                  ? InvalidArgument("line {}: the JSON is cut short", line)
                  : InvalidArgument("line {}: the JSON is malformed at {}",
                                    line, Quoted(token));
    return false;
  }

 private:
  bool Add(JsonValue value) {
    value.key = std::exchange(key_, {});
    open_.back().items.push_back(std::move(value));
    return true;
  }

  bool Open(Type type) {
    if (open_.size() > kMaxDepth) {
      status_ = InvalidArgument("the JSON nests over {} deep", kMaxDepth);
      return false;
    }
    open_.push_back({.type = type, .key = std::exchange(key_, {})});
    return true;
  }

  bool Close() {
    open_[open_.size() - 2].items.push_back(std::move(open_.back()));
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  absl::Status status_;
  std::string key_;
  // The first holds the root.
  std::vector<JsonValue> open_{1};
};

}  // namespace

const JsonValue& JsonValue::operator[](std::string_view name) const {
  static const JsonValue& missing = *new JsonValue;
  const auto found = std::ranges::find_if(items, [&](const JsonValue& item) {
    return absl::EqualsIgnoreCase(item.key, {name.data(), name.size()});
  });
  return found == items.end() ? missing : *found;
}

std::optional<double> JsonValue::Number() const {
  return type == Type::kNumber ? number : ParseNumber(text);
}

std::optional<int> JsonValue::Integer(int min, int max) const {
  return WholeNumber(Number(), min, max);
}

absl::StatusOr<JsonValue> ParseJson(std::string_view text) {
  return TreeBuilder(text).Build();
}

std::string JsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/false,
                                   nlohmann::json::error_handler_t::replace);
}

}  // namespace eyebake
