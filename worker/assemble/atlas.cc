#include "worker/assemble/atlas.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <string_view>

#include "common/json/json.h"
#include "common/packing.h"
#include "common/status.h"

namespace eyebake {
namespace {

// Around each picture, so that filtering never reaches the next.
constexpr int kPadding = 1;

// A blank frame keeps its name, and shows one clear pixel.
glm::ivec2 SpriteSize(const Cutout& cutout) {
  return glm::max(cutout.size(), 1);
}

// Equal frames share a picture.
struct Pictures {
  explicit Pictures(const FrameGrid& eye) {
    std::map<size_t, size_t> by_hash;
    for (size_t pose = 0; pose < eye.rows.size(); ++pose) {
      of_frame.emplace_back();
      for (const Cutout& cutout : eye.rows[pose]) {
        const auto [entry, is_new] =
            by_hash.try_emplace(cutout.hash, distinct.size());
        if (is_new) distinct.push_back({pose, &cutout});
        of_frame.back().push_back(entry->second);
      }
    }
  }

  std::vector<PlacedCutout> distinct;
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
      : spec_(spec), eye_(eye), pictures_(eye) {}

  absl::Status Pack() {
    std::vector<glm::ivec2> sizes;
    for (const auto& [pose, cutout, corner] : pictures_.distinct) {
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

  absl::Status WritePage(int page, JobIo& io) const {
    std::vector<PlacedCutout> placed;
    for (size_t i = 0; i < pictures_.distinct.size(); ++i) {
      if (packing_.places[i].page != page) continue;
      placed.push_back(pictures_.distinct[i]);
      placed.back().corner = packing_.places[i].corner + kPadding;
    }
    for (const std::string& layer : eye_.layers) {
      RETURN_IF_ERROR(io.Stream("atlas/" + ImageName(layer, page),
                                /*published=*/true, [&](const ByteSink& sink) {
                                  return WriteLayer(
                                      eye_, layer, packing_.pages[page], 1,
                                      [&](int) { return placed; }, sink);
                                }));
    }
    const Json index = {{"frames", Frames(page)},
                        {"animations", Animations(page)},
                        {"meta", Meta(page)}};
    return io.Publish("atlas/" + PageName(page), JsonText(index, 1) + "\n");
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
            Json{{"frame", RectJson(place.corner + kPadding, size)},
                 {"rotated", false},
                 {"trimmed", true},
                 {"spriteSourceSize",
                  RectJson(eye_.cell / 2 + cutout.offset, size)},
                 {"sourceSize", SizeJson(eye_.cell)},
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
    for (const std::string& layer : eye_.layers) {
      meta["layer_images"][layer] = ImageName(layer, page);
    }
    for (int other = 1; page == 0 && other < pages(); ++other) {
      meta["related_multi_packs"].push_back(PageName(other));
    }
    return meta;
  }

  const UnitSpec& spec_;
  const FrameGrid& eye_;
  Pictures pictures_;
  Packing packing_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> WriteAtlas(const UnitSpec& spec,
                                                    const FrameGrid& eye,
                                                    JobIo& io) {
  Atlas atlas(spec, eye);
  RETURN_IF_ERROR(atlas.Pack());
  std::vector<std::string> paths;
  for (int page = 0; page < atlas.pages(); ++page) {
    RETURN_IF_ERROR(atlas.WritePage(page, io));
    paths.push_back("atlas/" + PageName(page));
  }
  return paths;
}

}  // namespace eyebake
