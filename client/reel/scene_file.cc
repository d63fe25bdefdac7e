#include "client/reel/scene_file.h"

#include "client/director/space.h"
#include "client/import/art/image_file.h"
#include "client/reel/toml_fields.h"
#include "client/roster/paths.h"
#include "common/film/shrink.h"
#include "common/png.h"

namespace eyebake {
namespace {

constexpr int64_t kMaxSceneFileBytes = 4 << 20;
constexpr size_t kMaxScenery = 10'000;
// In art pixels, as for a log.
constexpr double kMaxLength = 1e7;

absl::StatusOr<std::string> ReadColors(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(path));
  ASSIGN_OR_RETURN(Image<Rgba> colors, file.Colors());
  for (Rgba& pixel : colors.pixels()) pixel.a = 255;
  return EncodePng(ShrunkToFit(std::move(colors), kMaxMapSide));
}

absl::StatusOr<std::string> ReadLevels(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const ImageFile file, ImageFile::Open(path));
  ASSIGN_OR_RETURN(std::vector<Bitmap> frames, file.Frames(Samples::kLevels));
  return EncodePng(ShrunkToFit(std::move(frames[0].levels), kMaxHeightsSide));
}

class SceneParser {
 public:
  SceneParser(const std::filesystem::path& folder, const LogOptions& log)
      : folder_(folder), log_(log) {}

  absl::StatusOr<Scene> Parse(const TomlValue& file) && {
    TomlFields fields(file);
    const TomlValue& ground = fields.Table("ground");
    const TomlValue& sky = fields.Table("sky");
    const TomlValue& sun = fields.Table("sun");
    const TomlValue& haze = fields.Table("haze");
    const TomlValue& music = fields.Table("music");
    const std::span<const TomlValue> scenery = fields.Tables("scenery");
    RETURN_IF_ERROR(fields.Finish({}));
    RETURN_IF_ERROR(ReadSun(sun));
    RETURN_IF_ERROR(ReadHaze(haze));
    RETURN_IF_ERROR(ReadMusic(music));
    for (const TomlValue& table : scenery) RETURN_IF_ERROR(ReadScenery(table));
    RETURN_IF_ERROR(ReadSky(sky));
    RETURN_IF_ERROR(ReadGround(ground));
    return std::move(scene_);
  }

 private:
  // So many lengths of the log's, as art pixels.
  absl::StatusOr<std::vector<float>> AsLengths(const TomlValue& value,
                                               size_t count,
                                               std::string_view form) const {
    if (value.type != TomlValue::Type::kList || value.items.size() != count) {
      return InvalidArgument("must be {}", form);
    }
    const double most = kMaxLength / log_.scale;
    std::vector<float> lengths;
    for (const TomlValue& item : value.items) {
      ASSIGN_OR_RETURN(const double length, AsNumber(item, -most, most));
      lengths.push_back(static_cast<float>(length * log_.scale));
    }
    return lengths;
  }

  // A length that is at least one art pixel.
  absl::StatusOr<double> AsDistance(const TomlValue& value) const {
    ASSIGN_OR_RETURN(const double length,
                     AsNumber(value, 1 / log_.scale, kMaxLength / log_.scale));
    return std::max(length * log_.scale, 1.0);
  }

  glm::vec2 Place(float x, float y) const { return {x, log_.y_down ? -y : y}; }

  absl::StatusOr<Area> AsArea(const TomlValue& value) const {
    ASSIGN_OR_RETURN(
        const std::vector<float> sides,
        AsLengths(value, 4, "[least x, least y, greatest x, greatest y]"));
    if (sides[2] - sides[0] < 1 || sides[3] - sides[1] < 1) {
      return InvalidArgument(
          "must have the least x and y first, and then the greatest, an art "
          "pixel or more apart");
    }
    const glm::vec2 one = Place(sides[0], sides[1]);
    const glm::vec2 other = Place(sides[2], sides[3]);
    return Area{glm::min(one, other), glm::max(one, other)};
  }

  absl::StatusOr<std::vector<glm::vec2>> AsPlaces(
      const TomlValue& value) const {
    const bool many =
        !value.items.empty() && value.items[0].type == TomlValue::Type::kList;
    std::vector<glm::vec2> places;
    for (const TomlValue& item :
         many ? std::span(value.items) : std::span(&value, 1)) {
      ASSIGN_OR_RETURN(const std::vector<float> place,
                       AsLengths(item, 2, "[x, y], or a list of those"));
      places.push_back(Place(place[0], place[1]));
    }
    return places;
  }

  absl::StatusOr<std::filesystem::path> AsFile(const TomlValue& value) {
    ASSIGN_OR_RETURN(const std::string path, AsText(value));
    if (path.empty()) return InvalidArgument("must name a file");
    return scene_.files.emplace_back(FindPath(folder_, path));
  }

  // Leaves `png` empty if there is no such key.
  absl::Status ReadPicture(const TomlValue* value, auto read,
                           std::string& png) {
    if (value == nullptr) return absl::OkStatus();
    const absl::StatusOr<std::filesystem::path> path = AsFile(*value);
    absl::StatusOr<std::string> result =
        path.ok() ? read(*path) : path.status();
    RETURN_IF_ERROR(
        Annotate(result.status(),
                 fmt::format("line {}: {}", value->begin.line, value->key)));
    png = *std::move(result);
    return absl::OkStatus();
  }

  absl::Status ReadGround(const TomlValue& table) {
    FilmGround& ground = scene_.film.ground;
    TomlFields fields(table);
    const TomlValue* color = fields.Find("color");
    const TomlValue* heights = fields.Find("heights");
    std::vector<float> range;
    fields.Take("height_range", range, [&](const TomlValue& value) {
      return AsLengths(value, 2, "[low, high]");
    });
    fields.Take("area", ground.area,
                [&](const TomlValue& value) { return AsArea(value); });
    fields.TakeNumber("detail", ground.detail, 0, 1);
    fields.Take("z_from", scene_.z_from, [](const TomlValue& value) {
      return AsChoice<ZOrigin>(value, {"ground", "zero"});
    });
    RETURN_IF_ERROR(fields.Finish({}));
    const int line = table.begin.line;
    if ((color != nullptr || heights != nullptr) &&
        fields.Find("area") == nullptr) {
      return InvalidArgument(
          "line {}: the ground's pictures need `area = [least x, least y, "
          "greatest x, greatest y]`, in the log's coordinates",
          line);
    }
    if ((heights == nullptr) != range.empty()) {
      return InvalidArgument(
          "line {}: `heights` and `height_range = [low, high]` need each "
          "other; "
          "give both, or neither",
          line);
    }
    RETURN_IF_ERROR(ReadPicture(color, ReadColors, ground.color_png));
    RETURN_IF_ERROR(ReadPicture(heights, ReadLevels, ground.heights_png));
    if (heights == nullptr) return absl::OkStatus();
    ground.low = range[0];
    ground.high = range[1];
    ASSIGN_OR_RETURN(HeightField field, HeightsOf(ground));
    scene_.ground = std::make_shared<HeightField>(std::move(field));
    return absl::OkStatus();
  }

  absl::Status ReadSky(const TomlValue& table) {
    FilmSky& sky = scene_.film.sky;
    TomlFields fields(table);
    fields.Take("zenith", sky.zenith, AsColor);
    fields.Take("horizon", sky.horizon, AsColor);
    fields.TakeNumber("clouds", sky.clouds, 0, 1);
    fields.Take("hills", sky.hills, AsBool);
    const TomlValue* picture = fields.Find("picture");
    RETURN_IF_ERROR(fields.Finish({}));
    return ReadPicture(picture, ReadColors, sky.png);
  }

  absl::Status ReadSun(const TomlValue& table) {
    FilmSun& sun = scene_.film.sun;
    TomlFields fields(table);
    fields.Take("heading", sun.heading, AsHeading);
    fields.Take("elevation", sun.elevation, [](const TomlValue& value) {
      return AsNumber(value, kLowestSun.value(), 90);
    });
    fields.Take("color", sun.color, AsColor);
    sun.heading = Wrapped(sun.heading);
    return fields.Finish({});
  }

  absl::Status ReadHaze(const TomlValue& table) {
    FilmHaze& haze = scene_.film.haze;
    TomlFields fields(table);
    fields.Take("color", haze.color, AsColor);
    fields.Take("distance", haze.distance,
                [&](const TomlValue& value) { return AsDistance(value); });
    return fields.Finish({});
  }

  absl::Status ReadMusic(const TomlValue& table) {
    TomlFields fields(table);
    fields.Take("file", scene_.music,
                [&](const TomlValue& value) { return AsFile(value); });
    fields.TakeNumber("volume", scene_.music_volume, 0, 1);
    return fields.Finish({});
  }

  absl::Status ReadScenery(const TomlValue& table) {
    Scenery& item = scene_.scenery.emplace_back();
    TomlFields fields(table);
    Degrees heading;
    fields.Take("unit", item.unit, AsLabel);
    fields.Take("at", item.places,
                [&](const TomlValue& value) { return AsPlaces(value); });
    fields.Take("heading", heading, AsHeading);
    fields.TakeNumber("scale", item.scale, 0.01, 100);
    fields.Take("size", item.size,
                [&](const TomlValue& value) { return AsDistance(value); });
    fields.Take("color", item.color, AsColor);
    RETURN_IF_ERROR(fields.Finish({"unit", "at"}));
    item.heading = static_cast<float>(Wrapped(heading).value());
    if ((places_ += item.places.size()) <= kMaxScenery) return absl::OkStatus();
    return InvalidArgument(
        "line {}: a scene may have scenery in {} places at most",
        table.begin.line, kMaxScenery);
  }

  const std::filesystem::path& folder_;
  LogOptions log_;
  Scene scene_;
  size_t places_ = 0;
};

// Whether most of the log's rows are at the ground's height, where that is not
// 0.
bool FollowsGround(const Battle& battle, const HeightField& ground) {
  int64_t votes = 0;
  int64_t rows = 0;
  for (const Track& track : battle.tracks) {
    for (const Sample& sample : track.samples) {
      const glm::vec3 place = ToGlm(sample.unit.position);
      const float height = ground.At(place);
      const float near = BallOf(sample.unit).radius / 2;
      if (std::abs(height) < 2 * near) continue;
      ++rows;
      votes += std::abs(place.z - height) < near;
    }
  }
  return 2 * votes > rows;
}

}  // namespace

absl::StatusOr<Scene> ParseScene(std::string text,
                                 const std::filesystem::path& folder,
                                 const LogOptions& log) {
  ASSIGN_OR_RETURN(const TomlValue file, ParseToml(std::move(text)));
  if (file.items.empty()) {
    return InvalidArgument(
        "line 1: the scene is empty; begin it with [ground]");
  }
  return SceneParser(folder, log).Parse(file);
}

absl::StatusOr<Scene> ReadScene(const std::filesystem::path& path,
                                const LogOptions& log) {
  ASSIGN_OR_RETURN(std::string text, ReadText(path, kMaxSceneFileBytes));
  absl::StatusOr<Scene> scene =
      ParseScene(std::move(text), path.parent_path(), log);
  if (!scene.ok()) return Annotate(scene.status(), path.string());
  return scene;
}

void FitDetail(const Battle& battle, FilmGround& ground) {
  std::vector<float> radii;
  radii.reserve(battle.tracks.size());
  for (const Track& track : battle.tracks)
    radii.push_back(BallOf(track.samples[0].unit).radius);
  const auto median = radii.begin() + std::ssize(radii) / 2;
  std::ranges::nth_element(radii, median);
  // In whole octaves, so that new art for one unit seldom redraws the film.
  ground.detail_scale = std::exp2(std::clamp(
      std::round(std::log2(*median / FilmGround::kUsualRadius)), -2.0f, 2.0f));
}

std::vector<std::string> PlaceInScene(const Scene& scene, Battle& battle) {
  std::vector<std::string> warnings;
  const bool absolute = scene.z_from ? scene.z_from == ZOrigin::kZero
                                     : FollowsGround(battle, *scene.ground);
  if (absolute && !scene.z_from) {
    warnings.emplace_back(
        "the log's z follows the scene's ground, so it is taken to include the "
        "ground's height; say z_from = \"zero\" or \"ground\" under [ground]");
  }
  const FilmGround& ground = scene.film.ground;
  size_t outside = 0;
  for (Track& track : battle.tracks) {
    track.ground = scene.ground;
    for (Sample& sample : track.samples) {
      Vec3& place = sample.unit.position;
      if (absolute)
        place.z = std::max(place.z - scene.ground->At(ToGlm(place)), 0.0f);
    }
    const glm::vec2 start = ToGlm(track.samples[0].unit.position);
    outside += start != glm::clamp(start, ground.area.low, ground.area.high);
  }
  if (2 * outside > battle.tracks.size() &&
      !(ground.color_png.empty() && ground.heights_png.empty())) {
    warnings.push_back(fmt::format(
        "{} of {} units start outside the scene's `area`; give it in the log's "
        "own coordinates",
        outside, battle.tracks.size()));
  }
  return warnings;
}

}  // namespace eyebake
