// Art as Doom's tools save it: a cropped file for each frame.

#include <algorithm>
#include <glm/common.hpp>

#include "absl/strings/ascii.h"
#include "client/import/sheets/doom_names.h"
#include "client/import/sheets/sheet_list.h"
#include "client/roster/paths.h"
#include "client/text/text.h"

namespace eyebake {
namespace {

constexpr int kTurn = 16;

// By sixteenths of a turn; see DoomView.
using Rotations = std::map<std::optional<int>, SheetCell>;

// By the frame's letter.
std::map<char, Rotations> FindFrames(SheetList& sheets, ImportLog& log) {
  const NamePattern& pattern = *sheets.color();
  const std::string path = pattern.Fill({});
  const std::string folder = path.substr(0, path.find_last_of("/\\") + 1);
  std::map<char, Rotations> frames;
  for (const std::string& name : NamesIn(log.unit().Find(folder))) {
    const std::optional<Labels> labels = pattern.Match(folder + name, {});
    if (!labels) continue;
    for (const DoomView& view : ParseDoomViews(labels->at(Blank::kSheet))) {
      const std::optional<int> sheet = sheets.Open(*labels);
      if (!sheet) continue;
      const glm::ivec2 size = sheets.sheets()[*sheet].size;
      const Rect whole{0, 0, size.x, size.y};
      const SheetCell cell{.sheet = sheet,
                           .rect = whole,
                           .canvas = whole,
                           .pivot = glm::vec2(size) / 2.0F,
                           .mirrored = view.mirrored};
      if (std::max(size.x, size.y) > kMaxFrameSide) {
        log.Refuse(
            "color",
            fmt::format("{} is {} x {}, and a frame's limit is {} a side",
                        Quoted(name), size.x, size.y, kMaxFrameSide));
      } else if (!frames[view.frame].emplace(view.sixteenths, cell).second) {
        log.Refuse(
            "color",
            fmt::format(
                "{} shows a rotation that another file shows too; remove one",
                Quoted(name)));
      }
    }
  }
  return frames;
}

// The sixteenths between one direction and the next.
int StepOf(const std::map<char, Rotations>& frames) {
  for (const auto& [letter, rotations] : frames) {
    for (const auto& [sixteenths, cell] : rotations) {
      if (sixteenths.value_or(0) % 2 == 1) return 1;
    }
  }
  return 2;
}

}  // namespace

std::optional<CellTable> ReadDoomFiles(SheetList& sheets, ImportLog& log) {
  const RosterUnit& unit = log.unit();
  if (sheets.color()->blanks() != std::set{Blank::kSheet}) {
    return log.Refuse("color",
                      "with layout = \"doom\", {sheet} stands for the frame "
                      "and rotation, as in \"troo{sheet}.png\"");
  }
  const std::map<char, Rotations> frames = FindFrames(sheets, log);
  if (frames.empty() && log.ok()) {
    log.Refuse(
        "color",
        fmt::format("no file is named like {}",
                    Quoted(sheets.color()->Fill({{Blank::kSheet, "a1"}}))));
  }
  const int step = StepOf(frames);
  const int last =
      unit.directions.mirror.value_or(false) ? kTurn / 2 : kTurn - 1;
  CellTable table;
  size_t directions = 1;
  for (const auto& [letter, rotations] : frames) {
    std::vector<SheetCell>& cells = table.poses.emplace_back();
    if (rotations.size() == 1 && rotations.contains(std::nullopt)) {
      cells.push_back(rotations.begin()->second);
      continue;
    }
    for (int at = 0; at <= last; at += step) {
      if (rotations.contains(at)) {
        cells.push_back(rotations.at(at));
        continue;
      }
      const std::string label{absl::ascii_toupper(letter), DoomRotation(at)};
      log.Refuse(
          "color",
          fmt::format("{}: no such file, and no other has {} in its name",
                      sheets.color()->Fill({{Blank::kSheet, label}}), label));
    }
    directions = cells.size();
  }
  if (log.ok() && unit.directions.count.value_or(directions) !=
                      static_cast<int>(directions)) {
    log.Refuse("directions", fmt::format("the files' names give {} directions, "
                                         "and not {}; leave `directions` out",
                                         directions, *unit.directions.count));
  }
  if (!log.ok()) return std::nullopt;
  return table;
}

void ApplyGrabOffsets(const SheetList& sheets, CellTable& table,
                      ImportLog& log) {
  constexpr int kFarthest = 2 * kMaxFrameSide;
  for (std::vector<SheetCell>& cells : table.poses) {
    for (SheetCell& cell : cells) {
      const Sheet& sheet = sheets.sheets()[*cell.sheet];
      if (!sheet.origin ||
          cell.rect != Rect{0, 0, sheet.size.x, sheet.size.y}) {
        continue;
      }
      if (glm::clamp(*sheet.origin, -kFarthest, kFarthest) != *sheet.origin) {
        log.Refuse("color",
                   fmt::format("{}: its grAb chunk has the offsets ({}, {}), "
                               "and the limit is {} px; set them again",
                               sheet.layers.at("color").native(),
                               sheet.origin->x, sheet.origin->y, kFarthest));
        continue;
      }
      cell.pivot = *sheet.origin;
      AddRoom(cell);
      table.pivot_stated = true;
    }
  }
}

}  // namespace eyebake
