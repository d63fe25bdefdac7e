// Frames that Animosity exported from an .anim file: a JSON index and PNGs.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_ANIMOSITY_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_ANIMOSITY_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/import/art/art.h"
#include "formats/anim_layers.h"

namespace eyebake {

struct AnimosityIndex {
  // Several frames in one image, in reading order.
  struct Grid {
    std::string file;
    int first_frame = 0;
    int frame_count = 0;
    glm::ivec2 cell{0};
  };
  struct Layer {
    enum class Encoding { kRaw, kNormal, kSingleChannel };

    std::string name;
    int id = 0;
    // Of ao_depth, 0 is the occlusion and 1 the depth.
    int sub_id = 0;
    Encoding encoding = Encoding::kRaw;
    std::string prefix;
    std::vector<Grid> grids;
  };

  int frame_count = 0;
  // Of every cell's top left corner on the canvas.
  glm::ivec2 offset{0};
  std::vector<Layer> layers;
};

absl::StatusOr<AnimosityIndex> ParseAnimosityIndex(std::string_view text);

class AnimosityExport {
 public:
  // Tells the log of every file, and checks that they are there.
  static absl::StatusOr<AnimosityExport> Open(const std::filesystem::path& json,
                                              ImportLog& log);

  const AnimosityIndex& index() const { return index_; }
  glm::ivec2 cell() const { return cell_; }

  // With the channels where the .anim file had them.
  absl::StatusOr<AnimLayers> ReadFrame(int number);
  // Whether any frame reaches the cells' right edge, and their bottom one.
  absl::StatusOr<glm::bvec2> FarEdgesReached();

 private:
  AnimosityExport() = default;
  std::filesystem::path PathOf(const AnimosityIndex::Layer& layer,
                               int number) const;
  absl::StatusOr<Image<Rgba>> ReadCell(const AnimosityIndex::Layer& layer,
                                       int number);

  std::filesystem::path folder_;
  AnimosityIndex index_;
  glm::ivec2 cell_{0};
  // The image that each layer read last.
  std::map<std::pair<int, int>, std::pair<std::filesystem::path, Image<Rgba>>>
      images_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_ANIMOSITY_H_
