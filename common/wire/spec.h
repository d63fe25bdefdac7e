// Unit specs to and from their messages.

#ifndef EYEBAKE_COMMON_WIRE_SPEC_H_
#define EYEBAKE_COMMON_WIRE_SPEC_H_

#include <vector>

#include "common/outputs.h"
#include "common/unit_spec.h"
#include "proto/forward.h"

namespace eyebake {

v1::Animation ToProto(const Animation& animation);
v1::CameraHints ToProto(const CameraHints& hints);
v1::DepthCode ToProto(const DepthCode& code);
v1::GameFile ToProto(const GameFile& file);
v1::Outputs ToProto(const Outputs& outputs);
v1::PoseSettings ToProto(const PoseSettings& settings);
v1::TurretOffset ToProto(const TurretOffset& offset);
v1::UnitSpec ToProto(const UnitSpec& unit);

// These check nothing; worker/jobs/validate.h does.
Animation FromProto(const v1::Animation& message);
CameraHints FromProto(const v1::CameraHints& message);
DepthCode FromProto(const v1::DepthCode& message);
GameFile FromProto(const v1::GameFile& message);
Outputs FromProto(const v1::Outputs& message);
PoseSettings FromProto(const v1::PoseSettings& message);
TurretOffset FromProto(const v1::TurretOffset& message);
UnitSpec FromProto(const v1::UnitSpec& message);

// Converts a whole repeated field.
template <typename Repeated>
auto FromProtos(const Repeated& messages) {
  std::vector<decltype(FromProto(*messages.begin()))> values;
  values.reserve(messages.size());
  for (const auto& message : messages) values.push_back(FromProto(message));
  return values;
}

template <typename Value, typename Repeated>
void AddProtos(const std::vector<Value>& values, Repeated* messages) {
  for (const Value& value : values) *messages->Add() = ToProto(value);
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_WIRE_SPEC_H_
