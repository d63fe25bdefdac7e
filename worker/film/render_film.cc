// The ground's depth is drawn first, and then the models, into sparse samples.
// Each row of the picture is then made whole while it is in the cache: sky or
// ground, shadows, decals, models and particles.

#include "worker/film/render_film.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/film/rotation.h"
#include "common/png.h"
#include "common/status.h"
#include "worker/film/check_script.h"
#include "worker/film/decals.h"
#include "worker/film/landscape.h"
#include "worker/film/particles.h"
#include "worker/film/scenery.h"
#include "worker/film/shadows.h"
#include "worker/film/sky.h"
#include "worker/film/solids.h"
#include "worker/film/terrain.h"

namespace eyebake {
namespace {

// The eye is at least this high over the ground.
constexpr float kLowestEye = 0.01f;
// Hills are drawn out to this many times the haze's distance.
constexpr float kHillRange = 12;
// How much darker the middle of each edge is than the centre.
constexpr float kVignette = 0.12f;

// Makes each prop when it is first wanted.
class PropStore {
 public:
  explicit PropStore(std::span<const CastModels> cast) : cast_(cast) {}

  Placement Place(const FilmActor& actor, const Lens& lens,
                  const Landscape& landscape) {
    const CastPose* pose = FindPose(actor);
    const Prop& prop = pose == nullptr ? marker_ : PropOf(*pose);
    const glm::vec3 to_eye = lens.eye() - actor.position;
    const Degrees heading =
        prop.faces_camera ? Atan2(to_eye.x, to_eye.y) : Degrees(actor.heading);
    return {.prop = &prop,
            .position = actor.position,
            .rotation =
                Rotation(heading, Degrees(actor.pitch), Degrees(actor.roll)),
            .scale = pose == nullptr ? actor.size : actor.scale.value_or(1),
            .team = Unpack(actor.team),
            .glow = actor.glow,
            .floor = landscape.heights().At(actor.position),
            .sunlit = landscape.SunlitAt(actor.position)};
  }

 private:
  const CastPose* FindPose(const FilmActor& actor) const {
    if (actor.unit == FilmActor::kMarker) return nullptr;
    const std::vector<CastPose>& poses = cast_[actor.unit].poses;
    const auto sound = [](const CastPose& pose) {
      return !pose.mesh.indices.empty();
    };
    if (actor.pose < std::ssize(poses) && sound(poses[actor.pose])) {
      return &poses[actor.pose];
    }
    const auto other = std::ranges::find_if(poses, sound);
    return other == poses.end() ? nullptr : &*other;
  }

  const Prop& PropOf(const CastPose& pose) {
    const auto [entry, is_new] = props_.try_emplace(&pose);
    if (is_new) entry->second = MakeProp(pose.mesh, pose.relief);
    return entry->second;
  }

  std::span<const CastModels> cast_;
  Prop marker_ = MakeMarker();
  std::map<const CastPose*, Prop> props_;
};

float Falloff(int pixel, int size) {
  const float off =
      static_cast<float>(2 * pixel + 1 - size) / static_cast<float>(size);
  return 1 - kVignette * off * off;
}

// A scene, with its pictures decoded.
struct Set {
  const FilmSky& sky;
  Landscape landscape;
  std::optional<MipMap> panorama;
  std::vector<EffectPicture> sprites;
};

absl::StatusOr<Image<Rgba>> DecodeAny(const std::string& png) {
  if (png.empty()) return Image<Rgba>();
  return DecodePng(png);
}

absl::StatusOr<Set> DecodeScene(const FilmScene& scene) {
  RETURN_IF_ERROR(CheckScene(scene));
  ASSIGN_OR_RETURN(const Image<Rgba> map, DecodeAny(scene.ground.color_png));
  ASSIGN_OR_RETURN(HeightField heights, HeightsOf(scene.ground));
  Set set{scene.sky, Landscape(scene, map, std::move(heights))};
  ASSIGN_OR_RETURN(Image<Rgba> panorama, DecodeAny(scene.sky.png));
  if (!panorama.empty()) set.panorama.emplace(std::move(panorama));
  for (const FilmSprite& sprite : scene.sprites) {
    ASSIGN_OR_RETURN(Image<Rgba> picture, DecodePng(sprite.png));
    set.sprites.emplace_back(std::move(picture), sprite.glows);
  }
  return set;
}

class Renderer {
 public:
  Renderer(int width, int height, const Set& set,
           std::span<const CastModels> cast)
      : set_(set),
        landscape_(set.landscape),
        terrain_(landscape_.heights()),
        props_(cast),
        ground_(width, height),
        solids_(ground_, landscape_.air()),
        shadows_(ground_, landscape_),
        image_(width, height),
        row_(width),
        backdrop_(width),
        last_backdrop_(width),
        nearness_(width) {
    for (int x = 0; x < width; ++x) falloff_.push_back(Falloff(x, width));
  }

  const Image<Rgba>& Draw(const FilmPicture& picture) {
    const Lens lens(AboveGround(picture.camera), image_.width(),
                    image_.height());
    terrain_.Draw(lens, kHillRange * landscape_.air().half_lost, ground_);
    DrawProps(lens, picture.actors);

    const SkyLayer sky(lens, set_.sky, landscape_.air(),
                       set_.panorama ? &*set_.panorama : nullptr);
    const DecalLayer decals(lens, landscape_.heights(), picture.effects);
    const ParticleLayer particles(lens, landscape_, set_.sprites,
                                  picture.effects);
    bool has_crest = false;
    for (int y = 0; y < image_.height(); ++y) {
      PaintBackdrop(lens, sky, decals, y);
      const bool crest_follows =
          !landscape_.heights().level() && HasCrest(ground_, y + 1);
      if (crest_follows) backdrop_ = row_;
      if (std::exchange(has_crest, crest_follows))
        SmoothCrests(ground_, y, last_backdrop_, row_);
      backdrop_.swap(last_backdrop_);
      solids_.Resolve(y, row_, nearness_);
      particles.Apply(y, nearness_, row_);
      Develop(y, 1 - picture.fade);
    }
    return image_;
  }

 private:
  FilmCamera AboveGround(FilmCamera camera) const {
    const float lift = std::max(landscape_.heights().At(camera.position) +
                                    kLowestEye - camera.position.z,
                                0.0f);
    camera.position.z += lift;
    camera.target.z += lift;
    return camera;
  }

  void DrawProps(const Lens& lens, std::span<const FilmActor> actors) {
    std::vector<Placement> placements;
    placements.reserve(actors.size());
    for (const FilmActor& actor : actors) {
      placements.push_back(props_.Place(actor, lens, landscape_));
    }
    // What is hidden by something nearer is never shaded.
    std::ranges::stable_sort(placements, {}, [&](const Placement& placement) {
      return lens.Depth(placement.position);
    });
    ScatterStones(lens, landscape_, placements);
    shadows_.Draw(lens, placements);
    ScatterGrass(lens, landscape_, placements);
    solids_.Draw(lens, placements);
  }

  EYEBAKE_ALSO_AVX2 void PaintBackdrop(const Lens& lens, const SkyLayer& sky,
                                       const DecalLayer& decals, int y) {
    FindRuns(lens, ground_, y, runs_);
    int covered = 0;
    for (const GroundRun& run : runs_) covered += run.columns.size();
    if (covered < lens.width()) sky.Paint(y, row_);
    if (runs_.empty()) return;

    for (const GroundRun& run : runs_)
      landscape_.Paint(run.plane, run.Of(row_));
    shadows_.Apply(y, row_);
    decals.Apply(y, runs_, row_);
    const Color* haze = sky.haze().data();
    for (const auto& [columns, plane, last_depth] : runs_) {
      float fog = landscape_.air().Fog(plane.depth);
      const float step = (landscape_.air().Fog(last_depth) - fog) /
                         static_cast<float>(std::max(columns.size() - 1, 1));
      for (int x = columns.begin; x < columns.end; ++x, fog += step) {
        row_[x] = Mix(row_[x], haze[x], fog);
      }
    }
  }

  EYEBAKE_ALSO_AVX2 void Develop(int y, float exposure) {
    const float falloff = exposure * Falloff(y, image_.height());
    Rgba* pixels = image_.row(y).data();
    const Color* colors = row_.data();
    const float* falloffs = falloff_.data();
    for (int x = 0, width = image_.width(); x < width; ++x) {
      pixels[x] =
          std::bit_cast<Rgba>(Pack(colors[x] * (falloff * falloffs[x])));
    }
  }

  const Set& set_;
  const Landscape& landscape_;
  Terrain terrain_;
  PropStore props_;
  // Its nearness.
  Image<float> ground_;
  SolidLayer solids_;
  ShadowLayer shadows_;
  Image<Rgba> image_;
  std::vector<GroundRun> runs_;
  std::vector<Color> row_;
  // This row and the one before, without their models or smoothing.
  std::vector<Color> backdrop_;
  std::vector<Color> last_backdrop_;
  std::vector<float> nearness_;
  std::vector<float> falloff_;
};

}  // namespace

absl::Status RenderFilm(
    const FilmScript& script, const FilmScene& scene,
    std::span<const CastModels> cast,
    const std::function<absl::Status(const Image<Rgba>&)>& on_picture) {
  RETURN_IF_ERROR(CheckScript(script, cast, scene.sprites.size()));
  ASSIGN_OR_RETURN(const Set set, DecodeScene(scene));
  Renderer renderer(script.width, script.height, set, cast);
  for (const FilmPicture& picture : script.pictures) {
    RETURN_IF_ERROR(on_picture(renderer.Draw(picture)));
  }
  return absl::OkStatus();
}

}  // namespace eyebake
