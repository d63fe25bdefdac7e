#include "client/import/corrections/gltf_document.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include "common/bytes.h"
#include "common/json/json.h"
#include "common/names.h"
#include "common/sculpt.h"

namespace eyebake {
namespace {

// tinygltf follows nested JSON by recursion, and trusts its ranges.
absl::Status CheckJson(std::string_view bytes) {
  ByteReader reader(bytes);
  if (reader.Take(4) != "glTF") {
    return InvalidArgument(
        "it is no .glb; export it as \"glTF Binary\", in one file");
  }
  reader.Take(4);
  const auto length = reader.Read<uint32_t>();
  const auto json_length = reader.Read<uint32_t>();
  reader.Take(4);
  const std::string_view text = reader.Take(json_length);
  if (reader.remaining() > 0) reader.Take(size_t{reader.Read<uint32_t>()} + 4);
  if (!reader.ok() || length > bytes.size())
    return InvalidArgument("it is cut short; export it again");
  ASSIGN_OR_RETURN(const Json json, ParseJson(text));
  // Blender requires any that it uses. Those of materials change no shape.
  for (const Json& name : Member(json, "extensionsRequired")) {
    if (name == "KHR_lights_punctual" ||
        JsonText(name).starts_with("\"KHR_materials_"))
      continue;
    return InvalidArgument(
        "it needs the extension {}; export it without compression, and with "
        "plain UV maps and PNG or JPEG textures",
        Printable(JsonText(name)));
  }
  return absl::OkStatus();
}

struct ArrayLayout {
  int view = 0;
  size_t offset = 0;
  size_t count = 0;
  int component_type = 0;
  int components = 1;
  bool normalized = false;
};

template <typename T>
float ReadComponent(bool normalized, ByteReader& reader) {
  const auto value = static_cast<float>(reader.Read<T>());
  return normalized ? value / static_cast<float>(std::numeric_limits<T>::max())
                    : value;
}

absl::StatusOr<std::string_view> BytesOfView(const tinygltf::Model& document,
                                             const tinygltf::BufferView& view) {
  ASSIGN_OR_RETURN(const tinygltf::Buffer* buffer,
                   ItemAt(document.buffers, view.buffer, "buffer"));
  ByteReader reader(
      {reinterpret_cast<const char*>(buffer->data.data()), buffer->data.size()},
      view.byteOffset);
  const std::string_view bytes = reader.Take(view.byteLength);
  if (reader.ok()) return bytes;
  return InvalidArgument("it is damaged: a view lies outside its buffer");
}

absl::StatusOr<std::vector<glm::vec4>> ReadElements(
    const tinygltf::Model& document, const ArrayLayout& layout) {
  float (*read)(bool, ByteReader&) = nullptr;
  switch (layout.component_type) {
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      read = ReadComponent<uint8_t>;
      break;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      read = ReadComponent<uint16_t>;
      break;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      read = ReadComponent<uint32_t>;
      break;
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      read = [](bool, ByteReader& reader) { return reader.Read<float>(); };
      break;
    default:
      return InvalidArgument("it is damaged: a mesh has signed integers");
  }
  ASSIGN_OR_RETURN(const tinygltf::BufferView* view,
                   ItemAt(document.bufferViews, layout.view, "view"));
  ASSIGN_OR_RETURN(const std::string_view bytes, BytesOfView(document, *view));
  std::vector<glm::vec4> elements;
  for (size_t at = layout.offset; elements.size() < layout.count;) {
    ByteReader reader(bytes, at);
    glm::vec4& element = elements.emplace_back(0, 0, 0, 1);
    for (int i = 0; i < layout.components; ++i)
      element[i] = read(layout.normalized, reader);
    if (!reader.ok())
      return InvalidArgument("it is damaged: an array lies outside its view");
    at = std::max(at + view->byteStride, reader.offset());
  }
  return elements;
}

absl::Status ApplySparse(const tinygltf::Model& document,
                         const tinygltf::Accessor& accessor, ArrayLayout layout,
                         std::vector<glm::vec4>& elements) {
  const auto& [count, is_sparse, indices, values] = accessor.sparse;
  layout.view = values.bufferView;
  layout.offset = values.byteOffset;
  layout.count = std::min<size_t>(count, elements.size());
  ASSIGN_OR_RETURN(const std::vector<glm::vec4> changed,
                   ReadElements(document, layout));
  ASSIGN_OR_RETURN(
      const std::vector<glm::vec4> places,
      ReadElements(document,
                   {indices.bufferView, static_cast<size_t>(indices.byteOffset),
                    layout.count, indices.componentType}));
  for (size_t i = 0; i < places.size(); ++i) {
    if (!IsIndexOf(places[i].x, elements.size()))
      return InvalidArgument("it is damaged: a sparse index is out of range");
    elements[static_cast<size_t>(places[i].x)] = changed[i];
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<tinygltf::Model> ParseGlb(std::string_view bytes) {
  RETURN_IF_ERROR(CheckJson(bytes));
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(
      {[](const std::string&, void*) { return false; },
       [](const std::string& path, void*) { return path; },
       [](auto*, std::string*, const std::string&, void*) { return false; },
       nullptr, nullptr});
  // It would hand on a view's range unchecked, so those are copied below.
  loader.SetImageLoader(
      [](tinygltf::Image* image, int, std::string*, std::string*, int, int,
         const unsigned char* data, int size, void*) {
        if (image->bufferView < 0) image->image.assign(data, data + size);
        return true;
      },
      nullptr);
  tinygltf::Model document;
  std::string error;
  std::string warning;
  bool loaded = false;
  try {
    loaded = loader.LoadBinaryFromMemory(
        &document, &error, &warning,
        reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  } catch (const std::logic_error&) {
    error = "a buffer is empty";
  }
  if (!loaded) {
    return InvalidArgument(
        "it is damaged, or needs another file ({}); export it again",
        Printable(error.substr(0, error.find('\n'))));
  }
  size_t copied = 0;
  for (tinygltf::Image& image : document.images) {
    if (image.bufferView < 0) continue;
    ASSIGN_OR_RETURN(const tinygltf::BufferView* view,
                     ItemAt(document.bufferViews, image.bufferView, "view"));
    ASSIGN_OR_RETURN(const std::string_view file, BytesOfView(document, *view));
    if ((copied += file.size()) > 4 * bytes.size())
      return InvalidArgument("it is damaged: its images overlap");
    image.image.assign(file.begin(), file.end());
  }
  return document;
}

absl::StatusOr<std::vector<glm::vec4>> ReadAccessor(
    const tinygltf::Model& document, int index) {
  ASSIGN_OR_RETURN(const tinygltf::Accessor* accessor,
                   ItemAt(document.accessors, index, "accessor"));
  if (accessor->count > 3 * kMaxSculptTriangles) {
    return InvalidArgument("it has over {} triangles; simplify it",
                           kMaxSculptTriangles);
  }
  const ArrayLayout layout{
      accessor->bufferView,
      accessor->byteOffset,
      accessor->count,
      accessor->componentType,
      std::clamp(tinygltf::GetNumComponentsInType(accessor->type), 1, 4),
      accessor->normalized};
  std::vector<glm::vec4> elements;
  if (layout.view < 0) {
    elements.assign(layout.count, {0, 0, 0, 1});
  } else {
    ASSIGN_OR_RETURN(elements, ReadElements(document, layout));
  }
  if (accessor->sparse.isSparse)
    RETURN_IF_ERROR(ApplySparse(document, *accessor, layout, elements));
  return elements;
}

}  // namespace eyebake
