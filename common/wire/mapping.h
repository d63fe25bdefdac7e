// Copies structs to and from protobuf messages, for the few files that define
// codecs.
//
// A struct lists its members in the order of its message's fields:
//
//   auto Fields(Is<DepthCode> auto& v) {
//     return std::tie(v.zero, v.per_pixel);
//   }
//
// A member is a number, a string or another such struct, or a vector or an
// optional of one.

#ifndef EYEBAKE_COMMON_WIRE_MAPPING_H_
#define EYEBAKE_COMMON_WIRE_MAPPING_H_

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "common/image.h"
#include "common/settings.h"
#include "common/status.h"
#include "common/wire/codec.h"

namespace eyebake {

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

auto Fields(Is<glm::vec3> auto& v) { return std::tie(v.x, v.y, v.z); }
auto Fields(Is<SettingValue> auto& v) { return std::tie(v.name, v.numbers); }

// One field of a message. `index` is for a repeated one, which is written by
// appending.
struct FieldRef {
  double Number(int index) const;
  std::string Text(int index) const;
  google::protobuf::Message& Child(int index) const;
  // Of the values in a repeated or an optional one.
  int Count() const;

  void AddNumber(double number) const;
  void AddText(const std::string& text) const;
  google::protobuf::Message& AddChild() const;

  google::protobuf::Message& message;
  const google::protobuf::FieldDescriptor* field;
};

template <typename T>
concept NumberLike =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || Is<T, Degrees>;
template <typename T>
concept SettingsLike = requires {
  T::ForEach([](auto...) {});
};
template <typename T>
concept VectorLike = Is<T, std::vector<typename T::value_type>>;
template <typename T>
concept OptionalLike = Is<T, std::optional<typename T::value_type>>;

// Calls `visit(field, member)` for each of the struct's members.
void Zip(google::protobuf::Message& message, auto& value, auto visit) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  std::apply(
      [&](auto&... members) {
        CHECK(type.field_count() == sizeof...(members));
        int next = 0;
        (visit(FieldRef{message, type.field(next++)}, members), ...);
      },
      Fields(value));
}

struct FieldWriter {
  template <typename T>
  void operator()(const FieldRef& field, const T& value) const {
    if constexpr (Is<T, Degrees>) {
      field.AddNumber(value.value());
    } else if constexpr (Is<T, Rgba>) {
      field.AddNumber(std::bit_cast<uint32_t>(value));
    } else if constexpr (NumberLike<T>) {
      field.AddNumber(static_cast<double>(value));
    } else if constexpr (Is<T, std::string>) {
      field.AddText(value);
    } else if constexpr (SettingsLike<T>) {
      (*this)(field, ValuesOf(value));
    } else if constexpr (VectorLike<T>) {
      for (const auto& item : value) (*this)(field, item);
    } else if constexpr (OptionalLike<T>) {
      if (value) (*this)(field, *value);
    } else {
      Zip(field.AddChild(), value, *this);
    }
  }
};

struct FieldReader {
  template <typename T>
  void operator()(const FieldRef& field, T& value, int index = 0) const {
    if constexpr (Is<T, Rgba>) {
      value = std::bit_cast<Rgba>(static_cast<uint32_t>(field.Number(index)));
    } else if constexpr (NumberLike<T>) {
      value = static_cast<T>(CheckedNumber(field, index));
    } else if constexpr (Is<T, std::string>) {
      value = field.Text(index);
    } else if constexpr (SettingsLike<T>) {
      std::vector<SettingValue> values;
      (*this)(field, values);
      for (const SettingValue& each : values)
        status.Update(Assign(each, value));
    } else if constexpr (VectorLike<T>) {
      value.resize(field.Count());
      for (int i = 0; i < std::ssize(value); ++i) (*this)(field, value[i], i);
    } else if constexpr (OptionalLike<T>) {
      if (field.Count() > 0) (*this)(field, value.emplace());
    } else {
      CheckKnown(field.Child(index));
      Zip(field.Child(index), value, *this);
    }
  }

  double CheckedNumber(const FieldRef& field, int index) const;
  void CheckKnown(const google::protobuf::Message& message) const;

  absl::Status& status;
};

template <typename Proto, typename T>
std::string EncodeAs(const T& value) {
  Proto message;
  Zip(message, value, FieldWriter());
  return message.SerializeAsString();
}

template <typename Proto, typename T>
absl::StatusOr<T> DecodeAs(std::string_view bytes) {
  Proto message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return InvalidArgument("it is damaged");
  }
  absl::Status status;
  T value;
  FieldReader{status}.CheckKnown(message);
  Zip(message, value, FieldReader{status});
  RETURN_IF_ERROR(status);
  return value;
}

// Defines codec.h's functions for a struct, by the message of its name.
#define EYEBAKE_CODEC(Type)                             \
  template <>                                           \
  std::string Encode(const Type& value) {               \
    return EncodeAs<v1::Type>(value);                   \
  }                                                     \
  template <>                                           \
  absl::StatusOr<Type> Decode(std::string_view bytes) { \
    return DecodeAs<v1::Type, Type>(bytes);             \
  }

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_WIRE_MAPPING_H_
