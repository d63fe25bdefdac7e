#include "worker/export/glb.h"

#include <tiny_gltf.h>

#include "tests/support/status_matchers.h"
#include "tests/worker/export/models.h"
#include "worker/assemble/unit_glb.h"
#include "worker/export/textured_mesh.h"

namespace eyebake {
namespace {

using ::testing::ElementsAre;

template <typename Scene>
tinygltf::Model Load(absl::Status (*write)(const Scene&, const ByteSink&),
                     const Scene& scene) {
  std::string glb;
  EXPECT_OK(write(scene, AppendTo(glb)));
  tinygltf::Model model;
  std::string error;
  std::string warning;
  EXPECT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromMemory(
      &model, &error, &warning, reinterpret_cast<const uint8_t*>(glb.data()),
      glb.size()))
      << error;
  return model;
}

const float* Floats(const tinygltf::Model& model, int accessor) {
  const int view = model.accessors[accessor].bufferView;
  return reinterpret_cast<const float*>(
      &model.buffers[0].data[model.bufferViews[view].byteOffset]);
}

// The nodes as they stand `seconds` into an animation.
std::vector<tinygltf::Node> Play(const tinygltf::Model& model,
                                 const tinygltf::Animation& animation,
                                 float seconds) {
  std::vector<tinygltf::Node> nodes = model.nodes;
  for (const tinygltf::AnimationChannel& channel : animation.channels) {
    const auto& sampler = animation.samplers[channel.sampler];
    EXPECT_EQ(sampler.interpolation, "STEP");
    size_t key = model.accessors[sampler.input].count - 1;
    while (Floats(model, sampler.input)[key] > seconds) --key;
    const float* value = Floats(model, sampler.output) + 3 * key;
    tinygltf::Node& node = nodes[channel.target_node];
    (channel.target_path == "scale" ? node.scale : node.translation)
        .assign(value, value + 3);
  }
  return nodes;
}

std::vector<std::string> Shown(const std::vector<tinygltf::Node>& nodes) {
  std::vector<std::string> names;
  for (const tinygltf::Node& node : nodes) {
    if (node.mesh >= 0 && (node.scale.empty() || node.scale[0] == 1)) {
      names.push_back(node.name);
    }
  }
  return names;
}

Mesh BoxMesh() {
  return BuildMesh(GreyModel(BoxVolume({1, 2, 3}, {11, 22, 33})), 20000);
}

TEST(WriteGlb, StandsUprightAndKeepsItsGrey) {
  const tinygltf::Model model = Load<Mesh>(WriteGlb, BoxMesh());
  const tinygltf::Primitive& primitive = model.meshes.at(0).primitives.at(0);
  const auto& positions = model.accessors[primitive.attributes.at("POSITION")];
  const auto near = [](double v) { return testing::DoubleNear(v, 0.05); };
  EXPECT_THAT(positions.minValues, ElementsAre(near(1), near(3), near(-22)));
  EXPECT_THAT(positions.maxValues, ElementsAre(near(11), near(33), near(-2)));
  EXPECT_TRUE(model.materials.at(0).extensions.contains("KHR_materials_unlit"));
  EXPECT_EQ(model.images.at(0).image.at(0), 128);
}

TEST(WriteGlb, WritesAnEmptyMesh) {
  const tinygltf::Model model = Load<Mesh>(WriteGlb, Mesh());
  EXPECT_EQ(model.nodes.size(), 1);
  EXPECT_TRUE(model.meshes.empty());
}

TEST(WriteUnitGlb, PlaysOnePoseAtATimeAndCarriesTheTurret) {
  const std::vector meshes = {Mesh(), BoxMesh(), BoxMesh(), BoxMesh()};
  const std::vector<Animation> animations = {
      {"walk", {2, 3, 0}, {100, 300, 50}}, {"stand", {1}, {100}}};
  const std::vector<glm::vec3> mounts = {
      {0, 0, 0}, {0, 1, 5}, {0, 2, 6}, {0, 3, 7}};
  const UnitScene scene{
      .name = "tank",
      .body = {4, [&](int pose) { return meshes.at(pose); }, animations},
      .turret = {2, [&](int pose) { return meshes.at(2 + pose); }, {}},
      .mounts = mounts};
  const tinygltf::Model model = Load(WriteUnitGlb, scene);
  EXPECT_THAT(Shown(model.nodes), ElementsAre("pose_001", "turret_pose_000"));
  const int turret = model.nodes[0].children.at(0);
  EXPECT_EQ(model.nodes[turret].name, "turret");
  EXPECT_THAT(model.nodes[turret].translation, ElementsAre(0, 5, -1));

  ASSERT_EQ(model.animations.size(), 3);
  const auto shown = [&](int animation, float seconds) {
    return Shown(Play(model, model.animations[animation], seconds));
  };
  EXPECT_THAT(shown(0, 0.05), ElementsAre("pose_002", "turret_pose_000"));
  EXPECT_THAT(shown(0, 0.35), ElementsAre("pose_003", "turret_pose_000"));
  EXPECT_THAT(shown(0, 0.42), ElementsAre("turret_pose_000"));
  EXPECT_THAT(shown(2, 0.15), ElementsAre("pose_001", "turret_pose_001"));
  EXPECT_THAT(Play(model, model.animations[0], 0.35)[turret].translation,
              ElementsAre(0, 7, -3));
}

}  // namespace
}  // namespace eyebake
