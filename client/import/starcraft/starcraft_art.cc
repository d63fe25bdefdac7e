#include "client/import/starcraft/starcraft_art.h"

#include <fmt/format.h>

#include <optional>
#include <vector>

#include "client/import/starcraft/game.h"
#include "client/import/starcraft/poses.h"
#include "client/import/starcraft/sprite_file.h"
#include "common/status.h"
#include "formats/anim.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr int kHdScale = 4;
constexpr int kHd2Scale = 2;

size_t CountFrames(const GameFile& file, Game& game) {
  const absl::StatusOr<const AnimFile*> anim = game.ReadAnim(file.source);
  if (!anim.ok()) return 0;
  const std::optional<int> entry = (*anim)->EntryOf(file.image_id);
  return entry ? (*anim)->entries[*entry].frames.size() : 0;
}

// The HD file of HD2 art, or the reverse. Where the game's own is missing or
// holds other frames, as under a mod, the art's file stands in for it.
GameFile Counterpart(const GameFile& art, Game& game, ImportLog& log) {
  GameFile other = art;
  other.scale = art.scale == kHdScale ? kHd2Scale : kHdScale;
  other.path.replace(0, AnimFolder(art.scale).size(), AnimFolder(other.scale));
  other.source = game.Find(other.path);
  if (other.source.empty() ||
      CountFrames(other, game) != CountFrames(art, game)) {
    other.source = art.source;
  }
  if (other.scale > art.scale) {
    log.Note(fmt::format(
        "the art is HD2, so `--outputs anim` enlarges it for {}; baking from "
        "that file is sharper",
        other.path));
  }
  return other;
}

std::optional<GameFile> SdFile(const GameFile& art, int image_id, Game& game) {
  absl::StatusOr<ImageArt> sd = game.FindArt(image_id, ArtVariant::kSd);
  if (!sd.ok() || CountFrames(sd->file, game) != CountFrames(art, game)) {
    return std::nullopt;
  }
  const std::optional<glm::ivec2> canvas = game.GrpCanvas(image_id);
  sd->file.art_scale = art.scale;
  sd->file.position = canvas ? *canvas / 2 : art.position / art.scale;
  return sd->file;
}

void AddLights(const GameFile& anim, Game& game, std::vector<GameFile>& files) {
  const std::string path = fs::path(anim.path).replace_filename("main.lit");
  const fs::path source = game.Find(path);
  if (source.empty()) return;
  for (const int image : game.ImagesInFileOf(anim.image_id)) {
    files.push_back({.format = GameFile::Format::kLights,
                     .path = path,
                     .source = source,
                     .image_id = image,
                     .anim = anim.path});
  }
}

// The game's files that must be written anew when one image is.
//
// `art` is the .anim that the image is baked from, and comes first. HD and HD2
// share their places and lights, so both are written, and from either of them
// SD too if it is there: all three go by one file of turret offsets.
// `position` is where the unit stands on the canvas of `art`, in its texels.
std::vector<GameFile> FilesToWrite(const GameFile& art, glm::ivec2 position,
                                   std::optional<int> image_id, Game& game,
                                   ImportLog& log) {
  GameFile own = art;
  own.art_scale = art.scale;
  own.position = position;
  if (own.scale < kHd2Scale) return {own};
  const GameFile other = Counterpart(own, game, log);
  std::vector<GameFile> files = {own, other};
  if (!image_id) return files;
  if (const auto sd = SdFile(own, *image_id, game)) files.push_back(*sd);
  AddLights(own, game, files);
  AddLights(other, game, files);
  return files;
}

void DropUnwantedLayers(const RosterUnit& unit, Frame& frame) {
  if (unit.DropsLayer("depth", unit.sheets.depth)) frame.depth = {};
  if (unit.DropsLayer("normal", unit.sheets.normal)) frame.normal = {};
  if (unit.DropsLayer("team", unit.sheets.team)) frame.team = {};
}

class StarCraftReader {
 public:
  explicit StarCraftReader(ImportLog& log)
      : log_(log), unit_(log.unit()), keys_(unit_.starcraft), game_(log) {}

  absl::StatusOr<Art> Open() {
    RETURN_IF_ERROR(game_.LoadTables());
    image_id_ = keys_.image_id;
    if (keys_.unit_id && !image_id_) {
      ASSIGN_OR_RETURN(image_id_, game_.ImageOfUnit(*keys_.unit_id));
    }
    GameFile file{.source = unit_.Find(keys_.sprite),
                  .image_id = image_id_.value_or(0)};
    if (keys_.sprite.empty()) {
      ASSIGN_OR_RETURN(const ImageArt found,
                       game_.FindArt(*image_id_, keys_.variant));
      file = found.file;
    }
    ASSIGN_OR_RETURN(SpriteFile sprite,
                     OpenSpriteFile(file, image_id_, game_, log_));
    if (file.path.empty()) {
      file.path = AnimFolder(sprite.scale);
      file.path += std::filesystem::path(file.source).filename();
    }
    art_.scale = static_cast<float>(sprite.scale);
    RETURN_IF_ERROR(CutFrames(sprite.frame_count));
    if (sprite.anim_position && KeepsGameDirections()) {
      file.scale = sprite.scale;
      art_.game_files =
          FilesToWrite(file, *sprite.anim_position, image_id_, game_, log_);
    }
    if (image_id_) DescribeUnit();
    art_.read = [read = std::move(sprite.read), poses = art_.poses,
                 key = SourceKey(),
                 &log = log_](int pose, int direction) -> std::optional<Cell> {
      absl::StatusOr<Cell> cell = read(poses[pose].source_frame + direction);
      if (!cell.ok()) return log.Refuse(key, cell.status());
      DropUnwantedLayers(log.unit(), cell->frame);
      return *std::move(cell);
    };
    return std::move(art_);
  }

  std::string_view SourceKey() const {
    if (!keys_.sprite.empty()) return "sprite";
    return keys_.image_id ? "image_id" : "unit_id";
  }

 private:
  absl::Status CutFrames(int frame_count) {
    const ImageRecord* image =
        image_id_ ? game_.FindImage(*image_id_) : nullptr;
    const bool turns =
        frame_count >= kSetDirections && (!image || image->turns);
    art_.directions =
        unit_.directions.count.value_or(turns ? kSetDirections : 1);
    if (art_.directions > frame_count) {
      return InvalidArgument(
          "the image has {} frames, too few for {} directions", frame_count,
          art_.directions);
    }
    if (!image && turns && !unit_.directions.count) {
      log_.Warn(
          "without arr/images.dat and an id, the image is taken to turn; "
          "give `directions = 17` or `directions = 1`");
    }
    if (image && !image->DrawsPlainly()) {
      log_.Warn(
          "the game draws this image as a shadow, a glow or another "
          "effect, which has no solid shape");
    }
    const absl::StatusOr<Script> found =
        image ? game_.ScriptOf(*image_id_) : Script{};
    if (!found.ok() && !absl::IsNotFound(found.status())) {
      log_.Warn(fmt::format("{}; the frames are cut into sets without it",
                            Message(found.status())));
    }
    const Script script = found.value_or(Script{});
    art_.mirror = art_.directions > 1;
    art_.poses = CutIntoPoses(frame_count, art_.directions, script);
    art_.animations = ScriptAnimations(script, art_.poses, frame_count);
    return absl::OkStatus();
  }

  // Only then do the baked frames have places in the game's file.
  bool KeepsGameDirections() const {
    const DirectionKeys& stated = unit_.directions;
    return art_.directions == 1 ||
           (art_.directions == kSetDirections && stated.mirror.value_or(true) &&
            stated.headings.empty() && stated.clockwise &&
            stated.first == Degrees(0));
  }

  // The stated unit, or else the first that shows the image.
  const UnitRecord* FindUnit() const {
    for (int id = 0; id < std::ssize(game_.units()); ++id) {
      if (keys_.unit_id ? id == keys_.unit_id
                        : game_.ImageOfUnit(id).value_or(-1) == image_id_) {
        return &game_.units()[id];
      }
    }
    return nullptr;
  }

  void DescribeUnit() {
    const UnitRecord* record = FindUnit();
    if (record) art_.kind = record->kind;
    // The game would draw a building aside if its pivot were moved.
    art_.pivot_stated = unit_.kind.value_or(art_.kind) == UnitKind::kBuilding;
    if (!unit_.turret.empty()) {
      FindTurretOffsets();
    } else if (record && record->turret && !keys_.image_id &&
               !unit_.key_lines.contains("turret")) {
      log_.Warn(
          fmt::format("its turret, unit {}, is left out, since its art is "
                      "not there in the same variant",
                      *record->turret));
    }
  }

  void FindTurretOffsets() {
    GameFile file = game_.TurretOffsets(*image_id_);
    if (!file.source.empty()) {
      art_.turret_offsets = file.source;
      if (!art_.game_files.empty()) art_.game_files.push_back(std::move(file));
    } else if (!file.path.empty() && unit_.turret_offsets.empty()) {
      log_.Warn(fmt::format("{} is missing, so the turret is put on the pivot",
                            file.path));
    }
  }

  ImportLog& log_;
  const RosterUnit& unit_;
  const StarCraftKeys& keys_;
  Game game_;
  std::optional<int> image_id_;
  Art art_;
};

}  // namespace

std::optional<Art> OpenStarCraftArt(ImportLog& log) {
  StarCraftReader reader(log);
  absl::StatusOr<Art> art = reader.Open();
  if (!art.ok()) return log.Refuse(reader.SourceKey(), art.status());
  art->shadows_apart = art->may_have_normals = true;
  constexpr std::string_view kOwnLayers =
      "StarCraft's files hold their own frames and layers";
  // An empty path drops a layer.
  const SheetKeys& sheets = log.unit().sheets;
  if (!sheets.depth.empty()) log.WarnIfGiven({"depth"}, kOwnLayers);
  if (!sheets.normal.empty()) log.WarnIfGiven({"normal"}, kOwnLayers);
  if (!sheets.team.empty()) log.WarnIfGiven({"team"}, kOwnLayers);
  log.WarnIfGiven({"extras", "team_indices", "frame", "layout", "margin",
                   "spacing", "pose_count"},
                  kOwnLayers);
  return *std::move(art);
}

}  // namespace eyebake
