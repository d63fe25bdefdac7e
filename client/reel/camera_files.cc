#include "client/reel/camera_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "client/director/space.h"
#include "common/bytes.h"

namespace eyebake {
namespace {

using Json = nlohmann::ordered_json;

std::string Dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

glm::vec3 YUp(glm::vec3 world) { return {world.x, world.z, -world.y}; }

// The animation of a glTF file, and the buffer that holds its keys.
class GltfAnimation {
 public:
  explicit GltfAnimation(std::span<const float> times) {
    AddAccessor(times, "SCALAR", times.size());
    accessors_[0]["min"] = Json::array({times.front()});
    accessors_[0]["max"] = Json::array({times.back()});
  }

  // A step from key to key, so that no frame blends two shots.
  void AddChannel(Json target, std::span<const float> values,
                  std::string_view type) {
    channels_.push_back(
        {{"sampler", samplers_.size()}, {"target", std::move(target)}});
    samplers_.push_back({{"input", 0},
                         {"output", accessors_.size()},
                         {"interpolation", "STEP"}});
    AddAccessor(values, type, accessors_[0]["count"].get<size_t>());
  }

  void AddTo(Json& gltf) const {
    gltf["animations"].push_back(
        {{"name", "reel"}, {"samplers", samplers_}, {"channels", channels_}});
    gltf["accessors"] = accessors_;
    gltf["bufferViews"] = views_;
    gltf["buffers"].push_back({{"byteLength", bytes_.size()},
                               {"uri", "data:application/octet-stream;base64," +
                                           absl::Base64Escape(bytes_)}});
  }

 private:
  void AddAccessor(std::span<const float> values, std::string_view type,
                   size_t count) {
    constexpr int kFloat = 5126;
    accessors_.push_back({{"bufferView", views_.size()},
                          {"componentType", kFloat},
                          {"count", count},
                          {"type", type}});
    views_.push_back({{"buffer", 0},
                      {"byteOffset", bytes_.size()},
                      {"byteLength", values.size_bytes()}});
    for (const float value : values) AppendBytes<float>(value, bytes_);
  }

  std::string bytes_;
  Json views_;
  Json accessors_;
  Json samplers_;
  Json channels_;
};

struct CameraKeys {
  std::vector<float> times;
  std::vector<float> translations;
  std::vector<float> rotations;
  std::vector<float> fovs;
};

CameraKeys KeysOf(const Film& film) {
  CameraKeys keys;
  glm::quat last(1, 0, 0, 0);
  for (const CameraPose& camera : film.frames) {
    const Frustum view(camera, film.aspect);
    const glm::vec3 eye = YUp(view.eye);
    // A glTF camera looks down its -z.
    const glm::quat turn = glm::normalize(glm::quat_cast(
        glm::mat3(YUp(view.right), YUp(view.up), -YUp(view.forward))));
    last = glm::dot(turn, last) < 0 ? -turn : turn;
    keys.times.push_back(static_cast<float>(
        static_cast<double>(keys.times.size()) / film.span.fps));
    keys.translations.insert(keys.translations.end(), {eye.x, eye.y, eye.z});
    keys.rotations.insert(keys.rotations.end(),
                          {last.x, last.y, last.z, last.w});
    keys.fovs.push_back(glm::radians(camera.fov));
  }
  return keys;
}

}  // namespace

// Formatted here to keep a frame to a line, and floats as short as they are.
std::string CameraJson(const Film& film, const Battle& battle) {
  std::vector<std::string> shots;
  for (const Shot& shot : film.shots) {
    shots.push_back(
        Dump({{"start", shot.start},
              {"end", shot.end},
              {"kind", shot.kind},
              {"subject", shot.subject == kNoUnit
                              ? Json()
                              : Json(battle.tracks[shot.subject].id)},
              {"reasons", shot.reasons}}));
  }
  std::vector<std::string> frames;
  for (int i = 0; i < std::ssize(film.frames); ++i) {
    const auto& [eye, target, fov] = film.frames[i];
    frames.push_back(fmt::format(
        R"({{"time":{},"position":[{},{},{}],"target":[{},{},{}],"fov":{}}})",
        Dump(film.span.TimeOf(i)), eye.x, eye.y, eye.z, target.x, target.y,
        target.z, fov));
  }
  return fmt::format(
      "{{\"fps\":{},\"aspect\":{},\n\"shots\":[\n{}],\n\"frames\":[\n{}]}}\n",
      film.span.fps, film.aspect, fmt::join(shots, ",\n"),
      fmt::join(frames, ",\n"));
}

std::string CameraGltf(const Film& film) {
  const CameraKeys keys = KeysOf(film);
  Json gltf = {{"asset", {{"version", "2.0"}, {"generator", "eyebake"}}},
               {"scene", 0}};
  gltf["scenes"].push_back({{"nodes", Json::array({0})}});
  gltf["nodes"].push_back({{"name", "camera"}, {"camera", 0}});
  gltf["cameras"].push_back({{"type", "perspective"},
                             {"perspective",
                              {{"aspectRatio", film.aspect},
                               {"yfov", keys.fovs.front()},
                               {"znear", 1},
                               {"zfar", 100000}}}});

  GltfAnimation animation(keys.times);
  animation.AddChannel({{"node", 0}, {"path", "translation"}},
                       keys.translations, "VEC3");
  animation.AddChannel({{"node", 0}, {"path", "rotation"}}, keys.rotations,
                       "VEC4");
  if (const auto [min, max] = std::ranges::minmax(keys.fovs);
      max - min > 1e-5f) {
    Json target = {{"path", "pointer"}};
    target["extensions"]["KHR_animation_pointer"]["pointer"] =
        "/cameras/0/perspective/yfov";
    animation.AddChannel(std::move(target), keys.fovs, "SCALAR");
    gltf["extensionsUsed"].push_back("KHR_animation_pointer");
  }
  animation.AddTo(gltf);
  return Dump(gltf, 1) + '\n';
}

}  // namespace eyebake
