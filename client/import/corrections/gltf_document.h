// A .glb, parsed by tinygltf, with checked access to its arrays. For this
// folder alone, since it includes that library.

#ifndef EYEBAKE_CLIENT_IMPORT_CORRECTIONS_GLTF_DOCUMENT_H_
#define EYEBAKE_CLIENT_IMPORT_CORRECTIONS_GLTF_DOCUMENT_H_

#include <tiny_gltf.h>

#include <glm/vec4.hpp>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/status.h"

namespace eyebake {

// It reads no other file, and leaves each image as the bytes of its own.
absl::StatusOr<tinygltf::Model> ParseGlb(std::string_view bytes);

// `what` is the name of the list, for the error.
template <typename T>
absl::StatusOr<const T*> ItemAt(const std::vector<T>& list, int index,
                                std::string_view what) {
  if (index >= 0 && index < std::ssize(list)) return &list[index];
  return InvalidArgument("it is damaged: it names {} {}, and has {}", what,
                         index, list.size());
}

// An accessor's elements. Components that they lack are 0, and the fourth 1.
absl::StatusOr<std::vector<glm::vec4>> ReadAccessor(
    const tinygltf::Model& document, int index);

// An accessor's indices come as floats, which may be anything, NaN too.
inline bool IsIndexOf(float index, size_t size) {
  return index >= 0 && index < static_cast<float>(size);
}

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_CORRECTIONS_GLTF_DOCUMENT_H_
