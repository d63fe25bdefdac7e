// Proposes roster entries for sprites that are named as Doom's are.

#include <algorithm>

#include "client/import/art/image_file.h"
#include "client/import/sheets/doom_names.h"
#include "client/inspect/guess/draft.h"
#include "client/text/text.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSpriteLetters = 4;

bool HasOrigin(const fs::path& path) {
  const absl::StatusOr<ImageFile> file = ImageFile::Open(path);
  return file.ok() && file->origin();
}

struct Sprite {
  // "ninja1" to "ninja8" are not the rotations of NINJ's frame A, unless more
  // speaks for it.
  bool IsDoom() const {
    return rotations.size() >= 5 &&
           (flips > 0 || frames.size() > 1 || HasOrigin(files[0]));
  }

  void Add(const fs::path& file, const std::vector<DoomView>& views) {
    files.push_back(file);
    flips += views.size() > 1;
    for (const DoomView& view : views) {
      frames.insert(view.frame);
      if (!view.sixteenths) continue;
      rotations.insert(*view.sixteenths);
      if (*view.sixteenths % 8 == 0) continue;
      is_symmetric &=
          views.size() == 2 && views[0].frame == views[1].frame &&
          views[0].sixteenths.value_or(0) + views[1].sixteenths.value_or(0) ==
              16;
    }
  }

  std::vector<fs::path> files;
  std::set<char> frames;
  std::set<int> rotations;
  int flips = 0;
  // Each frame's one side is its other, flipped.
  bool is_symmetric = true;
};

Draft DraftOf(const Sprite& sprite) {
  const fs::path& file = sprite.files[0];
  const std::string name = file.stem().native().substr(0, kSpriteLetters);
  const int circle = sprite.rotations.size() > 8 ? 16 : 8;
  Draft draft{.name = Lowercase(name)};
  draft.AddPath("color", file.parent_path() /
                             (name + "{sheet}" + file.extension().native()));
  draft.Add("layout", "\"doom\"");
  draft.Add("directions",
            std::to_string(sprite.is_symmetric ? circle / 2 + 1 : circle));
  if (sprite.is_symmetric)
    draft.Add("mirror", "true", "half a circle is stored");
  draft.Add("first", "\"S\"");
  return draft;
}

}  // namespace

std::vector<Draft> DraftDoomSprites(std::vector<fs::path>& images) {
  std::map<fs::path, Sprite> sprites;
  for (const fs::path& image : images) {
    const std::string stem = Lowercase(image.stem().native());
    if (stem.size() <= kSpriteLetters) continue;
    const std::vector<DoomView> views =
        ParseDoomViews(stem.substr(kSpriteLetters));
    if (!views.empty())
      sprites[image.parent_path() / stem.substr(0, kSpriteLetters)].Add(image,
                                                                        views);
  }
  std::vector<Draft> drafts;
  std::set<fs::path> taken;
  for (const auto& [name, sprite] : sprites) {
    if (!sprite.IsDoom()) continue;
    drafts.push_back(DraftOf(sprite));
    taken.insert(sprite.files.begin(), sprite.files.end());
  }
  std::erase_if(images,
                [&](const fs::path& image) { return taken.contains(image); });
  return drafts;
}

}  // namespace eyebake
