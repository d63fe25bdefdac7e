#include "worker/assemble/glb/clip.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace eyebake {
namespace {

// glTF has no word for a loop. Godot goes by how the name starts or ends.
std::string ClipName(std::string name, bool loops) {
  if (name.starts_with("loop") || name.starts_with("cycle"))
    name.insert(0, loops ? "" : "once-");
  if (loops) return name.ends_with("loop") ? name : name + "-loop";
  return name.ends_with("loop") || name.ends_with("cycle") ? name + "-once"
                                                           : name;
}

}  // namespace

template <typename Value>
int Clip::AddSampler(const std::function<Value(int pose)>& value_at) {
  std::vector<float> seconds;
  std::vector<Value> values;
  double ms = 0;
  for (size_t i = 0; i <= animation_.poses.size(); ++i) {
    const bool is_end = i == animation_.poses.size();
    const Value value = is_end ? values.back() : value_at(animation_.poses[i]);
    if (i == 0 || is_end || value != values.back()) {
      seconds.push_back(static_cast<float>(ms / 1000));
      values.push_back(value);
    }
    // Key times must rise strictly.
    if (!is_end) ms += std::max(animation_.ms[i], 1);
  }
  const int input = gltf_.AddAccessor(seconds);
  gltf_.SetRange(input, Json::array({0}), Json::array({seconds.back()}));
  samplers_.push_back({{"input", input},
                       {"output", gltf_.AddAccessor(values)},
                       {"interpolation", "STEP"}});
  return static_cast<int>(samplers_.size()) - 1;
}

void Clip::AddChannel(int sampler, int node, const char* property) {
  channels_.push_back(
      {{"sampler", sampler}, {"target", {{"node", node}, {"path", property}}}});
}

void Clip::ShowAt(int node, int pose) {
  // Most poses are hidden throughout, and share their keys.
  const bool hidden = std::ranges::count(animation_.poses, pose) == 0;
  const int sampler =
      hidden && hidden_sampler_
          ? *hidden_sampler_
          : AddSampler<float>([pose](int shown) { return shown != pose; });
  if (hidden) hidden_sampler_ = sampler;
  AddChannel(sampler, node, "weights");
}

void Clip::Move(int node, const std::function<glm::vec3(int pose)>& place_at) {
  AddChannel(AddSampler(place_at), node, "translation");
}

void Clip::Finish(const std::string& prefix) && {
  if (channels_.empty()) return;
  gltf_.Add("animations",
            {{"name", ClipName(prefix + animation_.name, animation_.loop)},
             {"extras", {{"loop", animation_.loop}}},
             {"samplers", std::move(samplers_)},
             {"channels", std::move(channels_)}});
}

}  // namespace eyebake
