#include "worker/io/model_sizes.h"

#include <algorithm>
#include <span>
#include <vector>

#include "common/wire/ports.h"

namespace eyebake {
namespace {

using Column = std::vector<Volume::Span>;

float Length(const Column& column) {
  float length = 0;
  for (const auto [bottom, top] : column) length += top - bottom;
  return length;
}

// The length that is inside one column and outside the other.
float Difference(const Column& a, const Column& b) {
  float shared = 0;
  for (const Volume::Span& one : a) {
    for (const Volume::Span& other : b)
      shared += std::max(
          std::min(one.top, other.top) - std::max(one.bottom, other.bottom),
          0.0F);
  }
  return Length(a) + Length(b) - 2 * shared;
}

struct ModelSize {
  // The mesher makes a point wherever two voxels lie on different sides.
  double surface = 0;
  double inside = 0;
  double texels = 0;
};

ModelSize Measure(const Model& model) {
  const Volume& volume = model.volume;
  ModelSize size;
  // The first stays empty, and the last lies past the volume.
  std::vector<Column> row(volume.high().x - volume.low().x + 2);
  Column column;
  for (int y = volume.low().y; y <= volume.high().y; ++y) {
    for (int i = 1; i < std::ssize(row); ++i) {
      column.clear();
      volume.AppendSpans(volume.low().x + i - 1, y, column);
      size.inside += Length(column);
      size.surface += 2.0 * column.size() + Difference(column, row[i - 1]) +
                      Difference(column, row[i]);
      row[i].swap(column);
    }
  }
  for (const ProjectedTexture& texture : model.textures)
    size.texels += texture.frame.color.pixels().size();
  return size;
}

}  // namespace

void ReportSizes(const PoseModels& pose, JobIo& io) {
  ModelSize all;
  double canvas = 0;
  double band = 0;
  for (const Model& model : pose.models) {
    const ModelSize size = Measure(model);
    if (&model == pose.models.data()) {
      io.ReportSize(port::size::kExportedSurface, size.surface);
      io.ReportSize(port::size::kExportedTexels, size.texels);
      io.ReportSize(port::size::kInside, size.inside);
    }
    all.surface = std::max(all.surface, size.surface);
    all.texels += size.texels;
    const Volume& volume = model.volume;
    band += volume.BandVoxels();
    const glm::dvec3 box =
        glm::vec3(volume.high() - volume.low()) * volume.voxel();
    canvas = std::max(canvas, (box.x + box.y) / 2 * box.z);
  }
  io.ReportSize(port::size::kSurface, all.surface);
  io.ReportSize(port::size::kTexels, all.texels);
  io.ReportSize(port::size::kCanvas, canvas);
  io.ReportSize(port::size::kBand, band);
}

}  // namespace eyebake
