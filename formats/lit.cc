#include "formats/lit.h"

#include <map>

#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kHeaderBytes = 12;
constexpr size_t kLightBytes = 20;

}  // namespace

absl::StatusOr<Lights> ParseLit(std::string_view bytes) {
  // Images share lists, so the file's size does not bound their sum.
  constexpr size_t kMaxLights = 1 << 20;
  const auto count = ByteReader(bytes).Read<uint32_t>();
  ByteReader table(bytes, kHeaderBytes);
  if (!table.ok() || table.remaining() / sizeof(uint32_t) < count) {
    return InvalidArgument(
        "not a whole file of lights: it claims {} images in {} bytes", count,
        bytes.size());
  }
  Lights images;
  for (size_t total = 0; images.size() < count;) {
    ByteReader list(bytes, table.Read<uint32_t>());
    const auto frames = list.Read<uint32_t>();
    if (!list.ok() || list.remaining() / kLightBytes < frames) {
      return InvalidArgument(
          "the lights of image {} are cut off; extract the file again",
          images.size());
    }
    total += frames;
    if (total > kMaxLights) {
      return InvalidArgument("the file has over {} lights", kMaxLights);
    }
    for (Light& light : images.emplace_back(frames)) {
      light = {{list.Read<int32_t>(), list.Read<int32_t>()},
               list.Read<uint32_t>(),
               list.Read<uint32_t>(),
               list.Read<uint32_t>()};
    }
  }
  return images;
}

std::string WriteLit(const Lights& images) {
  std::string head;
  AppendBytes<uint32_t>(images.size(), head);
  head.resize(kHeaderBytes);
  const size_t first_list = kHeaderBytes + sizeof(uint32_t) * images.size();
  std::string lists;
  std::map<std::string, size_t> offsets;
  for (const std::vector<Light>& lights : images) {
    std::string list;
    AppendBytes<uint32_t>(lights.size(), list);
    for (const Light& light : lights) {
      AppendBytes<int32_t>(light.at.x, list);
      AppendBytes<int32_t>(light.at.y, list);
      for (const uint32_t value :
           {light.color, light.intensity, light.radius}) {
        AppendBytes<uint32_t>(value, list);
      }
    }
    const auto [offset, is_new] =
        offsets.emplace(list, first_list + lists.size());
    if (is_new) lists += list;
    AppendBytes<uint32_t>(offset->second, head);
  }
  return head + lists;
}

}  // namespace eyebake
