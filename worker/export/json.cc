#include "worker/export/json.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace eyebake {
namespace {

constexpr size_t kShortLine = 60;

std::string OneLine(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/false,
                   Json::error_handler_t::replace);
}

bool IsNumbers(const Json& json) {
  return json.is_number() ||
         (json.is_array() && std::all_of(json.begin(), json.end(), IsNumbers));
}

void AppendIndented(const Json& json, const std::string& indent,
                    std::string& out) {
  const std::string line = OneLine(json);
  if (!json.is_structured() || line.size() <= kShortLine || IsNumbers(json)) {
    out += line;
    return;
  }
  const std::string deeper = indent + "  ";
  char before = line.front();
  for (const auto& item : json.items()) {
    out.append({before, '\n'}).append(deeper);
    if (json.is_object()) out.append(OneLine(item.key())).append(": ");
    AppendIndented(item.value(), deeper, out);
    before = ',';
  }
  out.append("\n").append(indent).push_back(line.back());
}

}  // namespace

// Adding zero turns -0 into 0.
double Tidy(double value) { return std::round(value * 1e4) / 1e4 + 0.0; }

std::string JsonText(const Json& json) {
  std::string text;
  AppendIndented(json, "", text);
  return text + "\n";
}

}  // namespace eyebake
