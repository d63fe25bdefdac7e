#include "common/wire/mapping.h"

#include <google/protobuf/unknown_field_set.h>

#include <cmath>

namespace eyebake {
namespace {

using Field = google::protobuf::FieldDescriptor;

}  // namespace

double FieldRef::Number(int index) const {
  const auto& from = *message.GetReflection();
#define EYEBAKE_GET(TYPE, Name)                                              \
  case Field::CPPTYPE_##TYPE:                                                \
    return static_cast<double>(                                              \
        field->is_repeated() ? from.GetRepeated##Name(message, field, index) \
                             : from.Get##Name(message, field))
  switch (field->cpp_type()) {
    EYEBAKE_GET(BOOL, Bool);
    EYEBAKE_GET(ENUM, EnumValue);
    EYEBAKE_GET(INT32, Int32);
    EYEBAKE_GET(UINT32, UInt32);
    EYEBAKE_GET(INT64, Int64);
    EYEBAKE_GET(FLOAT, Float);
    default:
      EYEBAKE_GET(DOUBLE, Double);
  }
#undef EYEBAKE_GET
}

void FieldRef::AddNumber(double number) const {
  const auto& to = *message.GetReflection();
#define EYEBAKE_ADD(TYPE, Name)                                         \
  case Field::CPPTYPE_##TYPE:                                           \
    return field->is_repeated() ? to.Add##Name(&message, field, number) \
                                : to.Set##Name(&message, field, number)
  switch (field->cpp_type()) {
    EYEBAKE_ADD(BOOL, Bool);
    EYEBAKE_ADD(ENUM, EnumValue);
    EYEBAKE_ADD(INT32, Int32);
    EYEBAKE_ADD(UINT32, UInt32);
    EYEBAKE_ADD(INT64, Int64);
    EYEBAKE_ADD(FLOAT, Float);
    default:
      EYEBAKE_ADD(DOUBLE, Double);
  }
#undef EYEBAKE_ADD
}

std::string FieldRef::Text(int index) const {
  const auto& from = *message.GetReflection();
  return field->is_repeated() ? from.GetRepeatedString(message, field, index)
                              : from.GetString(message, field);
}

void FieldRef::AddText(const std::string& text) const {
  const auto& to = *message.GetReflection();
  field->is_repeated() ? to.AddString(&message, field, text)
                       : to.SetString(&message, field, text);
}

google::protobuf::Message& FieldRef::Child(int index) const {
  if (!field->is_repeated()) return AddChild();
  return *message.GetReflection()->MutableRepeatedMessage(&message, field,
                                                          index);
}

google::protobuf::Message& FieldRef::AddChild() const {
  const auto& to = *message.GetReflection();
  return field->is_repeated() ? *to.AddMessage(&message, field)
                              : *to.MutableMessage(&message, field);
}

int FieldRef::Count() const {
  const auto& from = *message.GetReflection();
  return field->is_repeated() ? from.FieldSize(message, field)
                              : static_cast<int>(from.HasField(message, field));
}

double FieldReader::CheckedNumber(const FieldRef& field, int index) const {
  const double number = field.Number(index);
  const google::protobuf::EnumDescriptor* choices = field.field->enum_type();
  if (choices != nullptr &&
      choices->FindValueByNumber(static_cast<int>(number)) == nullptr) {
    status.Update(absl::UnimplementedError("a choice is unknown"));
  } else if (!std::isfinite(number)) {
    status.Update(
        InvalidArgument("its {} is out of range", field.field->name()));
  }
  return number;
}

void FieldReader::CheckKnown(const google::protobuf::Message& message) const {
  if (!message.GetReflection()->GetUnknownFields(message).empty()) {
    status.Update(absl::UnimplementedError("a field is unknown"));
  }
}

}  // namespace eyebake
