#include "client/plan/planner.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/plan/graph.h"
#include "client/plan/memory_hints.h"
#include "common/sprite.h"
#include "common/status.h"
#include "common/wire/jobs.h"
#include "common/wire/ports.h"
#include "proto/job.pb.h"

namespace eyebake {
namespace {

// How far a pose reaches up or down at eye level. From above, its length adds
// to its picture's height, so this is the least that the picture allows.
float EyeReach(const PoseSize& pose, std::optional<Degrees> tilt) {
  // No flat thing looks as round as this from a game's camera.
  constexpr float kUpright = 0.9F;
  // Where no tilt is stated.
  constexpr Degrees kSteepest(60);
  const float across = pose.reach.x;
  const float up = pose.reach.y;
  if (pose.views <= 1) return up;
  const Degrees angle = std::min(tilt.value_or(kSteepest), kSteepest);
  const auto standing =
      static_cast<float>((up - across * Sin(angle)) / Cos(angle));
  if (!tilt) return up >= kUpright * across ? up : std::min(standing, up);
  return up >= kUpright * across ? std::max(standing, up) : standing;
}

// The game's files hold frames of the art's own size.
DrawSettings ForGame(DrawSettings settings) {
  settings.eye_scale = 1;
  return settings;
}

bool IsResized(const GameFile& file) { return file.scale != file.art_scale; }

class BakePlanner {
 public:
  BakePlanner(const PackedRoster& roster, const Outputs& outputs)
      : roster_(roster), outputs_(outputs), graph_(roster) {}

  absl::StatusOr<Plan> Run() && {
    for (int unit = 0; unit < std::ssize(roster_.units); ++unit) {
      if (!roster_.units[unit].wanted) continue;
      AddUnit(unit);
      if (HasOutput(outputs_, "anim")) ShareGameFiles(unit);
    }
    std::map<std::string, int> redrawn;
    for (const auto& [path, shares] : game_files_) {
      if (IsLights(shares)) continue;
      ASSIGN_OR_RETURN(redrawn[path], AddRedrawnFile(shares));
    }
    for (const auto& [path, shares] : game_files_) {
      if (IsLights(shares)) RETURN_IF_ERROR(AddLights(shares, redrawn));
    }
    return std::move(graph_).TakePlan();
  }

 private:
  // A unit's part in a file of the game.
  struct Share {
    int unit;
    GameFile file;
  };
  using Shares = std::vector<Share>;

  static bool IsLights(const Shares& shares) {
    return shares[0].file.format == GameFile::Format::kLights;
  }

  void WireCalibration(v1::Node& node, const std::string& prefix, int unit) {
    for (const std::string_view output :
         {port::kCalibration, port::kCalibrationReport}) {
      Wire(node, prefix + std::string(output), graph_.Calibrate(unit), output);
    }
  }

  static void WirePose(v1::Node& node, const std::string& prefix, int pose,
                       int source, std::string_view output) {
    Wire(node, prefix + port::OfPose(output, pose), source, output,
         Need::kOptional);
  }

  void AddUnit(int unit) {
    const PackedRoster::Unit& entry = roster_.units[unit];
    AssembleJob job{SharedSpec(entry.spec)};
    for (const Output& output : outputs_) {
      if (output.assembled) job.outputs.emplace_back(output.name);
    }
    const auto meshed = std::ranges::find_if(outputs_, &Output::meshed);
    if (meshed != outputs_.end() && entry.turret >= 0) {
      const UnitSpec& turret = roster_.units[entry.turret].spec;
      job.turret_poses = static_cast<int>(turret.poses.size());
      job.turret_animations = turret.animations;
    }
    v1::Node node =
        NewNode(v1::JOB_KIND_ASSEMBLE, Encode(job), entry.spec.name, "assembly",
                fmt::format("assemble {}", fmt::join(job.outputs, ",")),
                entry.poses.at(0).size.pixels);
    HintAssemble(entry, outputs_, node);
    WireCalibration(node, "", unit);
    for (int pose = 0; pose < std::ssize(entry.poses); ++pose)
      AddPose(unit, pose, node);
    for (int pose = 0; pose < job.turret_poses; ++pose) {
      WirePose(node, "turret/", pose,
               graph_.Export(entry.turret, pose, *meshed), port::kMesh);
    }
    graph_.Add(node);
  }

  void AddPose(int unit, int pose, v1::Node& assembly) {
    WirePose(assembly, "", pose, graph_.Corrected(unit, pose), port::kFacts);
    const DrawSettings& settings =
        roster_.units[unit].spec.poses[pose].settings.draw;
    if (std::ranges::any_of(outputs_, &Output::drawn)) {
      const int drawn = graph_.Draw(unit, pose, settings);
      WirePose(assembly, "", pose, drawn, port::kFrames);
      WirePose(assembly, "", pose, drawn, port::kUnseen);
    } else if (HasOutput(outputs_, "anim")) {
      WirePose(assembly, "", pose, graph_.Draw(unit, pose, ForGame(settings)),
               port::kUnseen);
    }
    for (const Output& output : outputs_) {
      if (!output.exported) continue;
      const int exported = graph_.Export(unit, pose, output);
      if (output.meshed) WirePose(assembly, "", pose, exported, port::kMesh);
    }
    if (HasOutput(outputs_, "report"))
      graph_.WireArt(assembly, port::OfPose(port::kArt, pose), unit, pose);
  }

  void ShareGameFiles(int unit) {
    for (const GameFile& file : roster_.units[unit].spec.game_files) {
      Shares& shares = game_files_[file.path];
      shares.push_back({unit, file});
      // A unit that was baked from the file itself comes before any resized
      // one.
      std::ranges::stable_partition(shares, std::not_fn(IsResized),
                                    &Share::file);
    }
  }

  absl::StatusOr<int> AddRedrawnFile(const Shares& shares) {
    GameFileJob job{shares[0].file};
    int enlargement = 1;
    for (const auto& [unit, file] : shares) {
      for (PoseSpec& pose :
           job.units.emplace_back(SharedSpec(roster_.units[unit].spec)).poses) {
        pose.settings.draw = ForGame(pose.settings.draw);
      }
      enlargement = std::max(enlargement, file.scale / file.art_scale);
    }
    ASSIGN_OR_RETURN(v1::Node node,
                     NewGameFileNode(job, enlargement * enlargement));
    for (size_t i = 0; i < shares.size(); ++i) {
      const int unit = shares[i].unit;
      WireCalibration(node, port::OfUnit(i), unit);
      for (int pose = 0; pose < std::ssize(job.units[i].poses); ++pose) {
        WirePose(node, port::OfUnit(i), pose, graph_.Corrected(unit, pose),
                 port::kFacts);
        WirePose(
            node, port::OfUnit(i), pose,
            graph_.Draw(unit, pose, job.units[i].poses[pose].settings.draw),
            port::kFrames);
      }
    }
    return graph_.Add(node);
  }

  // `redrawn` has the node of each .anim, by its path.
  absl::Status AddLights(const Shares& shares,
                         const std::map<std::string, int>& redrawn) {
    std::map<int, int> node_of_image;
    for (const auto& [unit, file] : shares)
      node_of_image.emplace(file.image_id, redrawn.at(file.anim));
    GameFileJob job{shares[0].file};
    for (const auto& [image, anim] : node_of_image) job.images.push_back(image);
    ASSIGN_OR_RETURN(v1::Node node, NewGameFileNode(job, 0));
    for (int i = 0; i < std::ssize(job.images); ++i)
      WirePose(node, "", i, node_of_image[job.images[i]], port::kShifts);
    graph_.Add(node);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Node> NewGameFileNode(GameFileJob job, int enlargement) {
    const std::string source = std::exchange(job.file.source, "");
    ASSIGN_OR_RETURN(const UniqueFd original, OpenFile(source, O_RDONLY));
    ASSIGN_OR_RETURN(const int64_t size, FileSize(original.get()));
    ASSIGN_OR_RETURN(const Digest digest, Digest::OfFile(original.get()));
    v1::Node node = NewNode(v1::JOB_KIND_GAME_FILE, Encode(job),
                            std::string(port::kGameFolder), job.file.path,
                            "game file", size);
    HintGameFile(size, enlargement, node);
    graph_.WireFile(node, port::kOriginal, {digest, size}, source, 0);
    return node;
  }

  const PackedRoster& roster_;
  const Outputs& outputs_;
  Graph graph_;
  std::map<std::string, Shares> game_files_;
};

void AddShot(const PackedRoster& roster, const FilmScene& scene,
             const BlobRef& scene_blob, const FilmScript& script,
             const std::string& name, Graph& graph) {
  ShotJob job;
  std::vector<int> cast;
  // Each member's first pose stands in for any that failed.
  std::set<std::pair<int, int>> shown;
  for (const std::string& member : script.cast) {
    const auto unit = std::ranges::find(
        roster.units, member,
        [](const PackedUnit& packed) -> auto& { return packed.spec.name; });
    shown.emplace(cast.size(), 0);
    cast.push_back(static_cast<int>(unit - roster.units.begin()));
    job.poses.push_back(static_cast<int>(unit->poses.size()));
  }
  for (const FilmPicture& picture : script.pictures) {
    for (const FilmActor& actor : picture.actors) {
      if (actor.unit != FilmActor::kMarker)
        shown.emplace(actor.unit, actor.pose);
    }
  }
  v1::Node node = NewNode(v1::JOB_KIND_SHOT, Encode(job), "film", name, "shot",
                          int64_t{script.width} * script.height);
  node.set_path_prefix(fmt::format("film/{}/", name));
  HintShot(script, scene, node);
  graph.WireBlob(
      node, port::kScene, scene_blob,
      [&scene](const ByteSink& sink) { return sink(Encode(scene)); });
  const std::string bytes = Encode(script);
  graph.WireBlob(
      node, port::kScript, {Digest::Of(bytes), std::ssize(bytes)},
      [&script](const ByteSink& sink) { return sink(Encode(script)); });
  for (const auto& [member, pose] : shown) {
    const std::string prefix = port::OfUnit(member);
    Wire(node, prefix + port::OfPose(port::kFacts, pose),
         graph.Corrected(cast[member], pose), port::kFacts, Need::kOptional);
    Wire(node, prefix + port::OfPose(port::kMesh, pose),
         graph.Export(cast[member], pose, kFigureOutput), port::kMesh,
         Need::kOptional);
  }
  graph.Add(node);
}

}  // namespace

absl::Status CheckSheetWillFit(const PackedUnit& unit, const Outputs& outputs) {
  if (!HasOutput(outputs, "eye") && !HasOutput(outputs, "report"))
    return absl::OkStatus();
  const DrawSettings& settings = unit.spec.poses.at(0).settings.draw;
  glm::vec2 reach(0);
  for (const PackedPose& pose : unit.poses) {
    reach = glm::max(
        reach, {pose.size.reach.x, EyeReach(pose.size, unit.spec.camera.tilt)});
  }
  reach = glm::min(reach * settings.CameraAt(Degrees()).scale,
                   float{kMaxImageSide});
  const absl::Status fits =
      CheckSheetSize(2 * (glm::ivec2(reach) + 1), settings.eye_headings.size(),
                     unit.poses.size());
  if (fits.ok()) return fits;
  return InvalidArgument("{}: {}; {}", unit.spec.name, Message(fits),
                         kSheetAdvice);
}

absl::StatusOr<Plan> PlanBake(const PackedRoster& roster,
                              const Outputs& outputs) {
  return BakePlanner(roster, outputs).Run();
}

Plan PlanFigures(const PackedRoster& roster) {
  Graph graph(roster);
  for (int unit = 0; unit < std::ssize(roster.units); ++unit) {
    if (!roster.units[unit].wanted) continue;
    for (int pose = 0; pose < std::ssize(roster.units[unit].poses); ++pose)
      graph.Export(unit, pose, kFigureOutput);
  }
  return std::move(graph).TakePlan();
}

Plan PlanShots(const PackedRoster& roster, const FilmScene& scene,
               std::span<const FilmScript> scripts, size_t first) {
  Graph graph(roster);
  const std::string bytes = Encode(scene);
  const BlobRef blob{Digest::Of(bytes), std::ssize(bytes)};
  for (const FilmScript& script : scripts)
    AddShot(roster, scene, blob, script, fmt::format("shot {}", first++),
            graph);
  return std::move(graph).TakePlan();
}

}  // namespace eyebake
