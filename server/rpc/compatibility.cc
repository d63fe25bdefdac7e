#include "server/rpc/compatibility.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "common/names.h"
#include "common/version/version.h"
#include "proto/bake.pb.h"
#include "proto/batch.pb.h"
#include "proto/film.pb.h"

namespace eyebake {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

bool IsKnown(const Message& message);

// `index` is for a repeated field.
bool IsKnownValue(const Message& message, const FieldDescriptor* field,
                  int index) {
  const auto& reflection = *message.GetReflection();
  if (field->enum_type() != nullptr) {
    return field->enum_type()->FindValueByNumber(
               field->is_repeated()
                   ? reflection.GetRepeatedEnumValue(message, field, index)
                   : reflection.GetEnumValue(message, field)) != nullptr;
  }
  return field->message_type() == nullptr ||
         IsKnown(field->is_repeated()
                     ? reflection.GetRepeatedMessage(message, field, index)
                     : reflection.GetMessage(message, field));
}

bool IsKnown(const Message& message) {
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const int count =
        field->is_repeated() ? reflection.FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) {
      if (!IsKnownValue(message, field, i)) return false;
    }
  }
  return reflection.GetUnknownFields(message).empty();
}

template <typename Settings>
bool IsKnownAs(const std::string& bytes) {
  Settings settings;
  return settings.ParseFromString(bytes) && IsKnown(settings);
}

bool HasKnownSettings(const v1::Node& node) {
  switch (node.kind()) {
    case v1::JOB_KIND_CALIBRATE:
      return IsKnownAs<v1::CalibrateJob>(node.settings());
    case v1::JOB_KIND_POSE:
      return IsKnownAs<v1::PoseJob>(node.settings());
    case v1::JOB_KIND_ASSEMBLE:
      return IsKnownAs<v1::AssembleJob>(node.settings());
    case v1::JOB_KIND_GAME_FILE:
      return IsKnownAs<v1::GameFileJob>(node.settings());
    case v1::JOB_KIND_SHOT:
      return IsKnownAs<v1::ShotJob>(node.settings());
    default:
      return false;
  }
}

}  // namespace

absl::Status CheckUnderstood(const v1::SubmitRequest& request) {
  constexpr size_t kMaxVersionBytes = 100;
  // A client that gives no version is older than any that does.
  if (request.version().empty() ||
      (IsKnown(request) &&
       std::ranges::all_of(request.nodes(), HasKnownSettings))) {
    return absl::OkStatus();
  }
  return absl::UnimplementedError(fmt::format(
      "the batch has a setting of {} that the farm's {} does not know; upgrade "
      "the farm, or leave the new key out",
      Printable(request.version().substr(0, kMaxVersionBytes)),
      VersionLine("eyebake-server")));
}

}  // namespace eyebake
