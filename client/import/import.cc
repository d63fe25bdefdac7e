#include "client/import/import.h"

#include <algorithm>

#include "client/import/art/background.h"
#include "client/import/art/pixels.h"
#include "client/import/art/shadow.h"
#include "client/import/pose_plan.h"
#include "client/import/sheets/sheet_art.h"
#include "client/import/sheets/sheet_tables.h"
#include "client/import/starcraft/starcraft_art.h"
#include "common/status.h"

namespace eyebake {
namespace {

// A form that art comes in.
struct Importer {
  bool (*takes)(const RosterUnit& unit);
  // Finds every frame without decoding any. The result refers to `log`.
  std::optional<Art> (*open)(ImportLog& log);
};

// The first that takes a unit reads it.
constexpr Importer kImporters[] = {
    {[](const RosterUnit& unit) { return !unit.sheet_tables.empty(); },
     OpenSheetTables},
    {[](const RosterUnit& unit) { return unit.starcraft.used(); },
     OpenStarCraftArt},
    {[](const RosterUnit& unit) { return !unit.sheets.atlas.empty(); },
     OpenAtlasArt},
    {[](const RosterUnit&) { return true; }, OpenGridArt}};

// The art, with what the roster says in place of what its files say.
std::optional<Art> OpenArt(ImportLog& log) {
  const RosterUnit& unit = log.unit();
  if (unit.unreadable) return std::nullopt;
  UseCorrectionFiles(log);
  std::filesystem::path offsets;
  if (!unit.turret_offsets.empty()) {
    offsets = log.Use(unit.Find(unit.turret_offsets));
  }
  const auto takes = [&](const Importer& importer) {
    return importer.takes(unit);
  };
  std::optional<Art> art = std::ranges::find_if(kImporters, takes)->open(log);
  if (!art) return std::nullopt;
  const RosterUnit& main = art->main_sheet ? *art->main_sheet : unit;
  art->mirror =
      main.directions.mirror.value_or(art->mirror) && art->directions > 1;
  art->kind = unit.kind.value_or(art->kind);
  art->scale = unit.art_scale.value_or(art->scale);
  if (!offsets.empty()) art->turret_offsets = offsets;
  return art;
}

// A cell of the wrong size cuts through the unit, which goes on past a long
// part of its edge. Art that was cropped closely only touches that edge.
bool IsCutThrough(const Cell& cell) {
  constexpr int kShareOfSide = 5;
  const Image<Rgba>& image = cell.frame.color;
  const std::optional<Rgba> key =
      cell.background.opaque ? cell.background.sheet_corners : std::nullopt;
  const auto is_cut = [&](const Image<Rgba>& past, const Rect& edge) {
    const Image<Rgba> last = image.Crop(edge);
    if (last.pixels().size() != past.pixels().size()) return false;
    int crossing = 0;
    for (size_t i = 0; i < past.pixels().size(); ++i) {
      const Rgba next = past.pixels()[i];
      crossing += std::min(last.pixels()[i].a, next.a) > 127 && next != key;
    }
    return crossing * kShareOfSide > std::ssize(past.pixels());
  };
  const int width = image.width();
  const int height = image.height();
  return is_cut(cell.right, {width - 1, 0, 1, height}) ||
         is_cut(cell.below, {0, height - 1, width, 1});
}

class PoseReader {
 public:
  PoseReader(const Art& art, ImportLog& log) : art_(art), log_(log) {}

  std::optional<PoseArt> Read(const PosePlan& plan) {
    PoseArt pose;
    for (int direction = 0; direction < std::ssize(plan.headings);
         ++direction) {
      if (!plan.headings[direction]) continue;
      std::optional<Cell> cell = art_.read(plan.pose, direction);
      if (!cell) return std::nullopt;
      Frame& frame = cell->frame;
      frame.heading = *plan.headings[direction];
      frame.source_frame = art_.poses[plan.pose].source_frame + direction;
      if (plan.pivot) frame.pivot = *plan.pivot - cell->origin;
      if (!source_pivot_) source_pivot_ = frame.pivot + cell->origin;
      TakeOffBackground(*cell);
      ApplyPixelKeys(log_.unit().pixels, frame);
      cut_frames_ += IsCutThrough(*cell);
      Frame trimmed = Trimmed(frame);
      drawn_frames_ += !trimmed.color.empty();
      pose.frames.push_back(plan.flip ? Mirrored(std::move(trimmed))
                                      : std::move(trimmed));
    }
    RemoveShadow(pose);
    return pose;
  }

  glm::vec2 source_pivot() const {
    return source_pivot_.value_or(glm::vec2(0));
  }

  void WarnOfMisfits() const {
    if (drawn_frames_ == 0) {
      log_.Warn("every frame is empty; check the art's transparency");
    } else if (art_.cut_by_frame_key && 3 * cut_frames_ > drawn_frames_) {
      log_.Warn(fmt::format(
          "the cell's edge cuts through {} of {} frames, so `frame` is "
          "probably wrong; `eyebake check --picture` shows them",
          cut_frames_, drawn_frames_));
    }
  }

 private:
  void TakeOffBackground(Cell& cell) {
    const PixelKeys& keys = log_.unit().pixels;
    const ClearedBackground cleared =
        ClearBackground(keys, cell.background, cell.frame.color);
    if (cell.background.opaque && keys.color_keys.empty()) {
      log_.Warn(fmt::format(
          "the art has no transparency, so {}; `color_key` names the "
          "background",
          cleared.keyed ? "the colour around each frame is cleared"
                        : "each whole frame is taken as solid"));
    }
    if (cleared.kept_enclosed) {
      log_.Note(
          "the background's colour is kept as paint where the unit encloses "
          "it; `key_from_edges = false` clears it there too");
    }
  }

  void RemoveShadow(PoseArt& pose) {
    const RosterUnit& unit = log_.unit();
    if (art_.shadows_apart || unit.pixels.keep_baked_shadow ||
        unit.pixels.alpha_cut || !shadows_.Remove(pose.frames)) {
      return;
    }
    for (Frame& frame : pose.frames) frame = Trimmed(frame);
    log_.Note(
        "a shadow is drawn into the art, and was removed; `keep_baked_shadow` "
        "or `alpha_cut` overrules that");
  }

  const Art& art_;
  ImportLog& log_;
  ShadowRemover shadows_;
  std::optional<glm::vec2> source_pivot_;
  int drawn_frames_ = 0;
  int cut_frames_ = 0;
};

std::optional<UnitSpec> Import(const std::function<void(PoseArt)>& on_pose,
                               const CorrectionSink& on_corrections,
                               ImportLog& log) {
  const std::optional<Art> art = OpenArt(log);
  if (!art) return std::nullopt;
  std::optional<UnitPlan> plan = PlanUnit(*art, log);
  if (!plan) return std::nullopt;
  const RosterUnit& unit = log.unit();
  if (!unit.directions.headings.empty())
    log.WarnIfGiven({"first", "turn"}, "`headings` lists them all");
  if (unit.turret.empty() && !unit.turret_offsets.empty())
    log.WarnIfGiven({"turret_offsets"}, "no `turret` is named");
  PoseReader reader(*art, log);
  for (const PosePlan& pose_plan : plan->poses) {
    std::optional<PoseArt> pose = reader.Read(pose_plan);
    if (!pose) return std::nullopt;
    on_pose(*std::move(pose));
  }
  reader.WarnOfMisfits();
  ReadCorrections(plan->spec, plan->models, on_corrections, log);
  if (!log.ok()) return std::nullopt;
  plan->spec.source_pivot = reader.source_pivot();
  plan->spec.warnings = log.warnings();
  plan->spec.notes = log.notes();
  return std::move(plan->spec);
}

}  // namespace

std::vector<std::filesystem::path> ArtFiles(const RosterUnit& unit) {
  ImportLog log(unit);
  OpenArt(log);
  return {log.files().begin(), log.files().end()};
}

TiltClue TiltClueOf(const RosterUnit& unit) {
  ImportLog log(unit);
  const std::optional<Art> art = OpenArt(log);
  if (unit.tilt || (art && art->directions > 1)) return TiltClue::kFirm;
  return art && (art->may_have_normals || art->kind == UnitKind::kBuilding)
             ? TiltClue::kOneView
             : TiltClue::kNone;
}

std::optional<UnitSpec> ImportUnit(const RosterUnit& unit,
                                   const std::function<void(PoseArt)>& on_pose,
                                   Problems& problems,
                                   const CorrectionSink& on_corrections) {
  ImportLog log(unit);
  std::optional<UnitSpec> spec = Import(on_pose, on_corrections, log);
  problems.insert(problems.end(), log.problems().begin(), log.problems().end());
  return spec;
}

}  // namespace eyebake
