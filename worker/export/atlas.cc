#include "worker/export/atlas.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "common/packing.h"
#include "common/status.h"
#include "worker/export/json.h"

namespace eyebake {
namespace {

// Around each picture, so that filtering never reaches the next.
constexpr int kPadding = 1;

// A blank frame keeps its name, and shows one clear pixel.
glm::ivec2 SpriteSize(const Cutout& cutout) {
  return glm::max(cutout.size(), 1);
}

bool SamePicture(const Cutout& a, const Cutout& b) {
  const auto layers = [](const Frame& f) {
    return std::tie(f.color, f.depth, f.normal, f.team, f.extras);
  };
  if (a.covered.empty() || b.covered.empty()) return a.size() == b.size();
  return layers(*a.frame) == layers(*b.frame);
}

std::string_view ColorBytes(const Cutout& cutout) {
  if (cutout.covered.empty()) return {};
  const std::span<const Rgba> pixels = cutout.frame->color.pixels();
  return {reinterpret_cast<const char*>(pixels.data()), pixels.size_bytes()};
}

// Equal frames share a picture.
struct Pictures {
  explicit Pictures(const FrameGrid& eye) {
    std::unordered_map<std::string_view, size_t> by_color;
    for (const std::vector<Cutout>& row : eye.rows) {
      of_frame.emplace_back();
      for (const Cutout& cutout : row) {
        size_t& index =
            by_color.try_emplace(ColorBytes(cutout), distinct.size())
                .first->second;
        if (index == distinct.size() ||
            !SamePicture(*distinct[index], cutout)) {
          index = distinct.size();
          distinct.push_back(&cutout);
        }
        of_frame.back().push_back(index);
      }
    }
  }

  std::vector<const Cutout*> distinct;
  // Per pose and column, an index into `distinct`.
  std::vector<std::vector<size_t>> of_frame;
};

Json SizeJson(glm::ivec2 size) { return {{"w", size.x}, {"h", size.y}}; }

Json RectJson(glm::ivec2 corner, glm::ivec2 size) {
  return {{"x", corner.x}, {"y", corner.y}, {"w", size.x}, {"h", size.y}};
}

std::string PageName(int page) { return fmt::format("page_{}.json", page); }

std::string ImageName(std::string_view layer, int page) {
  return fmt::format("{}_{}.png", layer, page);
}

class Atlas {
 public:
  Atlas(const UnitSpec& spec, const FrameGrid& eye)
      : spec_(spec),
        eye_(eye),
        cell_(eye.Cell()),
        layers_(eye.Layers()),
        pictures_(eye) {}

  absl::Status Pack() {
    std::vector<glm::ivec2> sizes;
    for (const Cutout* cutout : pictures_.distinct) {
      sizes.push_back(SpriteSize(*cutout) + 2 * kPadding);
      if (std::max(sizes.back().x, sizes.back().y) > kMaxAtlasSide) {
        return InvalidArgument(
            "a frame of {} x {} px does not fit an atlas page of {} px; leave "
            "atlas out of --outputs",
            cutout->size().x, cutout->size().y, kMaxAtlasSide);
      }
    }
    packing_ = PackRectangles(sizes, kMaxAtlasSide);
    return absl::OkStatus();
  }

  int pages() const { return static_cast<int>(packing_.pages.size()); }

  absl::Status WritePage(
      int page, const std::function<absl::Status(OutputFile)>& emit) const {
    std::vector<PlacedCutout> placed;
    for (size_t i = 0; i < pictures_.distinct.size(); ++i) {
      const Packing::Place& place = packing_.places[i];
      if (place.page != page) continue;
      placed.push_back({pictures_.distinct[i], place.corner + kPadding});
    }
    for (const std::string& layer : layers_) {
      RETURN_IF_ERROR(
          emit({"atlas/" + ImageName(layer, page),
                EncodeLayer(layer, packing_.pages[page], {&placed, 1})}));
    }
    return emit(
        {"atlas/" + PageName(page), JsonText({{"frames", Frames(page)},
                                              {"animations", Animations(page)},
                                              {"meta", Meta(page)}})});
  }

 private:
  const Packing::Place& PlaceOf(size_t pose, size_t column) const {
    return packing_.places[pictures_.of_frame[pose][column]];
  }

  std::string FrameName(size_t pose, size_t column) const {
    return fmt::format("{}/pose_{:03}/{:02}", spec_.name, pose, column);
  }

  Json Frames(int page) const {
    // Phaser and TexturePacker read `pivot`, and PixiJS `anchor`.
    const Json centre = {{"x", 0.5}, {"y", 0.5}};
    Json::object_t frames;
    for (size_t pose = 0; pose < eye_.rows.size(); ++pose) {
      for (size_t column = 0; column < eye_.headings.size(); ++column) {
        const Packing::Place& place = PlaceOf(pose, column);
        if (place.page != page) continue;
        const Cutout& cutout = eye_.rows[pose][column];
        const glm::ivec2 size = SpriteSize(cutout);
        // The names differ, which spares a search through all the others.
        frames.emplace_back(
            FrameName(pose, column),
            Json{
                {"frame", RectJson(place.corner + kPadding, size)},
                {"rotated", false},
                {"trimmed", true},
                {"spriteSourceSize", RectJson(cell_ / 2 + cutout.offset, size)},
                {"sourceSize", SizeJson(cell_)},
                {"pivot", centre},
                {"anchor", centre}});
      }
    }
    return frames;
  }

  // PixiJS looks an animation's frames up in its own page alone.
  Json Animations(int page) const {
    Json animations = Json::object();
    for (const Animation& animation : spec_.animations) {
      for (size_t column = 0; column < eye_.headings.size(); ++column) {
        Json names = Json::array();
        for (const size_t pose : animation.poses) {
          if (pose >= eye_.rows.size() || PlaceOf(pose, column).page != page) {
            break;
          }
          names.push_back(FrameName(pose, column));
        }
        if (names.size() < animation.poses.size()) continue;
        animations[fmt::format("{}/{}/{:02}", spec_.name, animation.name,
                               column)] = std::move(names);
      }
    }
    return animations;
  }

  Json Meta(int page) const {
    Json meta = {{"app", "eyebake"},
                 {"version", "1.0"},
                 {"image", ImageName(kColorLayer, page)},
                 {"format", "RGBA8888"},
                 {"size", SizeJson(packing_.pages[page])},
                 {"scale", "1"}};
    for (const std::string& layer : layers_) {
      meta["layer_images"][layer] = ImageName(layer, page);
    }
    for (int other = 1; page == 0 && other < pages(); ++other) {
      meta["related_multi_packs"].push_back(PageName(other));
    }
    return meta;
  }

  const UnitSpec& spec_;
  const FrameGrid& eye_;
  glm::ivec2 cell_;
  std::vector<std::string> layers_;
  Pictures pictures_;
  Packing packing_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> WriteAtlas(
    const UnitSpec& spec, const FrameGrid& eye,
    const std::function<absl::Status(OutputFile)>& emit) {
  Atlas atlas(spec, eye);
  RETURN_IF_ERROR(atlas.Pack());
  std::vector<std::string> paths;
  for (int page = 0; page < atlas.pages(); ++page) {
    RETURN_IF_ERROR(atlas.WritePage(page, emit));
    paths.push_back("atlas/" + PageName(page));
  }
  return paths;
}

}  // namespace eyebake
