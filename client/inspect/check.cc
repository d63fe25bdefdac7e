#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "client/import/import.h"
#include "client/inspect/contact_sheet.h"
#include "client/inspect/inspect.h"
#include "client/text/text.h"
#include "common/files.h"
#include "common/json/animations.h"
#include "common/names.h"
#include "common/png.h"
#include "common/status.h"

namespace eyebake {
namespace {

struct UnitSummary {
  void Count(const PoseArt& pose) {
    if (pose.frames.size() > headings.size()) {
      headings.clear();
      for (const Frame& frame : pose.frames) {
        headings.push_back(frame.heading.value());
      }
    }
    for (const Frame& frame : pose.frames) {
      ++frames;
      empty_frames += frame.color.empty();
      if (!frame.color.empty()) layers.insert("color");
      if (std::ranges::any_of(frame.depth.pixels(), std::identity())) {
        layers.insert("depth");
      }
      if (!frame.normal.empty()) layers.insert("normal");
      if (!frame.team.empty()) layers.insert("team");
      if (!frame.shadow.empty()) layers.insert("shadow");
      for (const NamedLayer& extra : frame.extras) layers.insert(extra.name);
    }
  }

  size_t eye_directions() const {
    return spec.poses.front().settings.draw.eye_headings.size();
  }

  UnitSpec spec;
  // Of the pose that has the most.
  std::vector<double> headings;
  std::set<std::string> layers;
  int frames = 0;
  int empty_frames = 0;
};

std::string Describe(const UnitSummary& unit) {
  const UnitSpec& spec = unit.spec;
  std::vector<std::string> parts = {fmt::format(
      "{}, {} in {}{}, redrawn in {}", KindName(spec.camera.kind),
      Counted(spec.poses.size(), "pose"),
      Counted(unit.headings.size(), "direction"),
      spec.camera.mirror ? " (mirrored)" : "", unit.eye_directions())};
  if (!unit.layers.empty()) {
    parts.push_back(fmt::format("{}", fmt::join(unit.layers, ", ")));
  }
  if (spec.camera.tilt) {
    parts.push_back(fmt::format("tilt {}", spec.camera.tilt->value()));
  }
  if (!spec.turret.empty()) parts.push_back("carries " + spec.turret);
  if (!spec.animations.empty()) {
    parts.push_back(Counted(spec.animations.size(), "animation"));
  }
  if (unit.empty_frames > 0) {
    parts.push_back(Counted(unit.empty_frames, "empty frame"));
  }
  return fmt::format("{}: {}", spec.name, fmt::join(parts, "; "));
}

Json UnitJson(const UnitSummary& unit) {
  const UnitSpec& spec = unit.spec;
  return {{"name", spec.name},
          {"kind", KindName(spec.camera.kind)},
          {"poses", spec.poses.size()},
          {"frames", unit.frames},
          {"empty_frames", unit.empty_frames},
          {"directions", unit.headings.size()},
          {"mirror", spec.camera.mirror},
          {"headings", unit.headings},
          {"eye_directions", unit.eye_directions()},
          {"pivot", {spec.source_pivot.x, spec.source_pivot.y}},
          {"tilt", spec.camera.tilt ? Json(spec.camera.tilt->value()) : Json()},
          {"layers", unit.layers},
          {"turret", spec.turret.empty() ? Json() : Json(spec.turret)},
          {"animations", AnimationsJson(spec.animations)},
          {"warnings", spec.warnings},
          {"notes", spec.notes}};
}

// Writes the units' contact sheets to one file, or to a folder as they come.
class PictureWriter {
 public:
  explicit PictureWriter(std::filesystem::path path) : path_(std::move(path)) {}

  absl::Status Add(const std::string& name, const std::vector<PoseArt>& poses) {
    Image<Rgba> picture = DrawContactSheet(name, poses);
    if (Lowercase(path_.extension().native()) != ".png") {
      return WriteFile(path_ / (name + ".png"), EncodePng(picture));
    }
    height_ += picture.height();
    if (height_ <= kMaxImageSide) pictures_.push_back(std::move(picture));
    return absl::OkStatus();
  }

  absl::Status Finish() const {
    if (height_ > kMaxImageSide) {
      return InvalidArgument(
          "{}: the units do not fit one picture; name a folder, or use --only",
          path_.native());
    }
    if (pictures_.empty()) return absl::OkStatus();
    return WriteFile(path_, EncodePng(Stacked(pictures_)));
  }

 private:
  std::filesystem::path path_;
  std::vector<Image<Rgba>> pictures_;
  int64_t height_ = 0;
};

}  // namespace

ExitCode RunCheck(const CheckOptions& options) {
  Problems problems;
  const Roster roster = LoadRoster(options.roster, problems);
  const bool draws = !options.picture.empty();
  PictureWriter pictures(options.picture);
  absl::Status drawn;
  Json units = Json::array();
  for (const RosterUnit* unit : ChooseUnits(roster, options.only, problems)) {
    UnitSummary summary;
    std::vector<PoseArt> poses;
    const auto on_pose = [&](PoseArt pose) {
      summary.Count(pose);
      if (draws) poses.push_back(std::move(pose));
    };
    std::optional<UnitSpec> spec = ImportUnit(*unit, on_pose, problems);
    if (!spec || UnitNameFault(spec->name)) continue;
    summary.spec = *std::move(spec);
    if (!options.json) std::cout << Describe(summary) << std::endl;
    for (const std::string& warning : summary.spec.warnings) {
      std::cerr << "warning: " << unit->name << ": " << Printable(warning)
                << '\n';
    }
    for (const std::string& note : summary.spec.notes) {
      std::cerr << "note: " << unit->name << ": " << Printable(note) << '\n';
    }
    if (draws) drawn.Update(pictures.Add(unit->name, poses));
    units.push_back(UnitJson(summary));
  }
  drawn.Update(pictures.Finish());
  if (!drawn.ok()) problems.push_back({.message = Message(drawn)});
  SortProblems(problems);
  if (options.json) {
    Json faults = Json::array();
    for (const auto& [file, line, message, unit] : problems)
      faults.push_back({{"file", file}, {"line", line}, {"message", message}});
    std::cout << JsonText({{"ok", problems.empty()},
                           {"units", units},
                           {"problems", faults}})
              << '\n';
  }
  return ReportProblems(std::move(problems));
}

}  // namespace eyebake
