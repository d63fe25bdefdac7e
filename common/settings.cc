#include "common/settings.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "common/status.h"

namespace eyebake {
namespace {

template <typename T>
std::vector<double> ToNumbers(T value) {
  return {static_cast<double>(value)};
}
std::vector<double> ToNumbers(Degrees angle) { return {angle.value()}; }
std::vector<double> ToNumbers(glm::vec2 pair) { return {pair.x, pair.y}; }

template <typename T>
std::vector<double> ToNumbers(const std::optional<T>& value) {
  return value ? ToNumbers(*value) : std::vector<double>();
}

std::vector<double> ToNumbers(const std::vector<Degrees>& angles) {
  std::vector<double> numbers(angles.size());
  std::ranges::transform(angles, numbers.begin(), &Degrees::value);
  return numbers;
}

template <typename T>
void FromNumbers(const std::vector<double>& numbers, T& value) {
  value = static_cast<T>(numbers[0]);
}

void FromNumbers(const std::vector<double>& numbers, glm::vec2& pair) {
  pair = {numbers.front(), numbers.back()};
}
template <typename T>
void FromNumbers(const std::vector<double>& numbers, std::optional<T>& value) {
  FromNumbers(numbers, value.emplace());
}

void FromNumbers(const std::vector<double>& numbers,
                 std::vector<Degrees>& angles) {
  angles = std::vector<Degrees>(numbers.begin(), numbers.end());
}

// Calls `visit(field, setting)`, where `field` finds the setting in a struct.
template <typename Settings>
void ForEachField(auto visit) {
  if constexpr (std::is_same_v<Settings, PoseSettings>) {
    Settings::ForEach([&](auto group, auto member, const Setting& setting) {
      visit(
          [=](auto& all) -> auto& { return all.*group.*member; }, setting);
    });
  } else {
    Settings::ForEach([&](auto member, const Setting& setting) {
      visit(std::mem_fn(member), setting);
    });
  }
}

}  // namespace

template <typename Settings>
std::vector<SettingValue> ValuesOf(const Settings& settings) {
  const Settings defaults;
  std::vector<SettingValue> values;
  ForEachField<Settings>([&](auto field, const Setting& setting) {
    if (field(settings) == field(defaults)) return;
    values.push_back({std::string(setting.name), ToNumbers(field(settings))});
  });
  return values;
}

template <typename Settings>
absl::Status Assign(const SettingValue& value, Settings& settings) {
  absl::Status status = absl::UnimplementedError("a setting is unknown");
  ForEachField<Settings>([&](auto field, const Setting& setting) {
    if (setting.name != value.name) return;
    const auto in_range = [&](double number) {
      return number >= setting.min && number <= setting.max;
    };
    if (value.numbers.empty() || value.numbers.size() > kMaxDirections ||
        !std::ranges::all_of(value.numbers, in_range)) {
      // Without a roster key of its own, it is a choice that is new.
      status = {setting.help.empty() ? absl::StatusCode::kUnimplemented
                                     : absl::StatusCode::kInvalidArgument,
                fmt::format("`{}` must be from {} to {}", setting.name,
                            setting.min, setting.max)};
      return;
    }
    FromNumbers(value.numbers, field(settings));
    status = absl::OkStatus();
  });
  return status;
}

template std::vector<SettingValue> ValuesOf(const ShapeSettings&);
template absl::Status Assign(const SettingValue&, ShapeSettings&);
template std::vector<SettingValue> ValuesOf(const DrawSettings&);
template absl::Status Assign(const SettingValue&, DrawSettings&);
template std::vector<SettingValue> ValuesOf(const MeshSettings&);
template absl::Status Assign(const SettingValue&, MeshSettings&);
template std::vector<SettingValue> ValuesOf(const SizeSettings&);
template absl::Status Assign(const SettingValue&, SizeSettings&);
template std::vector<SettingValue> ValuesOf(const PoseSettings&);
template absl::Status Assign(const SettingValue&, PoseSettings&);

}  // namespace eyebake
