#include "worker/jobs/results.h"

#include <cstring>

#include "common/stopwatch.h"
#include "common/wire/bundle.h"
#include "common/wire/ports.h"
#include "common/wire/spec.h"
#include "proto/bake.pb.h"
#include "worker/jobs/validate.h"

namespace eyebake {
namespace {

constexpr int kMaxTextureSide = 8192;
// Seen from eye level, a unit can be much taller than its art.
constexpr int kMaxEyeFrameSide = 4 * kMaxFrameSide;

static_assert(sizeof(Mesh::Vertex) == 8 * sizeof(float));

absl::StatusOr<std::optional<BakedPose>> ReadPose(
    const JobIo& io, const std::string& prefix, size_t index,
    const PoseSettings& settings) {
  const std::string facts = prefix + port::OfPose(port::kFacts, index);
  const std::string frames = prefix + port::OfPose(port::kFrames, index);
  if (!io.Has(facts)) return std::nullopt;
  BakedPose pose;
  ASSIGN_OR_RETURN(pose.facts, ReadFacts(io, facts));
  if (!io.Has(frames)) return pose;

  const StageTimer timer("unpack");
  ASSIGN_OR_RETURN(const std::string bytes, io.Read(frames));
  ASSIGN_OR_RETURN(pose.eye, DecodeBundle(bytes, kMaxEyeFrameSide));
  if (pose.eye.size() != settings.eye_headings.size()) {
    return InvalidArgument("pose {} has {} eye frames, not {}", index,
                           pose.eye.size(), settings.eye_headings.size());
  }
  return pose;
}

}  // namespace

std::string Encode(const Calibration& calibration) {
  v1::Calibration message;
  message.set_tilt(calibration.tilt.value());
  message.set_axis_offset(calibration.axis_offset);
  message.set_depth_gamma(calibration.depth_gamma);
  message.set_tilt_stated(calibration.tilt_stated);
  if (calibration.depth_code) {
    *message.mutable_depth_code() = ToProto(*calibration.depth_code);
  }
  return message.SerializeAsString();
}

absl::StatusOr<Calibration> ReadCalibration(const JobIo& io,
                                            std::string_view input) {
  ASSIGN_OR_RETURN(const auto message, io.ReadMessage<v1::Calibration>(input));
  Calibration calibration{.tilt = Degrees(message.tilt()),
                          .axis_offset = message.axis_offset(),
                          .depth_gamma = message.depth_gamma(),
                          .tilt_stated = message.tilt_stated()};
  if (message.has_depth_code()) {
    calibration.depth_code = FromProto(message.depth_code());
  }
  RETURN_IF_ERROR(Validate(calibration));
  return calibration;
}

std::string Encode(const TiltReading& reading) {
  v1::TiltReading message;
  if (reading.tilt) message.set_tilt(reading.tilt->value());
  message.set_firm(reading.firm);
  return message.SerializeAsString();
}

absl::StatusOr<TiltReading> ReadTilt(const JobIo& io, std::string_view input) {
  if (!io.Has(input)) return TiltReading();
  ASSIGN_OR_RETURN(const auto message, io.ReadMessage<v1::TiltReading>(input));
  if (!message.has_tilt()) return TiltReading();
  const Degrees tilt(message.tilt());
  RETURN_IF_ERROR(Validate(CameraHints{.tilt = tilt}));
  return TiltReading{tilt, message.firm()};
}

std::string Encode(const CalibrationReport& report) {
  v1::CalibrationReport message;
  message.set_tilt_source(report.tilt_source);
  for (const CalibrationReport::Sample& sample : report.tilt_curve) {
    v1::CalibrationReport::Sample& entry = *message.add_tilt_curve();
    entry.set_tilt(sample.tilt.value());
    entry.set_residual(sample.residual);
  }
  if (report.residual) message.set_residual(*report.residual);
  if (report.hull_tilt) message.set_hull_tilt(report.hull_tilt->value());
  if (report.normals_tilt)
    message.set_normals_tilt(report.normals_tilt->value());
  message.mutable_warnings()->Add(report.warnings.begin(),
                                  report.warnings.end());
  message.mutable_notes()->Add(report.notes.begin(), report.notes.end());
  return message.SerializeAsString();
}

absl::StatusOr<CalibrationReport> ReadCalibrationReport(
    const JobIo& io, std::string_view input) {
  ASSIGN_OR_RETURN(const auto message,
                   io.ReadMessage<v1::CalibrationReport>(input));
  CalibrationReport report{
      .tilt_source = message.tilt_source(),
      .warnings = {message.warnings().begin(), message.warnings().end()},
      .notes = {message.notes().begin(), message.notes().end()}};
  for (const v1::CalibrationReport::Sample& sample : message.tilt_curve()) {
    report.tilt_curve.push_back({Degrees(sample.tilt()), sample.residual()});
  }
  if (message.has_residual()) report.residual = message.residual();
  if (message.has_hull_tilt()) report.hull_tilt = Degrees(message.hull_tilt());
  if (message.has_normals_tilt()) {
    report.normals_tilt = Degrees(message.normals_tilt());
  }
  return report;
}

std::string Encode(const PoseFacts& facts) {
  v1::PoseFacts message;
  message.set_method(static_cast<v1::Method>(facts.method));
  message.set_views(facts.views);
  message.set_agreement(facts.agreement);
  message.set_fit(facts.fit);
  message.set_unseen(facts.unseen);
  message.set_symmetry(facts.symmetry);
  if (facts.ground) message.set_ground(*facts.ground);
  message.mutable_warnings()->Add(facts.warnings.begin(), facts.warnings.end());
  message.mutable_notes()->Add(facts.notes.begin(), facts.notes.end());
  return message.SerializeAsString();
}

absl::StatusOr<PoseFacts> ReadFacts(const JobIo& io, std::string_view input) {
  ASSIGN_OR_RETURN(const auto message, io.ReadMessage<v1::PoseFacts>(input));
  if (!v1::Method_IsValid(message.method())) {
    return InvalidArgument("the input {} names no method", input);
  }
  PoseFacts facts{
      .method = static_cast<Method>(message.method()),
      .views = message.views(),
      .agreement = message.agreement(),
      .fit = message.fit(),
      .unseen = message.unseen(),
      .symmetry = message.symmetry(),
      .warnings = {message.warnings().begin(), message.warnings().end()},
      .notes = {message.notes().begin(), message.notes().end()}};
  if (message.has_ground()) facts.ground = message.ground();
  return facts;
}

std::string Encode(const Mesh& mesh) {
  const StageTimer timer("pack");
  v1::Mesh message;
  const auto vertices = std::as_bytes(std::span(mesh.vertices));
  if (!vertices.empty()) message.set_vertices(vertices.data(), vertices.size());
  message.mutable_indices()->Add(mesh.indices.begin(), mesh.indices.end());
  *message.mutable_texture() = PackImage(mesh.texture);
  *message.mutable_team() = PackImage(mesh.team);
  return message.SerializeAsString();
}

absl::StatusOr<Mesh> ReadMesh(const JobIo& io, std::string_view input) {
  if (!io.Has(input)) return Mesh();
  const StageTimer timer("unpack");
  ASSIGN_OR_RETURN(const auto message, io.ReadMessage<v1::Mesh>(input));
  Mesh mesh{.indices = {message.indices().begin(), message.indices().end()}};
  mesh.vertices.resize(message.vertices().size() / sizeof(Mesh::Vertex));
  const auto vertices = std::as_writable_bytes(std::span(mesh.vertices));
  if (!vertices.empty()) {
    std::memcpy(vertices.data(), message.vertices().data(), vertices.size());
  }
  RETURN_IF_ERROR(
      UnpackImage(message.texture(), kMaxTextureSide, mesh.texture));
  RETURN_IF_ERROR(UnpackImage(message.team(), kMaxTextureSide, mesh.team));
  RETURN_IF_ERROR(Validate(mesh));
  return mesh;
}

absl::StatusOr<PoseArt> ReadArt(const JobIo& io, std::string_view input) {
  const StageTimer timer("unpack");
  ASSIGN_OR_RETURN(const std::string bytes, io.Read(input));
  ASSIGN_OR_RETURN(std::vector<Frame> frames, DecodeBundle(bytes));
  return PoseArt{std::move(frames)};
}

absl::StatusOr<BakedUnit> ReadUnit(const JobIo& io, const std::string& prefix,
                                   const v1::UnitSpec& spec) {
  BakedUnit unit{FromProto(spec)};
  RETURN_IF_ERROR(Validate(unit.spec));
  ASSIGN_OR_RETURN(
      unit.calibration.values,
      ReadCalibration(io, prefix + std::string(port::kCalibration)));
  ASSIGN_OR_RETURN(unit.calibration.report,
                   ReadCalibrationReport(
                       io, prefix + std::string(port::kCalibrationReport)));
  for (size_t i = 0; i < unit.spec.poses.size(); ++i) {
    ASSIGN_OR_RETURN(auto pose,
                     ReadPose(io, prefix, i, unit.spec.poses[i].settings));
    unit.poses.push_back(std::move(pose));
  }
  return unit;
}

}  // namespace eyebake
