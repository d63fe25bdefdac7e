#include "client/reel/shot_file.h"

#include <algorithm>
#include <optional>

#include "client/director/rig.h"
#include "client/reel/toml_fields.h"
#include "client/text/text.h"

namespace eyebake {
namespace {

constexpr int64_t kMaxShotFileBytes = 1 << 20;
constexpr size_t kMaxShots = 100;
constexpr double kMaxCoordinate = 1e6;

absl::StatusOr<Vec3> AsVec3(const TomlValue& value) {
  if (value.type != TomlValue::Type::kList || value.items.size() != 3) {
    return InvalidArgument("must be [x, y, z]");
  }
  glm::vec3 point;
  for (int i = 0; i < 3; ++i) {
    ASSIGN_OR_RETURN(const double number,
                     AsNumber(value.items[i], -kMaxCoordinate, kMaxCoordinate));
    point[i] = static_cast<float>(number);
  }
  return FromGlm(point);
}

// Where the stand-ins for the subject and its target stood in the artist's
// scene.
struct Reference {
  Vec3 subject;
  std::optional<Vec3> target;
  float size = 1;
  float heading = 0;

  glm::vec3 Center() const { return ToGlm(subject) + glm::vec3(0, 0, size); }

  // A point of the scene, as a share of the way to the target and what is left
  // over in the shot's space. The shot then stretches to any pair of units.
  std::pair<float, Vec3> Locate(Vec3 point) const {
    const glm::vec3 line = ToGlm(target.value_or(subject)) - ToGlm(subject);
    const glm::vec3 offset = ToGlm(point) - Center();
    const float share = std::clamp(
        glm::dot(offset, line) / std::max(glm::dot(line, line), 1e-12f), 0.0f,
        1.0f);
    const glm::vec3 rest = (offset - share * line) / size;
    const glm::vec2 forward = DirectionOr(glm::vec2(line), Facing(heading));
    return {share,
            {glm::dot(glm::vec2(rest), RightOf(forward)),
             glm::dot(glm::vec2(rest), forward), rest.z}};
  }
};

absl::StatusOr<Reference> ReadReference(const TomlValue& table) {
  Reference reference;
  TomlFields fields(table);
  fields.Take("subject", reference.subject, AsVec3);
  fields.Take("target", reference.target, AsVec3);
  fields.TakeNumber("size", reference.size, 0.001, kMaxCoordinate);
  fields.TakeNumber("heading", reference.heading, -360, 360);
  RETURN_IF_ERROR(fields.Finish({"subject", "size"}));
  return reference;
}

absl::StatusOr<Keyframe> ReadKey(const TomlValue& table,
                                 const std::optional<Reference>& reference) {
  Keyframe key;
  if (reference) key.look = FromGlm(reference->Center());
  TomlFields fields(table);
  fields.TakeNumber("time", key.time, 0, kLongestShotSeconds);
  fields.Take("position", key.position, AsVec3);
  fields.Take("look", key.look, AsVec3);
  fields.TakeNumber("fov", key.fov, 5, 120);
  if (!reference) {
    fields.TakeNumber("along", key.along, 0, 1);
    fields.TakeNumber("aim", key.aim, 0, 1);
  }
  RETURN_IF_ERROR(fields.Finish({"time", "position"}));
  if (reference) {
    std::tie(key.along, key.position) = reference->Locate(key.position);
    std::tie(key.aim, key.look) = reference->Locate(key.look);
  }
  if (key.along == 0 && glm::length(ToGlm(key.position)) <= 1) {
    return InvalidArgument(
        "line {}: the camera is inside its subject; move it over one radius "
        "from the centre",
        table.begin.line);
  }
  return key;
}

absl::StatusOr<ShotStyle> ReadShot(const TomlValue& table) {
  ShotStyle shot;
  TomlFields fields(table);
  const TomlValue* scene = fields.Find("reference");
  std::optional<Reference> reference;
  if (scene != nullptr) {
    ASSIGN_OR_RETURN(reference, ReadReference(*scene));
    shot.space = Space::kWorld;
  }
  fields.Take("name", shot.name, AsText);
  fields.Take("space", shot.space, [](const TomlValue& value) {
    return AsChoice<Space>(value, {"local", "unrotated", "world"});
  });
  fields.Take("needs_target", shot.needs_target, AsBool);
  fields.Take("follows", shot.follows, AsBool);
  fields.TakeNumber("swing", shot.swing, 0, 180);
  fields.TakeNumber("reach", shot.reach, 1, 10);
  fields.TakeNumber("zoom", shot.zoom, 1, 4);
  const std::span<const TomlValue> keys = fields.Tables("key");
  RETURN_IF_ERROR(fields.Finish({"name", "key"}));
  if (keys.empty() || shot.name.empty()) {
    return InvalidArgument("line {}: a shot needs a name and a [[shot.key]]",
                           table.begin.line);
  }
  if (reference && reference->target) shot.needs_target = true;

  for (const TomlValue& item : keys) {
    ASSIGN_OR_RETURN(const Keyframe key, ReadKey(item, reference));
    if (!shot.keys.empty() && key.time < shot.keys.back().time + 0.001f) {
      return InvalidArgument(
          "line {}: time {} follows time {}; list the keys in rising time",
          item.begin.line, key.time, shot.keys.back().time);
    }
    shot.keys.push_back(key);
  }
  return shot;
}

}  // namespace

absl::StatusOr<std::vector<ShotStyle>> ParseShotFile(std::string text) {
  ASSIGN_OR_RETURN(const TomlValue file, ParseToml(std::move(text)));
  TomlFields fields(file);
  bool classic = true;
  fields.Take("classic", classic, AsBool);
  const std::span<const TomlValue> tables = fields.Tables("shot");
  RETURN_IF_ERROR(fields.Finish({"shot"}));
  if (tables.size() > kMaxShots) {
    return InvalidArgument("line {}: a file may have {} shots at most",
                           tables[kMaxShots].begin.line, kMaxShots);
  }

  std::vector<ShotStyle> shots;
  const auto has = [&](const ShotStyle& shot) {
    return std::ranges::count(shots, shot.name, &ShotStyle::name) > 0;
  };
  for (const TomlValue& table : tables) {
    ASSIGN_OR_RETURN(ShotStyle shot, ReadShot(table));
    if (has(shot)) {
      return InvalidArgument("line {}: two shots are named {}; rename one",
                             table.begin.line, Quoted(shot.name));
    }
    shots.push_back(std::move(shot));
  }
  for (ShotStyle& shot : ClassicShots()) {
    if (classic && !has(shot)) shots.push_back(std::move(shot));
  }
  if (std::ranges::all_of(shots, &ShotStyle::needs_target)) {
    return InvalidArgument(
        "line 1: every shot needs a target; add one that does not, for the "
        "times when nobody fights");
  }
  return shots;
}

absl::StatusOr<std::vector<ShotStyle>> ReadShotFile(
    const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(std::string text, ReadText(path, kMaxShotFileBytes));
  auto shots = ParseShotFile(std::move(text));
  if (!shots.ok()) return Annotate(shots.status(), path.string());
  return shots;
}

}  // namespace eyebake
