#include "client/reel/camera_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "absl/strings/escaping.h"
#include "client/director/space.h"
#include "common/json/json.h"
#include "formats/gltf/gltf.h"

namespace eyebake {
namespace {

struct CameraKeys {
  std::vector<float> times;
  std::vector<glm::vec3> translations;
  std::vector<glm::vec4> rotations;
  std::vector<float> fovs;
};

CameraKeys KeysOf(const Film& film, float metre) {
  CameraKeys keys;
  glm::quat last(1, 0, 0, 0);
  for (const auto& [time, camera] : film.frames) {
    const Frustum view(camera, film.aspect);
    const glm::vec3 eye = GltfFromZUp(view.eye) / metre;
    // A glTF camera looks down its -z.
    const glm::quat turn = glm::normalize(
        glm::quat_cast(glm::mat3(GltfFromZUp(view.right), GltfFromZUp(view.up),
                                 -GltfFromZUp(view.forward))));
    last = glm::dot(turn, last) < 0 ? -turn : turn;
    keys.times.push_back(static_cast<float>(
        static_cast<double>(keys.times.size()) / film.span.fps));
    keys.translations.push_back(eye);
    keys.rotations.emplace_back(last.x, last.y, last.z, last.w);
    keys.fovs.push_back(glm::radians(camera.fov));
  }
  return keys;
}

}  // namespace

// Formatted here to keep a frame to a line, and floats as short as they are.
std::string CameraJson(const Film& film, const Battle& battle) {
  std::vector<std::string> shots;
  for (const Shot& shot : film.shots) {
    shots.push_back(JsonText(
        {{"start", shot.start},
         {"end", shot.end},
         {"film_start", film.SecondsTo(shot.first_frame)},
         {"film_end", film.SecondsTo(shot.first_frame + shot.frame_count)},
         {"kind", shot.kind},
         {"subject", shot.subject == kNoUnit
                         ? Json()
                         : Json(battle.tracks[shot.subject].id)},
         {"reasons", shot.reasons}}));
  }
  std::vector<std::string> frames;
  for (int i = 0; i < std::ssize(film.frames); ++i) {
    const auto& [eye, target, fov] = film.frames[i].camera;
    frames.push_back(fmt::format(
        R"({{"time":{},"film_time":{},"position":[{},{},{}],"target":[{},{},{}],"fov":{}}})",
        JsonText(film.frames[i].time), JsonText(film.SecondsTo(i)), eye.x,
        eye.y, eye.z, target.x, target.y, target.z, fov));
  }
  return fmt::format(
      "{{\"fps\":{},\"aspect\":{},\n\"shots\":[\n{}],\n\"frames\":[\n{}]}}\n",
      film.span.fps, film.aspect, fmt::join(shots, ",\n"),
      fmt::join(frames, ",\n"));
}

std::string CameraGltf(const Film& film, float metre) {
  const CameraKeys keys = KeysOf(film, metre);
  std::string buffer;
  Gltf gltf(AppendTo(buffer));
  gltf.Add("nodes", {{"name", "camera"}, {"camera", 0}});
  gltf.Add("cameras", {{"type", "perspective"},
                       {"perspective",
                        {{"aspectRatio", film.aspect},
                         {"yfov", keys.fovs.front()},
                         {"znear", 1 / metre},
                         {"zfar", 100000 / metre}}}});
  const int times = gltf.AddAccessor(keys.times);
  gltf.SetRange(times, Json::array({keys.times.front()}),
                Json::array({keys.times.back()}));

  Json samplers;
  Json channels;
  // A step from key to key, so that no frame blends two shots.
  const auto animate = [&](Json target, const auto& values) {
    channels.push_back(
        {{"sampler", samplers.size()}, {"target", std::move(target)}});
    samplers.push_back({{"input", times},
                        {"output", gltf.AddAccessor(values)},
                        {"interpolation", "STEP"}});
  };
  animate({{"node", 0}, {"path", "translation"}}, keys.translations);
  animate({{"node", 0}, {"path", "rotation"}}, keys.rotations);
  if (const auto [min, max] = std::ranges::minmax(keys.fovs);
      max - min > 1e-5f) {
    Json target = {{"path", "pointer"}};
    target["extensions"]["KHR_animation_pointer"]["pointer"] =
        "/cameras/0/perspective/yfov";
    animate(std::move(target), keys.fovs);
    gltf.Add("extensionsUsed", "KHR_animation_pointer");
  }
  gltf.Add("animations",
           {{"name", "reel"}, {"samplers", samplers}, {"channels", channels}});
  gltf.Add("buffers", {{"byteLength", buffer.size()},
                       {"uri", "data:application/octet-stream;base64," +
                                   absl::Base64Escape(buffer)}});
  return JsonText(gltf.json(), 1) + '\n';
}

}  // namespace eyebake
