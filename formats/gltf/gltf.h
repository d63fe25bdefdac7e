// Writes glTF 2.0, without holding its buffer.

#ifndef EYEBAKE_FORMATS_GLTF_GLTF_H_
#define EYEBAKE_FORMATS_GLTF_GLTF_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "common/files.h"
#include "common/geometry.h"
#include "common/json/json.h"

namespace eyebake {

// glTF has y up.
inline glm::vec3 GltfFromZUp(glm::vec3 v) { return {v.x, v.z, 0 - v.y}; }

class Gltf {
 public:
  enum class Target { kNone = 0, kVertices = 34962, kIndices = 34963 };

  // The buffer's bytes go to `buffer` as they are added.
  explicit Gltf(ByteSink buffer);

  Json& json() { return json_; }
  // Appends to one of the document's lists, and returns the item's index.
  int Add(const char* list, Json item);
  // Lists an extension as used, once.
  void Use(const char* extension);
  int AddView(std::string_view bytes, Target target = Target::kNone);

  // Of floats, vectors of floats, or indices.
  template <typename T>
  int AddAccessor(const std::vector<T>& items, Target target = Target::kNone) {
    constexpr bool kFloats = !std::is_integral_v<T>;
    return AddAccessor(
        {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)},
        items.size(), kFloats, target);
  }
  // Positions and the times of keys must state their range.
  void SetRange(int accessor, Json low, Json high);

  int64_t buffer_bytes() const { return buffer_bytes_; }
  // The first error of the sink.
  const absl::Status& status() const { return status_; }

 private:
  int AddAccessor(std::string_view bytes, size_t count, bool floats,
                  Target target);

  Json json_;
  ByteSink buffer_;
  int64_t buffer_bytes_ = 0;
  absl::Status status_;
};

// A .glb has its JSON before its buffer, so `build` is called once for each,
// and must do the same both times. InvalidArgument if the file would pass 2
// GiB.
absl::Status WriteGlb(const std::function<absl::Status(Gltf&)>& build,
                      const ByteSink& sink);

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_GLTF_GLTF_H_
