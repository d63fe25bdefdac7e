#include "formats/gltf/gltf.h"

#include <algorithm>
#include <string>
#include <utility>

#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

// The file is one blob.
constexpr int64_t kMaxGlbBytes = int64_t{2040} << 20;

size_t Padding(size_t bytes) { return (4 - bytes % 4) % 4; }

absl::StatusOr<std::string> GlbHead(
    const std::function<absl::Status(Gltf&)>& build) {
  Gltf gltf([](std::string_view) { return absl::OkStatus(); });
  RETURN_IF_ERROR(build(gltf));
  const int64_t buffer = gltf.buffer_bytes();
  if (buffer > 0) gltf.Add("buffers", {{"byteLength", buffer}});
  std::string json = JsonText(gltf.json());
  json.append(Padding(json.size()), ' ');
  const int64_t size = 20 + std::ssize(json) + (buffer > 0 ? 8 + buffer : 0);
  if (size > kMaxGlbBytes) {
    return InvalidArgument(
        "the model would take {} MiB, and a .glb holds at most {}; bake fewer "
        "poses, or leave glb out of --outputs",
        size >> 20, kMaxGlbBytes >> 20);
  }
  std::string head = "glTF";
  AppendBytes<glm::uvec3>({2, size, json.size()}, head);
  head.append("JSON").append(json);
  if (buffer == 0) return head;
  AppendBytes<uint32_t>(buffer, head);
  return head.append("BIN\0", 4);
}

}  // namespace

Gltf::Gltf(ByteSink buffer)
    : json_({{"asset", {{"version", "2.0"}, {"generator", "eyebake"}}},
             {"scene", 0}}),
      buffer_(std::move(buffer)) {
  Add("scenes", {{"nodes", Json::array({0})}});
}

int Gltf::Add(const char* list, Json item) {
  json_[list].push_back(std::move(item));
  return static_cast<int>(json_[list].size()) - 1;
}

void Gltf::Use(const char* extension) {
  Json& used = json_["extensionsUsed"];
  if (std::find(used.begin(), used.end(), extension) == used.end())
    used.push_back(extension);
}

int Gltf::AddView(std::string_view bytes, Target target) {
  Json view = {{"buffer", 0},
               {"byteOffset", buffer_bytes_},
               {"byteLength", bytes.size()}};
  if (target != Target::kNone) view["target"] = target;
  const std::string padding(Padding(bytes.size()), '\0');
  status_.Update(buffer_(bytes));
  status_.Update(buffer_(padding));
  buffer_bytes_ += std::ssize(bytes) + std::ssize(padding);
  return Add("bufferViews", std::move(view));
}

int Gltf::AddAccessor(std::string_view bytes, size_t count, bool floats,
                      Target target) {
  enum Component { kShort = 5123, kInt = 5125, kFloat = 5126 };
  const size_t size = bytes.size() / count;
  const Component whole = size == 2 ? kShort : kInt;
  return Add("accessors",
             {{"bufferView", AddView(bytes, target)},
              {"componentType", floats ? kFloat : whole},
              {"count", count},
              {"type", size > 4 ? fmt::format("VEC{}", size / 4) : "SCALAR"}});
}

void Gltf::SetRange(int accessor, Json low, Json high) {
  json_["accessors"][accessor].update(
      {{"min", std::move(low)}, {"max", std::move(high)}});
}

absl::Status WriteGlb(const std::function<absl::Status(Gltf&)>& build,
                      const ByteSink& sink) {
  ASSIGN_OR_RETURN(const std::string head, GlbHead(build));
  RETURN_IF_ERROR(sink(head));
  Gltf gltf(sink);
  RETURN_IF_ERROR(build(gltf));
  return gltf.status();
}

}  // namespace eyebake
