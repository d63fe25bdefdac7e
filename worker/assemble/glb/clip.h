// One animation of a glTF document, which steps from pose to pose.

#ifndef EYEBAKE_WORKER_ASSEMBLE_GLB_CLIP_H_
#define EYEBAKE_WORKER_ASSEMBLE_GLB_CLIP_H_

#include <functional>
#include <optional>
#include <string>

#include "common/unit_spec.h"
#include "formats/gltf/gltf.h"

namespace eyebake {

class Clip {
 public:
  // The animation has at least one pose. Both must outlive this.
  Clip(const Animation& animation, Gltf& gltf)
      : animation_(animation), gltf_(gltf) {}

  // The node's mesh is collapsed, except while the animation is at `pose`.
  void ShowAt(int node, int pose);
  void Move(int node, const std::function<glm::vec3(int pose)>& place_at);
  // Adds it to the document, unless it changes nothing.
  void Finish(const std::string& prefix) &&;

 private:
  // It has a key wherever the value changes, and at the end.
  template <typename Value>
  int AddSampler(const std::function<Value(int pose)>& value_at);
  void AddChannel(int sampler, int node, const char* property);

  const Animation& animation_;
  Gltf& gltf_;
  Json samplers_;
  Json channels_;
  std::optional<int> hidden_sampler_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_ASSEMBLE_GLB_CLIP_H_
