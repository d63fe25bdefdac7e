#include "client/reel/storyboard.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "client/director/space.h"
#include "client/reel/stage/roles.h"
#include "common/film/shrink.h"
#include "common/png.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr int kMaxStillSide = 480;
// A map is this many of its own units from its centre to its top.
constexpr float kMapHalfHeight = 90;
constexpr float kMapHalfWidth = 160;

constexpr std::string_view kStyle =
#include "storyboard.css.inc"
    ;
constexpr std::string_view kPlayer =
#include "player.js.inc"
    ;

std::string Escaped(std::string_view text) {
  return absl::StrReplaceAll(std::string(text), {{"&", "&amp;"},
                                                 {"<", "&lt;"},
                                                 {">", "&gt;"},
                                                 {"\"", "&quot;"},
                                                 {"'", "&#39;"}});
}

// The units, the camera's path and its view, from above with north up.
std::string ShotMap(const Film& film, const Battle& battle, const Shot& shot) {
  const int frame =
      std::min(StillFrame(shot), static_cast<int>(film.frames.size()) - 1);
  const auto& [time, camera] = film.frames[frame];
  const Frustum view(camera, film.aspect);
  const glm::vec3 center = ToGlm(camera.target);
  const float reach = std::max(glm::distance(view.eye, center), 1e-3f);
  const float scale = 0.6f * kMapHalfHeight / reach;
  const auto place = [&](glm::vec3 point) {
    return glm::vec2(point - center) * glm::vec2(scale, -scale);
  };
  const auto vertex = [&](glm::vec3 point) {
    return fmt::format("{:.0f},{:.0f} ", place(point).x, place(point).y);
  };

  const glm::vec3 far = view.eye + 10 * reach * view.forward;
  const glm::vec3 side = 10 * reach * view.half.x * view.right;
  std::string path;
  for (int i = 0; i < shot.frame_count; i += shot.frame_count / 16 + 1) {
    path += vertex(ToGlm(film.frames[shot.first_frame + i].camera.position));
  }
  std::string map = fmt::format(
      R"(<svg viewBox="{} {} {} {}" role="img" aria-label="Map of the shot">)"
      R"(<polygon points="{}" fill="#fff2"/>)"
      R"(<polyline points="{}" fill="none" stroke="#f5a04a" stroke-width="2"/>)",
      -kMapHalfWidth, -kMapHalfHeight, 2 * kMapHalfWidth, 2 * kMapHalfHeight,
      vertex(view.eye) + vertex(far - side) + vertex(far + side), path);
  for (const Unit& unit : battle.At(time)) {
    const glm::vec2 at = place(ToGlm(unit.position));
    if (!OnStage(unit) || std::abs(at.x) > kMapHalfWidth ||
        std::abs(at.y) > kMapHalfHeight) {
      continue;
    }
    const Rgba color = TeamColor(battle.tracks[unit.id].SampleAt(time).player);
    map += fmt::format(
        R"(<circle cx="{:.0f}" cy="{:.0f}" r="{:.1f}" fill="#{:02x}{:02x}{:02x}"{}/>)",
        at.x, at.y, std::max(unit.size * scale, 1.0f), color.r, color.g,
        color.b,
        unit.id == shot.subject ? R"( stroke="#fff" stroke-width="2")" : "");
  }
  return map + "</svg>";
}

std::string Figure(const std::string& still, const std::string& map) {
  if (still.empty()) return map;
  return fmt::format(
      R"(<img alt="Still of the shot" src="data:image/png;base64,{}">{})",
      absl::Base64Escape(still), map);
}

}  // namespace

absl::StatusOr<std::string> MakeStill(std::string_view picture) {
  ASSIGN_OR_RETURN(Image<Rgba> full, DecodePng(picture));
  return EncodePng(ShrunkToFit(std::move(full), kMaxStillSide));
}

std::string StoryboardPage(std::string_view title, const Film& film,
                           const Battle& battle,
                           std::span<const std::string> stills,
                           std::string_view video) {
  std::map<std::string, size_t> kinds;
  std::string strip;
  std::string cards;
  for (size_t i = 0; i < film.shots.size(); ++i) {
    const Shot& shot = film.shots[i];
    // Steps of the golden angle keep any number of hues apart.
    const size_t kind = kinds.emplace(shot.kind, kinds.size()).first->second;
    const std::string tint =
        fmt::format("--kind:hsl({} 70% 65%)", (30 + 137 * kind) % 360);
    const double start = film.SecondsTo(shot.first_frame);
    const double end = film.SecondsTo(shot.first_frame + shot.frame_count);
    strip += fmt::format(
        R"(<a href="#shot{0}" title="{0}. {1}" style="{2};flex:{3:.2f}">{0}</a>)",
        i + 1, Escaped(shot.kind), tint, end - start);
    std::string reasons;
    for (const std::string& reason : shot.reasons) {
      reasons += "<li>" + Escaped(reason) + "</li>";
    }
    cards += fmt::format(
        R"(<article id="shot{0}" style="{1}" data-start="{8:.4f}">)"
        R"(<figure>{2}</figure><h2><a href="#shot{0}">{0}. <b>{3}</b> {4}</a></h2>)"
        "<small>{5:.1f} to {6:.1f} s{9}</small>"
        "<ul>{7}</ul></article>\n",
        i + 1, tint, Figure(stills[i], ShotMap(film, battle, shot)),
        Escaped(shot.kind),
        shot.subject == kNoUnit
            ? ""
            : Escaped(battle.Name(shot.subject, shot.start)),
        start, end, reasons,
        // Within the first frame, so that rounding never shows the one before.
        start + film.SecondsTo(1) / 4,
        std::abs(shot.start - start) + std::abs(shot.end - end) >
                3 * film.SecondsTo(1)
            ? fmt::format("; in the battle, {:.1f} to {:.1f} s", shot.start,
                          shot.end)
            : "");
  }
  return fmt::format(
      R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Storyboard of {0}</title>
<style>{1}</style>
<h1>Storyboard of {0}</h1>
<p>{2} shots in {3:.1f} s. On the maps north is up, the subject is ringed and
the camera's path is orange.</p>
<header>{6}<nav aria-label="Shots">{4}</nav></header>
<main>
{5}</main>
{7}</html>
)",
      Escaped(title), kStyle, film.shots.size(), film.seconds(), strip, cards,
      video.empty()
          ? ""
          : fmt::format(
                R"(<video src="{}" controls playsinline preload="metadata"></video>)",
                Escaped(video)),
      video.empty() ? "" : fmt::format("<script>{}</script>\n", kPlayer));
}

}  // namespace eyebake
