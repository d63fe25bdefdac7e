// Models are drawn first, into sparse samples. Each row of the picture is then
// made whole while it is in the cache: sky or ground, shadows, decals, models
// and particles.

#include "worker/film/render_film.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/status.h"
#include "worker/film/decals.h"
#include "worker/film/landscape.h"
#include "worker/film/particles.h"
#include "worker/film/scenery.h"
#include "worker/film/shadows.h"
#include "worker/film/solids.h"

namespace eyebake {
namespace {

constexpr float kMaxLength = 1e9f;
constexpr float kMaxDegrees = 1e6f;

// NaN is within no range.
bool Within(float value, float low, float high) {
  return value >= low && value <= high;
}

bool Within(glm::vec3 v, float limit) {
  return Within(v.x, -limit, limit) && Within(v.y, -limit, limit) &&
         Within(v.z, -limit, limit);
}

bool IsSound(const FilmActor& actor, std::span<const CastModels> cast) {
  return actor.unit >= FilmActor::kMarker && actor.unit < std::ssize(cast) &&
         actor.pose >= 0 && Within(actor.position, kMaxLength) &&
         Within({actor.heading, actor.pitch, actor.roll}, kMaxDegrees) &&
         Within(actor.size, 0, kMaxLength) && Within(actor.glow, -1, 1);
}

bool IsSound(const FilmEffect& effect) {
  return effect.kind >= FilmEffect::Kind::kContactShadow &&
         effect.kind <= FilmEffect::Kind::kExplosion &&
         Within(effect.position, kMaxLength) &&
         Within(effect.end, kMaxLength) && Within(effect.size, 0, kMaxLength) &&
         Within(effect.age, 0, 1);
}

absl::Status CheckPicture(const FilmPicture& picture,
                          std::span<const CastModels> cast) {
  const FilmCamera& camera = picture.camera;
  if (!Within(camera.position, kMaxLength) ||
      !Within(camera.target, kMaxLength) || !Within(camera.fov, 1, 170)) {
    return InvalidArgument("the camera is out of range");
  }
  if (picture.actors.size() > kMaxPictureActors ||
      picture.effects.size() > kMaxPictureEffects) {
    return InvalidArgument("it has {} actors and {} effects, past {} and {}",
                           picture.actors.size(), picture.effects.size(),
                           kMaxPictureActors, kMaxPictureEffects);
  }
  for (size_t i = 0; i < picture.actors.size(); ++i) {
    if (!IsSound(picture.actors[i], cast)) {
      return InvalidArgument("actor {} is out of range", i);
    }
  }
  for (size_t i = 0; i < picture.effects.size(); ++i) {
    if (!IsSound(picture.effects[i])) {
      return InvalidArgument("effect {} is out of range", i);
    }
  }
  return absl::OkStatus();
}

// InvalidArgument unless every count and number is in range, and every index
// names something.
absl::Status CheckScript(const FilmScript& script,
                         std::span<const CastModels> cast) {
  if (std::min(script.width, script.height) < kMinFilmSide ||
      std::max(script.width, script.height) > kMaxFilmSide) {
    return InvalidArgument("the pictures are {}x{}; sides go from {} to {}",
                           script.width, script.height, kMinFilmSide,
                           kMaxFilmSide);
  }
  if (script.pictures.size() > kMaxScriptPictures) {
    return InvalidArgument("the script has {} pictures, past {}",
                           script.pictures.size(), kMaxScriptPictures);
  }
  if (script.cast.size() != cast.size()) {
    return InvalidArgument("the script names {} units, and {} were given",
                           script.cast.size(), cast.size());
  }
  for (size_t unit = 0; unit < cast.size(); ++unit) {
    for (size_t pose = 0; pose < cast[unit].poses.size(); ++pose) {
      if (IsSound(cast[unit].poses[pose].mesh)) continue;
      return InvalidArgument("{}: the mesh of pose {} is damaged",
                             script.cast[unit], pose);
    }
  }
  for (size_t i = 0; i < script.pictures.size(); ++i) {
    RETURN_IF_ERROR(Annotate(CheckPicture(script.pictures[i], cast),
                             fmt::format("picture {}", i)));
  }
  return absl::OkStatus();
}

// How much darker the middle of each edge is than the centre.
constexpr float kVignette = 0.12f;

// Makes each prop when it is first wanted.
class PropStore {
 public:
  explicit PropStore(std::span<const CastModels> cast) : cast_(cast) {}

  Placement Place(const FilmActor& actor, const Lens& lens) {
    const CastPose* pose = FindPose(actor);
    const Prop& prop = pose == nullptr ? marker_ : PropOf(*pose);
    const glm::vec3 to_eye = lens.eye() - actor.position;
    const Degrees heading =
        prop.faces_camera ? Atan2(to_eye.x, to_eye.y) : Degrees(actor.heading);
    return {.prop = &prop,
            .position = actor.position,
            .rotation =
                Rotation(heading, Degrees(actor.pitch), Degrees(actor.roll)),
            .scale = pose == nullptr ? actor.size : 1,
            .team = Unpack(actor.team),
            .glow = actor.glow};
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

class Renderer {
 public:
  Renderer(int width, int height, std::span<const CastModels> cast)
      : props_(cast),
        solids_(width, height),
        shadows_(width, height),
        image_(width, height),
        row_(width),
        nearness_(width) {
    for (int x = 0; x < width; ++x) falloff_.push_back(Falloff(x, width));
  }

  const Image<Rgba>& Draw(const FilmPicture& picture) {
    const Lens lens(picture.camera, image_.width(), image_.height());
    std::vector<Placement> placements;
    placements.reserve(picture.actors.size());
    for (const FilmActor& actor : picture.actors) {
      placements.push_back(props_.Place(actor, lens));
    }
    // What is hidden by something nearer is never shaded.
    std::ranges::stable_sort(placements, {}, [&](const Placement& placement) {
      return lens.Depth(placement.position);
    });
    ScatterStones(lens, placements);
    shadows_.Draw(lens, placements);
    ScatterGrass(lens, placements);
    solids_.Draw(lens, placements);

    const Skyline skyline(lens);
    const DecalLayer decals(lens, picture.effects);
    const ParticleLayer particles(lens, picture.effects);
    for (int y = 0; y < image_.height(); ++y) {
      PaintBackdrop(lens, skyline, decals, y);
      solids_.Resolve(y, row_, nearness_);
      particles.Apply(y, nearness_, row_);
      Develop(y);
    }
    return image_;
  }

 private:
  void PaintBackdrop(const Lens& lens, const Skyline& skyline,
                     const DecalLayer& decals, int y) {
    const std::optional<PlaneRow> ground = lens.Meet(y, -lens.eye().z);
    if (!ground) return PaintSky(lens, skyline, y, row_);
    PaintGround(*ground, row_);
    shadows_.Apply(y, row_);
    decals.Apply(*ground, row_);
    const float fog = Fog(ground->depth);
    for (size_t x = 0; x < row_.size(); ++x) {
      row_[x] = Mix(row_[x], skyline.haze[x], fog);
    }
  }

  void Develop(int y) {
    const float falloff = Falloff(y, image_.height());
    Rgba* pixels = image_.row(y).data();
    const Color* colors = row_.data();
    const float* falloffs = falloff_.data();
    for (int x = 0, width = image_.width(); x < width; ++x) {
      pixels[x] =
          std::bit_cast<Rgba>(Pack(colors[x] * (falloff * falloffs[x])));
    }
  }

  PropStore props_;
  SolidLayer solids_;
  ShadowLayer shadows_;
  Image<Rgba> image_;
  std::vector<Color> row_;
  std::vector<float> nearness_;
  std::vector<float> falloff_;
};

}  // namespace

absl::Status RenderFilm(
    const FilmScript& script, std::span<const CastModels> cast,
    const std::function<absl::Status(const Image<Rgba>&)>& on_picture) {
  RETURN_IF_ERROR(CheckScript(script, cast));
  Renderer renderer(script.width, script.height, cast);
  for (const FilmPicture& picture : script.pictures) {
    RETURN_IF_ERROR(on_picture(renderer.Draw(picture)));
  }
  return absl::OkStatus();
}

}  // namespace eyebake
