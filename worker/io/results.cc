#include "worker/io/results.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "common/bytes.h"
#include "common/stopwatch.h"
#include "common/wire/ports.h"
#include "common/wire/spec_fields.h"
#include "proto/bake.pb.h"
#include "worker/io/model_sizes.h"

namespace eyebake {

struct StoredModels {
  struct Lens {
    Degrees tilt;
    float convergence = 0;
    bool guessed = false;
    float scale = 1;
    bool painted = false;
  };
  struct Model {
    std::string volume;
    std::string textures;
    std::vector<Lens> lenses;
    std::optional<float> mirror_x;
    std::optional<Degrees> heading;
    bool still = false;
    bool has_back = false;
  };
  std::vector<Model> models;
  int first_drawn = 0;
  bool mirrored = false;
  std::optional<Rgba> outline;
  std::string painted;
  DrawSettings painted_for;
  size_t count = 0;
};

struct StoredMesh {
  std::string vertices;
  std::string indices;
  std::string texture;
};

struct StoredGameMesh {
  struct Level {
    std::string vertices;
    std::string indices;
    std::string team_indices;
  };
  std::vector<Level> levels;
  // Without its levels.
  GameMesh rest;
};

auto Fields(Is<Scalar> auto& v) { return std::tie(v.value); }
auto Fields(Is<ViewCorrection> auto& v) {
  return std::tie(v.heading, v.turn, v.shift.x, v.shift.y);
}
auto Fields(Is<Site> auto& v) {
  return std::tie(v.axes, v.centre.x, v.centre.y, v.centre_is_sure,
                  v.moves_pivot);
}
auto Fields(Is<Calibration> auto& v) {
  return std::tie(v.tilt, v.axis_offset, v.depth_code, v.depth_gamma,
                  v.tilt_stated, v.convergence, v.corrections, v.fiery, v.site);
}
auto Fields(Is<TiltReading> auto& v) { return std::tie(v.tilt, v.firm); }
auto Fields(Is<CalibrationReport::Sample> auto& v) {
  return std::tie(v.tilt, v.residual);
}
auto Fields(Is<CalibrationReport> auto& v) {
  return std::tie(v.tilt_source, v.tilt_curve, v.residual, v.hull_tilt,
                  v.normals_tilt, v.warnings, v.notes, v.headings);
}
auto Fields(Is<Massing> auto& v) {
  return std::tie(v.wall_height, v.footprint.x, v.footprint.y, v.roof,
                  v.pixels);
}
auto Fields(Is<PoseFacts> auto& v) {
  return std::tie(v.method, v.views, v.agreement, v.fit, v.symmetry, v.ground,
                  v.mount, v.warnings, v.notes, v.quality, v.massing,
                  v.sculpted, v.has_back);
}
auto Fields(Is<StoredModels::Lens> auto& v) {
  return std::tie(v.tilt, v.convergence, v.guessed, v.scale, v.painted);
}
auto Fields(Is<StoredModels::Model> auto& v) {
  return std::tie(v.volume, v.textures, v.lenses, v.mirror_x, v.heading,
                  v.still, v.has_back);
}
auto Fields(Is<StoredModels> auto& v) {
  return std::tie(v.models, v.first_drawn, v.mirrored, v.outline, v.painted,
                  v.painted_for, v.count);
}
auto Fields(Is<StoredMesh> auto& v) {
  return std::tie(v.vertices, v.indices, v.texture);
}
auto Fields(Is<StoredGameMesh::Level> auto& v) {
  return std::tie(v.vertices, v.indices, v.team_indices);
}
auto Fields(Is<StoredGameMesh> auto& v) {
  return std::tie(v.levels, v.rest.lit, v.rest.color, v.rest.normal,
                  v.rest.glow, v.rest.team, v.rest.team_color);
}
auto Fields(Is<Lamp> auto& v) {
  return std::tie(v.azimuth, v.elevation, v.direct, v.ambient, v.sky, v.shadow,
                  v.occlusion);
}

EYEBAKE_CODEC(Scalar)
EYEBAKE_CODEC(Lamp)
EYEBAKE_CODEC(StoredGameMesh)
EYEBAKE_CODEC(Calibration)
EYEBAKE_CODEC(TiltReading)
EYEBAKE_CODEC(CalibrationReport)
EYEBAKE_CODEC(PoseFacts)
EYEBAKE_CODEC(StoredModels)
EYEBAKE_CODEC(StoredMesh)

namespace {

absl::StatusOr<Model> ReadModel(const StoredModels::Model& stored,
                                const LayerFilter& wanted) {
  Model model{.heading = stored.heading,
              .still = stored.still,
              .has_back = stored.has_back};
  if (stored.mirror_x) model.mirror = Mirror{*stored.mirror_x};
  ASSIGN_OR_RETURN(model.volume, Volume::Parse(stored.volume));
  ASSIGN_OR_RETURN(std::vector<Frame> frames,
                   DecodeBundle(stored.textures, kMaxFrameSide, wanted));
  bool sound = frames.size() == stored.lenses.size() &&
               frames.empty() == model.volume.empty() &&
               std::abs(stored.mirror_x.value_or(0)) <= kMaxImageSide &&
               std::abs(stored.heading.value_or(Degrees()).value()) <= 720;
  for (size_t i = 0; sound && i < frames.size(); ++i) {
    const auto [tilt, convergence, guessed, scale, painted] = stored.lenses[i];
    sound = !frames[i].depth.empty() && std::abs(convergence) < 1 &&
            std::abs(tilt.value()) <= 90 && scale >= 1 && scale <= 8;
    model.textures.push_back(
        {Camera(frames[i].heading, tilt, scale, convergence),
         std::move(frames[i]), guessed, painted});
  }
  if (!sound) return InvalidArgument("the model's textures are damaged");
  return model;
}

absl::StatusOr<StoredModels> ReadStoredModels(const JobIo& io) {
  ASSIGN_OR_RETURN(StoredModels all, io.Get<StoredModels>(port::kModel));
  if (all.count != all.models.size())
    return InvalidArgument("the pose's models are cut short");
  if (all.first_drawn < 0 || all.first_drawn >= std::ssize(all.models))
    return InvalidArgument("the pose has no model");
  return all;
}

}  // namespace

absl::Status CheckCamera(const CameraHints& hints) {
  constexpr float kMaxPixels = 1 << 16;
  const DepthCode code = hints.depth_code.value_or(DepthCode());
  if (std::abs(hints.tilt.value_or(Degrees()).value()) <= 90 &&
      code.per_pixel != 0 &&
      std::max({std::abs(hints.axis_offset.value_or(0)), std::abs(code.zero),
                std::abs(code.per_pixel)}) <= kMaxPixels) {
    return absl::OkStatus();
  }
  return InvalidArgument("the job's camera values are out of range");
}

absl::StatusOr<std::vector<Frame>> ReadFrames(const JobIo& io,
                                              std::string_view input,
                                              int max_side,
                                              const LayerFilter& wanted) {
  ASSIGN_OR_RETURN(const std::string bytes, io.Read(input));
  return DecodeBundle(bytes, max_side, wanted);
}

absl::Status WriteModels(const PoseModels& pose, JobIo& io) {
  const StageTimer timer("pack");
  ReportSizes(pose, io);
  StoredModels all{{},
                   pose.first_drawn,
                   pose.mirrored,
                   pose.outline,
                   EncodeBundle(pose.painted),
                   pose.painted_for,
                   pose.models.size()};
  for (const Model& model : pose.models) {
    StoredModels::Model& stored = all.models.emplace_back();
    stored.volume = model.volume.Serialize();
    for (const auto& [camera, frame, guessed, painted] : model.textures) {
      // Bundles that are laid end to end parse as one.
      stored.textures += EncodeBundle({&frame, 1});
      stored.lenses.push_back(
          {camera.tilt, camera.convergence, guessed, camera.scale, painted});
    }
    if (model.mirror) stored.mirror_x = model.mirror->x;
    stored.heading = model.heading;
    stored.still = model.still;
    stored.has_back = model.has_back;
  }
  return io.Write(port::kModel, Encode(all));
}

absl::StatusOr<PoseModels> ReadModels(const JobIo& io) {
  const StageTimer timer("unpack");
  ASSIGN_OR_RETURN(const StoredModels all, ReadStoredModels(io));
  PoseModels pose{{}, all.first_drawn, all.mirrored, all.outline,
                  {}, all.painted_for};
  for (const StoredModels::Model& stored : all.models) {
    ASSIGN_OR_RETURN(pose.models.emplace_back(), ReadModel(stored, nullptr));
  }
  ASSIGN_OR_RETURN(pose.painted, DecodeBundle(all.painted));
  return pose;
}

absl::StatusOr<Model> ReadExportedModel(const JobIo& io,
                                        const LayerFilter& more) {
  const StageTimer timer("unpack");
  ASSIGN_OR_RETURN(const StoredModels all, ReadStoredModels(io));
  return ReadModel(all.models[0], [&](std::string_view layer) {
    return layer == "color" || layer == "depth" || layer == "team" ||
           (more && more(layer));
  });
}

absl::StatusOr<float> ReadOrigin(const JobIo& io) {
  ASSIGN_OR_RETURN(const Scalar origin, io.GetOr(port::kOrigin, Scalar()));
  if (std::abs(origin.value) <= kMaxImageSide) return origin.value;
  return InvalidArgument("the unit's ground is out of range");
}

absl::StatusOr<Lamp> ReadLamp(const JobIo& io) {
  ASSIGN_OR_RETURN(const Lamp lamp, io.GetOr(port::kLamp, Lamp()));
  const glm::vec3 shares(lamp.sky, lamp.shadow, lamp.occlusion);
  if (std::abs(lamp.azimuth.value()) <= 360 &&
      std::abs(lamp.elevation.value()) <= 90 &&
      glm::length(lamp.direct) + glm::length(lamp.ambient) <= 10 &&
      glm::clamp(shares, 0.0F, 1.0F) == shares) {
    return lamp;
  }
  return InvalidArgument("the unit's lamp is out of range");
}

absl::Status WriteMesh(const Mesh& mesh, JobIo& io) {
  const StageTimer timer("pack");
  const Frame texture{.color = mesh.texture, .team = mesh.team};
  const StoredMesh stored{BytesOf(mesh.vertices), BytesOf(mesh.indices),
                          EncodeBundle({&texture, 1})};
  io.ReportSize(port::size::kMesh, stored.vertices.size() +
                                       stored.indices.size() +
                                       mesh.texture.pixels().size_bytes());
  return io.Write(port::kMesh, Encode(stored));
}

absl::Status WriteMesh(const GameMesh& mesh, JobIo& io) {
  StoredGameMesh stored{.rest = mesh};
  for (const auto& [vertices, indices, team_indices] : mesh.levels)
    stored.levels.push_back(
        {BytesOf(vertices), BytesOf(indices), BytesOf(team_indices)});
  const std::string bytes = Encode(stored);
  io.ReportSize(port::size::kMesh, bytes.size());
  return io.Write(port::kMesh, bytes);
}

absl::StatusOr<GameMesh> ReadGameMesh(const JobIo& io, std::string_view input) {
  ASSIGN_OR_RETURN(StoredGameMesh stored, io.GetOr(input, StoredGameMesh()));
  GameMesh mesh = std::move(stored.rest);
  for (const auto& [vertices, indices, team_indices] : stored.levels) {
    mesh.levels.push_back({ItemsOf<GameMesh::Vertex>(vertices),
                           ItemsOf<uint32_t>(indices),
                           ItemsOf<uint32_t>(team_indices)});
  }
  if (!IsSound(mesh)) return InvalidArgument("{}: it is damaged", input);
  return mesh;
}

absl::StatusOr<Mesh> ReadMesh(const JobIo& io, std::string_view input) {
  if (!io.Has(input)) return Mesh();
  const StageTimer timer("unpack");
  ASSIGN_OR_RETURN(const StoredMesh stored, io.Get<StoredMesh>(input));
  ASSIGN_OR_RETURN(std::vector<Frame> textures,
                   DecodeBundle(stored.texture, kMaxEyeFrameSide));
  textures.resize(1);
  Mesh mesh{ItemsOf<Mesh::Vertex>(stored.vertices),
            ItemsOf<uint32_t>(stored.indices), std::move(textures[0].color),
            std::move(textures[0].team)};
  if (!IsSound(mesh)) return InvalidArgument("{}: it is damaged", input);
  return mesh;
}

}  // namespace eyebake
