#include "tests/fuzz/parsers.h"

#include <algorithm>
#include <string>

#include "client/import/art/image_file.h"
#include "client/import/art/name_pattern.h"
#include "client/import/corrections/sculpt_file.h"
#include "client/import/import.h"
#include "client/import/sheets/atlas_formats.h"
#include "client/import/sheets/doom_names.h"
#include "client/import/starcraft/animosity.h"
#include "client/import/starcraft/grp.h"
#include "client/import/starcraft/iscript.h"
#include "client/import/starcraft/poses.h"
#include "client/import/starcraft/tables.h"
#include "client/import/turret_offsets.h"
#include "client/reel/log/battle_log.h"
#include "client/reel/scene_file.h"
#include "client/reel/shot_file.h"
#include "client/text/text.h"
#include "common/png.h"
#include "common/status.h"
#include "formats/anim.h"
#include "formats/anim_sprite.h"
#include "formats/dds.h"
#include "formats/lit.h"
#include "formats/lo.h"
#include "tests/support/scratch.h"

namespace eyebake {
namespace {

// More would only repeat the work of these.
constexpr int kFramesDecoded = 4;

template <auto kParse>
absl::Status Binary(std::string_view bytes) {
  return kParse(bytes).status();
}

template <auto kParse>
absl::Status Text(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(std::string(bytes)));
  return kParse(text).status();
}

absl::Status FirstOf(const Problems& problems) {
  return problems.empty() ? absl::OkStatus()
                          : InvalidArgument("{}", problems[0].ToString());
}

// Holds sheet.png, the one image that an input can lead to.
const ScratchFolder& ArtFolder() {
  static const ScratchFolder folder;
  static const std::filesystem::path sheet =
      folder.Write("sheet.png", EncodePng(Image<Rgba>(24, 16, {9, 9, 9, 99})));
  return folder;
}

void PointAtSheet(RosterUnit& unit, const std::string& atlas) {
  SheetKeys& keys = unit.sheets;
  keys.color = "sheet.png";
  for (std::string* layer :
       {&keys.depth, &keys.normal, &keys.team, &keys.shadow}) {
    if (!layer->empty()) *layer = keys.color;
  }
  keys.extras.clear();
  keys.atlas = atlas;
  unit.starcraft = {};
  unit.turret_offsets.clear();
  unit.roster_path = ArtFolder() / "roster.toml";
  for (RosterUnit& sheet : unit.sheet_tables) PointAtSheet(sheet, atlas);
}

void ImportFromSheet(RosterUnit unit, const std::string& atlas,
                     Problems& problems) {
  PointAtSheet(unit, atlas);
  ImportUnit(
      unit, [](const PoseArt&) {}, problems);
}

absl::Status RunRoster(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(std::string(bytes)));
  Problems problems;
  for (const RosterUnit& unit : ParseRoster(text, "roster", problems).units) {
    ImportFromSheet(unit, "", problems);
  }
  return FirstOf(problems);
}

absl::Status RunAtlasCsv(std::string_view bytes) {
  // It would be taken for a format that can name files.
  if (bytes.find_first_of("{<:") != bytes.npos)
    return InvalidArgument("not CSV");
  Problems problems;
  ImportFromSheet({}, ArtFolder().Write("atlas.csv", bytes), problems);
  return FirstOf(problems);
}

// `kEnding` tells the importer the format.
template <auto kParse, const char* kEnding>
absl::Status RunAtlas(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(std::string(bytes)));
  ASSIGN_OR_RETURN(const AtlasIndex atlas, kParse(text));
  if (!atlas.related.empty() ||
      std::ranges::any_of(atlas.frames, [](const AtlasFrame& frame) {
        return frame.image != "sheet.png";
      })) {
    return NotFound("another image");
  }
  const std::string path =
      ArtFolder().Write(std::string("atlas") + kEnding, bytes);
  Problems by_name;
  ImportFromSheet({.sheets = {.frame_names = "{animation}_{direction}/{pose}"}},
                  path, by_name);
  Problems by_order;
  ImportFromSheet({.directions = {.count = 2}}, path, by_order);
  return FirstOf(by_order);
}

absl::Status RunDoomName(std::string_view bytes) {
  return ParseDoomViews(bytes).empty() ? NotFound("no views")
                                       : absl::OkStatus();
}

// A pattern on the first line, and a name on the second.
absl::Status RunNamePattern(std::string_view bytes) {
  const size_t end = std::min(bytes.find('\n'), bytes.size());
  ASSIGN_OR_RETURN(const NamePattern pattern,
                   NamePattern::Parse(bytes.substr(0, end)));
  const std::optional<Labels> labels =
      pattern.Match(bytes.substr(std::min(end + 1, bytes.size())), {});
  if (!labels) return NotFound("no match");
  pattern.Fill(*labels);
  return absl::OkStatus();
}

absl::Status RunImage(std::string_view bytes) {
  // Larger ones are legal, and slow.
  constexpr int64_t kMaxPixels = 1 << 20;
  ASSIGN_OR_RETURN(const ImageFile file,
                   ImageFile::FromBytes(std::string(bytes), "image"));
  if (int64_t{file.size().x} * file.size().y > kMaxPixels) {
    return InvalidArgument("too large to try");
  }
  RETURN_IF_ERROR(file.Frames(Samples::kLevels).status());
  ASSIGN_OR_RETURN(const Image<Rgba> image, file.Colors());
  // Cells are cut by the size in the header.
  if (glm::ivec2(image.width(), image.height()) != file.size()) std::abort();
  return absl::OkStatus();
}

absl::Status RunAnim(std::string_view bytes) {
  ASSIGN_OR_RETURN(const AnimFile file, ParseAnim(bytes));
  const std::optional<int> entry = file.EntryOf(1);
  if (!entry) return NotFound("no entry");
  ASSIGN_OR_RETURN(AnimSprite sprite, AnimSprite::Open(file, *entry));
  std::map<int, Frame> frames;
  for (int i = 0; i < std::ssize(sprite.frames()) && i < kFramesDecoded; ++i) {
    Frame frame = sprite.ReadFrame(i, {0, 0});
    if (i % 2 == 0) frames[i] = std::move(frame);
  }
  RETURN_IF_ERROR(sprite.ReplaceFrames(frames, {0, 0}));
  return ParseAnim(sprite.WriteInto(file, *entry)).status();
}

absl::Status RunGrp(std::string_view bytes) {
  ASSIGN_OR_RETURN(const Grp grp, ParseGrp(bytes));
  for (int i = 0; i < std::ssize(grp.frames) && i < kFramesDecoded; ++i) {
    RETURN_IF_ERROR(DecodeGrpFrame(bytes, grp, i).status());
  }
  return absl::OkStatus();
}

absl::Status RunIscript(std::string_view bytes) {
  constexpr int kFrames = 60;
  ASSIGN_OR_RETURN(const Script script, ReadScript(bytes, 1));
  ScriptAnimations(script, CutIntoPoses(kFrames, kSetDirections, script),
                   kFrames);
  return absl::OkStatus();
}

absl::StatusOr<BattleLog> ParseLog(std::string_view text) {
  return ParseBattleLog(text);
}

// Its files are looked for in no folder, unless it names one.
absl::StatusOr<Scene> ParseSceneAlone(std::string text) {
  return ParseScene(std::move(text), "/nonexistent", {});
}

absl::StatusOr<Sculpt> ParseModel(std::string_view glb) {
  return ParseSculpt(glb, kGamePixelsPerMetre);
}

constexpr char kJson[] = ".json";
constexpr char kGdx[] = ".atlas";
constexpr char kXml[] = ".xml";

constexpr Parser kParsers[] = {
    {"roster", RunRoster},
    {"atlas_csv", RunAtlasCsv},
    {"atlas_json", RunAtlas<ParseAtlasJson, kJson>},
    {"atlas_gdx", RunAtlas<ParseAtlasGdx, kGdx>},
    {"atlas_xml", RunAtlas<ParseAtlasXml, kXml>, true},
    {"doom_name", RunDoomName},
    {"name_pattern", RunNamePattern},
    {"turret_offsets", Text<ParseOffsetCsv>},
    {"battle_log", Text<ParseLog>},
    {"scene_file", Text<ParseSceneAlone>},
    {"shot_file", Text<ParseShotFile>},
    {"image", RunImage, true},
    {"png", RunImage, true},
    {"gif", RunImage, true},
    {"glb", Binary<ParseModel>, true},
    {"dds", Binary<DecodeDds>, true},
    {"anim", RunAnim, true},
    {"animosity", Text<ParseAnimosityIndex>, true},
    {"grp", RunGrp},
    {"palette", Binary<ParsePalette>},
    {"lit", Binary<ParseLit>, true},
    {"lo", Binary<ParseLo>, true},
    {"iscript", RunIscript, true},
    {"units_dat", Binary<ParseUnitsDat>},
    {"flingy_dat", Binary<ParseFlingyDat>},
    {"sprites_dat", Binary<ParseSpritesDat>},
    {"images_dat", Binary<ParseImagesDat>, true},
    {"images_rel", Binary<ParseImagesRel>},
    {"images_tbl", Binary<ParseTbl>, true},
};

}  // namespace

std::span<const Parser> Parsers() { return kParsers; }

}  // namespace eyebake
