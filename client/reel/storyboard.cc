#include "client/reel/storyboard.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/vec4.hpp>
#include <map>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "client/director/space.h"
#include "client/reel/roles.h"
#include "common/png.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr int kMaxStillSide = 480;
// A map is this many of its own units from its centre to its top.
constexpr float kMapHalfHeight = 90;
constexpr float kMapHalfWidth = 160;

constexpr std::string_view kStyle = R"(
:root { color-scheme: dark; }
body { margin: 0 auto; max-width: 1400px; padding: 24px; background: #0e1116;
  color: #e8eaee; font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 24px; }
h2 { margin: 12px 14px 0; font-size: 16px; }
p, small { color: #98a1b0; }
nav { display: flex; gap: 1px; height: 22px; margin: 16px 0 24px; }
nav a { background: var(--kind); border-radius: 2px; }
main { display: grid; gap: 16px;
  grid-template-columns: repeat(auto-fill, minmax(min(340px, 100%), 1fr)); }
article { background: #171b22; border-radius: 10px; overflow: hidden; }
article:target { outline: 2px solid var(--kind); }
figure { position: relative; margin: 0; }
img, svg { display: block; width: 100%; }
svg { background: #222731; }
img + svg { position: absolute; right: 6px; top: 6px; width: 26%;
  border-radius: 4px; opacity: .85; }
b { color: var(--kind); }
small { display: block; margin: 0 14px; }
ul { margin: 8px 14px 14px; padding-left: 18px; }
)";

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
  ASSIGN_OR_RETURN(const Image<Rgba> full, DecodePng(picture));
  const int factor =
      std::min({(std::max(full.width(), full.height()) - 1) / kMaxStillSide + 1,
                full.width(), full.height()});
  Image<Rgba> still(full.width() / factor, full.height() / factor);
  for (int y = 0; y < still.height(); ++y) {
    for (int x = 0; x < still.width(); ++x) {
      glm::ivec3 sum(0);
      for (int i = 0; i < factor * factor; ++i) {
        const Rgba p = full(x * factor + i % factor, y * factor + i / factor);
        sum += glm::ivec3(p.r, p.g, p.b);
      }
      const glm::vec<3, uint8_t> mean(sum / (factor * factor));
      still(x, y) = {mean.x, mean.y, mean.z, 255};
    }
  }
  return EncodePng(still);
}

std::string StoryboardPage(std::string_view title, const Film& film,
                           const Battle& battle,
                           std::span<const std::string> stills) {
  std::map<std::string, size_t> kinds;
  std::string strip;
  std::string cards;
  for (size_t i = 0; i < film.shots.size(); ++i) {
    const Shot& shot = film.shots[i];
    // Steps of the golden angle keep any number of hues apart.
    const size_t kind = kinds.emplace(shot.kind, kinds.size()).first->second;
    const std::string tint =
        fmt::format("--kind:hsl({} 70% 65%)", (30 + 137 * kind) % 360);
    const double seconds = shot.end - shot.start;
    strip += fmt::format(
        R"(<a href="#shot{0}" title="{0}. {1}" style="{2};flex:{3:.2f}"></a>)",
        i + 1, Escaped(shot.kind), tint, seconds);
    std::string reasons;
    for (const std::string& reason : shot.reasons) {
      reasons += "<li>" + Escaped(reason) + "</li>";
    }
    cards += fmt::format(
        R"(<article id="shot{0}" style="{1}"><figure>{2}</figure>)"
        "<h2>{0}. <b>{3}</b> {4}</h2><small>{5:.1f} to {6:.1f} s</small>"
        "<ul>{7}</ul></article>\n",
        i + 1, tint, Figure(stills[i], ShotMap(film, battle, shot)),
        Escaped(shot.kind),
        shot.subject == kNoUnit
            ? ""
            : Escaped(battle.Name(shot.subject, shot.start)),
        shot.start, shot.end, reasons);
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Storyboard of {0}</title>
<style>{1}</style>
<h1>Storyboard of {0}</h1>
<p>{2} shots in {3:.1f} s. On the maps north is up, the subject is ringed and
the camera's path is orange.</p>
<nav>{4}</nav>
<main>
{5}</main>
</html>
)",
                     Escaped(title), kStyle, film.shots.size(),
                     film.span.end - film.span.start, strip, cards);
}

}  // namespace eyebake
