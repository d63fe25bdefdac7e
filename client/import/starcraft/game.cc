#include "client/import/starcraft/game.h"

#include <algorithm>

#include "client/import/art/image_file.h"
#include "client/roster/paths.h"
#include "client/text/text.h"
#include "common/files.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;
using enum ArtVariant;

template <typename Item>
absl::StatusOr<Item> LookUp(const std::vector<Item>& table, int id,
                            std::string_view file) {
  if (id < std::ssize(table)) return table[id];
  if (table.empty()) {
    return NotFound(
        "arr/{} is missing from the game's folder; extract all of arr/", file);
  }
  return InvalidArgument("{} ends at id {}, and has no {}", file,
                         table.size() - 1, id);
}

// It ends up below the output folder, and comes from a mod's table.
bool StaysInTree(std::string_view path) {
  return path.find("..") == std::string_view::npos &&
         path.find("//") == std::string_view::npos &&
         std::ranges::all_of(
             path, [](char c) { return c >= ' ' && c <= '~' && c != ':'; });
}

}  // namespace

Game::Game(ImportLog& log) : log_(log), keys_(log.unit().starcraft) {
  for (const std::string& folder : {keys_.mod, keys_.folder}) {
    if (!folder.empty()) roots_.push_back(log.unit().Find(folder));
  }
}

template <typename Table>
absl::Status Game::LoadTable(const fs::path& path,
                             absl::StatusOr<Table> (*parse)(std::string_view),
                             Table& table) {
  if (path.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string_view bytes, Read(path));
  ASSIGN_OR_RETURN(table, InFile(parse(bytes), path.native()));
  return absl::OkStatus();
}

// A skin need not have every image, so a slip in its name would go unseen.
absl::Status Game::CheckSkin() const {
  if (keys_.skin.empty()) return absl::OkStatus();
  for (const fs::path& root : roots_) {
    for (const int scale : {4, 2}) {
      const fs::path skins = FindPath(root, AnimFolder(scale));
      if (IsFolder(FindPath(skins, keys_.skin))) return absl::OkStatus();
    }
  }
  return NotFound("the `skin` {} is no folder below anim/ or HD2/anim/",
                  Quoted(keys_.skin));
}

absl::Status Game::LoadTables() {
  for (const fs::path& root : roots_) {
    if (IsFolder(root)) continue;
    return NotFound("{}: no such folder of extracted game files",
                    root.native());
  }
  RETURN_IF_ERROR(CheckSkin());
  fs::path relations = Find("images.rel");
  if (relations.empty()) relations = Find("arr/images.rel");
  RETURN_IF_ERROR(LoadTable(relations, ParseImagesRel, relations_));
  RETURN_IF_ERROR(LoadTable(Find("arr/units.dat"), ParseUnitsDat, units_));
  RETURN_IF_ERROR(
      LoadTable(Find("arr/flingy.dat"), ParseFlingyDat, sprite_of_flingy_));
  RETURN_IF_ERROR(
      LoadTable(Find("arr/sprites.dat"), ParseSpritesDat, image_of_sprite_));
  RETURN_IF_ERROR(LoadTable(Find("arr/images.dat"), ParseImagesDat, images_));
  return LoadTable(Find("arr/images.tbl"), ParseTbl, names_);
}

absl::StatusOr<int> Game::ImageOfUnit(int unit_id) const {
  ASSIGN_OR_RETURN(const UnitRecord unit, LookUp(units_, unit_id, "units.dat"));
  ASSIGN_OR_RETURN(const int sprite,
                   LookUp(sprite_of_flingy_, unit.flingy, "flingy.dat"));
  ASSIGN_OR_RETURN(const int image,
                   LookUp(image_of_sprite_, sprite, "sprites.dat"));
  RETURN_IF_ERROR(LookUp(images_, image, "images.dat").status());
  return image;
}

const ImageRecord* Game::FindImage(int image_id) const {
  return image_id < std::ssize(images_) ? &images_[image_id] : nullptr;
}

absl::StatusOr<ImageArt> Game::FindArt(int image_id,
                                       std::optional<ArtVariant> chosen) {
  for (const fs::path& root : roots_) {
    for (const ArtVariant variant : {kHd, kHd2, kSd, kGrp}) {
      if (chosen.value_or(variant) != variant) continue;
      absl::StatusOr<ImageArt> art = FindArtIn(root, image_id, variant);
      if (!absl::IsNotFound(art.status())) return art;
    }
  }
  const ArtVariant wanted = chosen.value_or(kHd);
  const std::vector<std::string> paths =
      ArtPaths(FileOwners(image_id, wanted).front(), wanted);
  return NotFound("{} has no art for image {}: extract {}{}",
                  roots_.back().native(), image_id,
                  paths.empty() ? "arr/images.tbl and the GRP" : paths.back(),
                  chosen ? "" : ", or its HD2, SD or GRP file");
}

std::string Game::GrpPath(int image_id) const {
  const ImageRecord* image = FindImage(image_id);
  return image ? TablePath(image->grp_name) : "";
}

std::optional<glm::ivec2> Game::GrpCanvas(int image_id) {
  const fs::path path = Find(GrpPath(image_id));
  if (path.empty()) return std::nullopt;
  const absl::StatusOr<Grp> grp = ParseGrp(Read(path).value_or(""));
  if (!grp.ok()) return std::nullopt;
  return grp->canvas;
}

GameFile Game::TurretOffsets(int image_id) {
  const ImageRecord* image = FindImage(image_id);
  const std::string path = image ? TablePath(image->turret_offsets_name) : "";
  return {GameFile::Format::kTurretOffsets, path, Find(path), image_id};
}

absl::StatusOr<Script> Game::ScriptOf(int image_id) {
  const fs::path path = Find("scripts/iscript.bin");
  if (path.empty()) return NotFound("scripts/iscript.bin is missing");
  ASSIGN_OR_RETURN(const ImageRecord image,
                   LookUp(images_, image_id, "images.dat"));
  ASSIGN_OR_RETURN(const std::string_view bytes, Read(path));
  return InFile(ReadScript(bytes, image.script), path.native());
}

std::vector<int> Game::PartsOf(int image_id) {
  constexpr size_t kMaxParts = 16;
  const auto script_of = [&](int id) {
    return ScriptOf(id).value_or(Script{});
  };
  // A part may attach further ones.
  std::vector<int> images = {image_id};
  for (size_t i = 0; i < images.size(); ++i) {
    for (const int part : script_of(images[i]).attached_images) {
      const ImageRecord* image = FindImage(part);
      const bool is_effect =
          part < std::ssize(relations_) && relations_[part].is_shadow_or_glow;
      if (image && image->DrawsPlainly() && !is_effect &&
          images.size() <= kMaxParts && std::ranges::count(images, part) == 0 &&
          !script_of(part).is_transient) {
        images.push_back(part);
      }
    }
  }
  return {images.begin() + 1, images.end()};
}

std::vector<int> Game::ImagesInFileOf(int owner) const {
  std::vector<int> images = {owner};
  for (int id = 0; id < std::ssize(relations_); ++id) {
    if (id != owner && relations_[id].file_of == owner) images.push_back(id);
  }
  return images;
}

absl::StatusOr<Palette> Game::LoadPalette() {
  fs::path path;
  if (!keys_.palette.empty()) {
    path = log_.unit().Find(keys_.palette);
    if (!IsFile(log_.Use(path)) && !Find(keys_.palette).empty()) {
      path = Find(keys_.palette);
    }
  }
  for (const std::string_view usual :
       {"units.pal", "palette/units.pal", "palettes/units.pal",
        "tileset/badlands.wpe", "palette/badlands.wpe"}) {
    if (path.empty()) path = Find(usual);
  }
  if (path.empty()) {
    return NotFound(
        "a GRP has no colours of its own; name a `palette`, such as "
        "the game's tileset/badlands.wpe");
  }
  ASSIGN_OR_RETURN(const std::string_view bytes, Read(path));
  return InFile(ParsePalette(bytes), path.native());
}

absl::StatusOr<std::string_view> Game::Read(const fs::path& path) {
  if (!files_.contains(path)) {
    if (!IsFile(log_.Use(path))) return NoSuchFile(path);
    ASSIGN_OR_RETURN(files_[path], ReadFile(path));
  }
  return files_[path];
}

absl::StatusOr<const AnimFile*> Game::ReadAnim(const fs::path& path) {
  if (!anims_.contains(path)) {
    ASSIGN_OR_RETURN(const std::string_view bytes, Read(path));
    ASSIGN_OR_RETURN(anims_[path], InFile(ParseAnim(bytes), path.native()));
  }
  return &anims_[path];
}

fs::path Game::Find(std::string_view path) {
  for (const fs::path& root : roots_) {
    fs::path found = FindPath(root, path);
    if (!path.empty() && IsFile(log_.Use(found))) return found;
  }
  return {};
}

// In lower case, so that units which share a file name it alike.
std::string Game::TablePath(int name_index) const {
  if (name_index < 1 || name_index > std::ssize(names_)) return "";
  std::string path = "unit/" + Lowercase(names_[name_index - 1]);
  std::ranges::replace(path, '\\', '/');
  return StaysInTree(path) ? path : "";
}

// The images whose file may hold this one's frames, the likeliest first.
std::vector<int> Game::FileOwners(int image_id, ArtVariant variant) const {
  if (variant == kGrp) return {image_id};
  std::vector<int> owners;
  if (variant != kSd && image_id < std::ssize(relations_) &&
      relations_[image_id].file_of) {
    owners.push_back(*relations_[image_id].file_of);
  }
  owners.push_back(image_id);
  const std::string grp = GrpPath(image_id);
  for (int other = 0; other < std::ssize(images_) && !grp.empty(); ++other) {
    if (other != image_id && GrpPath(other) == grp) owners.push_back(other);
  }
  return owners;
}

std::vector<std::string> Game::ArtPaths(int owner, ArtVariant variant) const {
  if (variant == kSd) return {"SD/mainSD.anim"};
  if (variant == kGrp) {
    if (GrpPath(owner).empty()) return {};
    return {GrpPath(owner)};
  }
  const std::string_view folder = AnimFolder(variant == kHd ? 4 : 2);
  std::vector<std::string> paths = {
      fmt::format("{}main_{:03}.anim", folder, owner)};
  const std::string skinned =
      fmt::format("{}{}/main_{:03}.anim", folder, keys_.skin, owner);
  if (StaysInTree(skinned)) paths.insert(paths.begin(), skinned);
  return paths;
}

absl::StatusOr<ImageArt> Game::FindArtIn(const fs::path& root, int image_id,
                                         ArtVariant variant) {
  for (const int owner : FileOwners(image_id, variant)) {
    for (const std::string& path : ArtPaths(owner, variant)) {
      const fs::path source = FindPath(root, path);
      if (!IsFile(log_.Use(source))) continue;
      std::optional<int> entry = owner;
      if (variant == kSd) {
        ASSIGN_OR_RETURN(const AnimFile* file, ReadAnim(source));
        entry = file->EntryOf(owner);
      }
      if (!entry) continue;
      return ImageArt{variant, {GameFile::Format::kAnim, path, source, *entry}};
    }
  }
  return NotFound("not in this folder");
}

std::string_view AnimFolder(int scale) {
  if (scale == 1) return "SD/";
  return scale == 2 ? "HD2/anim/" : "anim/";
}

}  // namespace eyebake
