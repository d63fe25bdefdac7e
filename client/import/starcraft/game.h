// A folder of extracted StarCraft files, with a mod's folder laid over it.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_GAME_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_GAME_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/import/art/art.h"
#include "client/import/starcraft/grp.h"
#include "client/import/starcraft/iscript.h"
#include "client/import/starcraft/tables.h"
#include "formats/anim.h"

namespace eyebake {

// Where an image's frames are.
struct ImageArt {
  ArtVariant variant = ArtVariant::kHd;
  // `image_id` is that of the image that owns the file or entry.
  GameFile file;
};

// Reads each file once, when it is first needed, and tells the log. Paths match
// without regard to case or slash. Errors name the file.
class Game {
 public:
  // Takes the folders, the skin and the palette from the log's unit.
  explicit Game(ImportLog& log);

  // Fails unless the folders exist and the tables that are there are sound. A
  // table that is not there stays empty.
  absl::Status LoadTables();

  const std::vector<UnitRecord>& units() const { return units_; }
  absl::StatusOr<int> ImageOfUnit(int unit_id) const;
  // Null if images.dat is missing, or ends sooner.
  const ImageRecord* FindImage(int image_id) const;

  // In the `chosen` variant, or else the best that is there. NotFound if none
  // is.
  absl::StatusOr<ImageArt> FindArt(int image_id,
                                   std::optional<ArtVariant> chosen);
  // Its place in the game's tree, such as "unit/terran/marine.grp"; or empty.
  std::string GrpPath(int image_id) const;
  std::optional<glm::ivec2> GrpCanvas(int image_id);
  // `source` is empty if the file is not there, and `path` if there is none.
  GameFile TurretOffsets(int image_id);
  // NotFound without iscript.bin.
  absl::StatusOr<Script> ScriptOf(int image_id);
  // The images of the solid parts that its script attaches.
  std::vector<int> PartsOf(int image_id);
  // `owner`, and the images that use its HD and HD2 files.
  std::vector<int> ImagesInFileOf(int owner) const;
  absl::StatusOr<Palette> LoadPalette();

  // In the mod, or else the base game; empty if in neither.
  std::filesystem::path Find(std::string_view path);
  // Valid as long as this object.
  absl::StatusOr<std::string_view> Read(const std::filesystem::path& path);
  absl::StatusOr<const AnimFile*> ReadAnim(const std::filesystem::path& path);

 private:
  absl::Status CheckSkin() const;
  std::string TablePath(int name_index) const;
  std::vector<int> FileOwners(int image_id, ArtVariant variant) const;
  std::vector<std::string> ArtPaths(int owner, ArtVariant variant) const;
  absl::StatusOr<ImageArt> FindArtIn(const std::filesystem::path& root,
                                     int image_id, ArtVariant variant);
  template <typename Table>
  absl::Status LoadTable(const std::filesystem::path& path,
                         absl::StatusOr<Table> (*parse)(std::string_view),
                         Table& table);

  ImportLog& log_;
  const StarCraftKeys& keys_;
  // The mod's first.
  std::vector<std::filesystem::path> roots_;
  std::map<std::filesystem::path, std::string> files_;
  std::map<std::filesystem::path, AnimFile> anims_;
  std::vector<UnitRecord> units_;
  std::vector<int> sprite_of_flingy_;
  std::vector<int> image_of_sprite_;
  std::vector<ImageRecord> images_;
  std::vector<ImageRelation> relations_;
  std::vector<std::string> names_;
};

// "anim/", "HD2/anim/" or "SD/", by texels per classic pixel.
std::string_view AnimFolder(int scale);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_GAME_H_
