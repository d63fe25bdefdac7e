#include "client/reel/reel.h"

#include <fcntl.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client/reel/camera_files.h"
#include "client/reel/rank.h"
#include "client/reel/scene_file.h"
#include "client/reel/shot_file.h"
#include "client/reel/soundtrack.h"
#include "client/reel/stage/effect_sprites.h"
#include "client/reel/stage/scripts.h"
#include "client/reel/storyboard.h"
#include "client/reel/video.h"
#include "client/text/text.h"
#include "common/names.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr char kCameraJson[] = "camera.json";
constexpr char kCameraGltf[] = "camera.gltf";
constexpr char kStoryboard[] = "storyboard.html";

constexpr double kMinFps = 1;
constexpr double kMaxFps = 240;
constexpr double kMaxFilmSeconds = 2 * 3600;
// Planning takes about 600 bytes for each second of each unit.
constexpr double kMaxUnitSeconds = 3e6;
// A long film goes to the farm in parts, so that its scripts fit in memory.
constexpr size_t kScriptsPerBatch = 256;

absl::StatusOr<glm::ivec2> ParseSize(const std::string& text) {
  const std::vector<std::string> sides = absl::StrSplit(
      absl::StrReplaceAll(text, {{"×", "x"}, {"X", "x"}, {"*", "x"}}), 'x');
  glm::ivec2 size(0);
  if (sides.size() == 2 && absl::SimpleAtoi(sides[0], &size.x) &&
      absl::SimpleAtoi(sides[1], &size.y) &&
      size == glm::clamp(size, kMinFilmSide, kMaxFilmSide)) {
    return size;
  }
  return InvalidArgument(
      "--size is {}; write it as 1280x720, with sides from {} to {}",
      Quoted(text), kMinFilmSide, kMaxFilmSide);
}

absl::StatusOr<FilmSpan> ChooseSpan(const ReelOptions& options,
                                    const Battle& battle) {
  const bool playable = options.fps >= kMinFps && options.fps <= kMaxFps;
  if (!playable) {
    return InvalidArgument("--fps is {}; give a rate from {} to {}",
                           options.fps, kMinFps, kMaxFps);
  }
  const FilmSpan span{
      std::max(options.from.value_or(battle.start), battle.start),
      std::min(options.to.value_or(battle.end), battle.end), options.fps};
  if (!(span.start < span.end) && (options.from || options.to)) {
    return InvalidArgument(
        "--from and --to leave nothing to film; the battle runs from {} to {} "
        "s",
        battle.start, battle.end);
  }
  double unit_seconds = 0;
  for (const Track& track : battle.tracks) {
    unit_seconds += std::max(std::min(track.until, span.end) -
                                 std::max(track.samples[0].time, span.start),
                             0.0);
  }
  if (span.end - span.start > kMaxFilmSeconds ||
      unit_seconds > kMaxUnitSeconds) {
    return InvalidArgument(
        "the film would last {:.0f} s, with {:.0f} s of units' lives, and the "
        "limits are {:.0f} and {:.0f}; film a part with --from and --to, or "
        "give --ticks-per-second if the log's time is not in seconds",
        span.end - span.start, unit_seconds, kMaxFilmSeconds, kMaxUnitSeconds);
  }
  return span;
}

// None if the whole span is to be filmed.
absl::StatusOr<std::optional<double>> ChooseLength(const ReelOptions& options,
                                                   const FilmSpan& span,
                                                   std::ostream& err) {
  if (!options.length) return std::nullopt;
  const double seconds = *options.length;
  const bool possible =
      seconds >= kShortestTrailerSeconds && seconds <= kMaxFilmSeconds;
  if (!possible) {
    return InvalidArgument("--length is {}; give from {} to {} seconds",
                           seconds, kShortestTrailerSeconds, kMaxFilmSeconds);
  }
  if (seconds < span.end - span.start) return seconds;
  err << fmt::format(
      "warning: --length is {} and the battle lasts {:.1f} s, so all of it is "
      "filmed\n",
      seconds, span.end - span.start);
  return std::nullopt;
}

// Places in tiles or metres would film as one heap of units.
void WarnOfCrowding(const Battle& battle, std::ostream& err) {
  constexpr size_t kLeastUnits = 4;
  constexpr float kLeastRadiiAcross = 4;
  if (battle.tracks.size() < kLeastUnits) return;
  glm::vec2 low(HUGE_VALF);
  glm::vec2 high(-HUGE_VALF);
  float radius = 0;
  for (const Track& track : battle.tracks) {
    radius +=
        track.samples[0].unit.size / static_cast<float>(battle.tracks.size());
    for (const Sample& sample : track.samples) {
      const glm::vec2 place(sample.unit.position.x, sample.unit.position.y);
      low = glm::min(low, place);
      high = glm::max(high, place);
    }
  }
  const float across = std::max(high.x - low.x, high.y - low.y);
  if (across >= kLeastRadiiAcross * radius) return;
  err << fmt::format(
      "warning: the battle is {:.3g} across and its units are {:.3g} wide; if "
      "its places are not in art pixels, give --scale\n",
      across, 2 * radius);
}

// A fault of the farm's must not pass for one of a file of ours.
absl::Status FromStudio(const absl::Status& status) {
  return status.ok() || ExitCodeFor(status) != ExitCode::kFarmUnavailable
             ? status
             : absl::UnavailableError(status.message());
}

// In art pixels, as the first unit's models have it.
float MetreOf(std::span<const CastMember> cast) {
  if (cast.empty()) return kGamePixelsPerMetre;
  return cast[0].spec.poses.at(0).settings.size.metre();
}

// One run of the command.
class Production {
 public:
  Production(const ReelOptions& options, Studio* studio, std::ostream& out,
             std::ostream& err)
      : options_(options), studio_(studio), out_(out), err_(err) {}

  absl::Status Run() {
    RETURN_IF_ERROR(Prepare());
    if (studio_ != nullptr) RETURN_IF_ERROR(Cast());
    WarnOfCrowding(log_.battle, err_);
    settings_.world = WorldOf(scene_.scenery, cast_, *scene_.ground);
    film_ = Direct();
    stills_.resize(film_.shots.size());
    const absl::Status filmed =
        studio_ != nullptr ? Render() : absl::OkStatus();
    // The storyboard is of use even if the film fails, but not beside another.
    if (!filmed.ok() && folder_->had_film()) return filmed;
    if (!filmed.ok()) folder_->DropVideo();
    RETURN_IF_ERROR(
        folder_->Write(kCameraJson, CameraJson(film_, log_.battle)));
    RETURN_IF_ERROR(
        folder_->Write(kCameraGltf, CameraGltf(film_, MetreOf(cast_))));
    const bool has_film = studio_ != nullptr && filmed.ok();
    RETURN_IF_ERROR(folder_->Write(
        kStoryboard,
        StoryboardPage(options_.battle.filename().string(), film_, log_.battle,
                       stills_, has_film && as_mp4() ? kVideoFile : "")));
    RETURN_IF_ERROR(folder_->Commit());
    Announce(kCameraJson);
    Announce(kCameraGltf);
    if (has_film) Announce(as_mp4() ? kVideoFile : kFramesFolder);
    if (has_film && !as_mp4() && !options_.silent) Announce(kSoundFile);
    Announce(kStoryboard);
    return filmed;
  }

 private:
  absl::Status Prepare() {
    ASSIGN_OR_RETURN(size_, ParseSize(options_.size));
    settings_.aspect =
        static_cast<float>(size_.x) / static_cast<float>(size_.y);
    settings_.seed = options_.seed;
    ASSIGN_OR_RETURN(settings_.weights, ParseWeights(options_.weights));
    if (!options_.shots.empty()) {
      ASSIGN_OR_RETURN(settings_.shots, ReadShotFile(options_.shots));
    }
    ASSIGN_OR_RETURN(log_, ReadBattleLog(options_.battle, options_.log));
    PrintWarnings(log_.warnings, err_);
    ASSIGN_OR_RETURN(span_, ChooseSpan(options_, log_.battle));
    ASSIGN_OR_RETURN(length_, ChooseLength(options_, span_, err_));
    if (!options_.scene.empty()) {
      ASSIGN_OR_RETURN(scene_, ReadScene(options_.scene, options_.log));
      PrintWarnings(PlaceInScene(scene_, log_.battle), err_);
    }
    if (studio_ != nullptr) {
      LookForFfmpeg();
      RETURN_IF_ERROR(LoadMusic());
    }
    return OpenFolder();
  }

  Film Direct() const {
    if (length_) {
      return DirectTrailer(log_.battle, span_, *length_, options_.director,
                           settings_);
    }
    return options_.director == DirectorKind::kPlanned
               ? DirectPlanned(log_.battle, span_, settings_)
               : DirectClassic(log_.battle, span_, settings_);
  }

  int frames() const {
    return length_ ? TrailerFrames(*length_, span_.fps) : span_.frames();
  }

  bool as_mp4() const { return ffmpeg_ && !options_.frames; }

  void LookForFfmpeg() {
    const absl::StatusOr<std::filesystem::path> found = FindFfmpeg();
    if (found.ok()) {
      ffmpeg_ = *found;
    } else if (!options_.frames) {
      err_ << "warning: " << found.status().message()
           << ", so the film is written as PNG frames\n";
    }
  }

  absl::Status LoadMusic() {
    const std::filesystem::path& file =
        options_.music.empty() ? scene_.music : options_.music;
    if (file.empty() || options_.silent) return absl::OkStatus();
    if (!ffmpeg_) {
      return InvalidArgument(
          "{}: music needs ffmpeg; install it, or give --silent",
          file.string());
    }
    return soundtrack_.LoadMusic(*ffmpeg_, file, scene_.music_volume,
                                 frames() / span_.fps);
  }

  absl::Status LoadSounds() {
    if (options_.silent) return absl::OkStatus();
    if (ffmpeg_) return soundtrack_.LoadSounds(*ffmpeg_, cast_);
    if (std::ranges::any_of(cast_, [](const CastMember& member) {
          return !member.film.sounds.Files().empty();
        })) {
      err_ << "warning: the roster's sounds need ffmpeg, so eyebake's own are "
              "used\n";
    }
    return absl::OkStatus();
  }

  absl::Status OpenFolder() {
    OutOptions out{options_.out,
                   options_.force,
                   {PathKey(options_.battle), PathKey(options_.shots),
                    PathKey(options_.scene), PathKey(options_.music)}};
    for (const auto& input : scene_.files) out.inputs.insert(PathKey(input));
    for (const auto& input : options_.other_inputs)
      out.inputs.insert(PathKey(input));
    std::vector<std::string> files = {kCameraJson, kCameraGltf, kStoryboard};
    if (as_mp4()) {
      files.emplace_back(kVideoFile);
    } else if (studio_ != nullptr) {
      if (!options_.silent) files.emplace_back(kSoundFile);
      for (int frame = 0; frame < frames(); ++frame)
        files.push_back(FrameFile(frame));
    }
    ASSIGN_OR_RETURN(FilmFolder folder,
                     FilmFolder::Open(std::move(out), files));
    folder_.emplace(std::move(folder));
    return absl::OkStatus();
  }

  absl::Status Cast() {
    std::vector<std::string> types = log_.battle.types;
    for (const Scenery& item : scene_.scenery) {
      if (std::ranges::count(types, item.unit) == 0) types.push_back(item.unit);
    }
    absl::StatusOr<std::vector<CastMember>> cast = studio_->Cast(types);
    RETURN_IF_ERROR(FromStudio(cast.status()));
    cast_ = *std::move(cast);
    for (const std::string& type : types) {
      if (RoleOf(type, cast_).hull != FilmActor::kMarker) continue;
      err_ << "warning: the roster has no unit " << Quoted(type)
           << ", so it is drawn as a marker\n";
    }
    FitToCast(cast_, log_);
    FitDetail(log_.battle, scene_.film.ground);
    RETURN_IF_ERROR(LoadEffectSprites(cast_, scene_.film));
    return LoadSounds();
  }

  // Gives the open file, which is not valid if the film is silent.
  absl::StatusOr<UniqueFd> WriteSound(const Stage& stage) {
    if (options_.silent) return UniqueFd();
    ASSIGN_OR_RETURN(
        UniqueFd file,
        as_mp4() ? NewScratchFile()
                 : OpenFile(folder_->Draft(kSoundFile), O_WRONLY | O_CREAT));
    RETURN_IF_ERROR(soundtrack_.Write(
        stage, film_,
        [&](std::string_view bytes) { return WriteAll(file.get(), bytes); }));
    return file;
  }

  absl::Status Render() {
    err_ << fmt::format("filming {}, {}\n", Counted(film_.shots.size(), "shot"),
                        Counted(film_.frames.size(), "picture"));
    const Stage stage(log_.battle, span_, cast_, *scene_.ground,
                      scene_.scenery);
    ASSIGN_OR_RETURN(const UniqueFd sound, WriteSound(stage));
    std::optional<Mp4Writer> video;
    if (as_mp4()) {
      ASSIGN_OR_RETURN(video,
                       Mp4Writer::Start(*ffmpeg_, span_.fps, sound, *folder_));
    }
    int frame = 0;
    absl::Status written;
    const Studio::PictureSink sink = [&](std::string_view png) {
      written.Update(KeepStill(frame, png));
      written.Update(video ? video->Add(png)
                           : folder_->Write(FrameFile(frame), png));
      ++frame;
      return written;
    };
    std::vector<FilmScript> batch;
    for (const Shot& shot : film_.shots) {
      std::ranges::move(
          WriteScripts(stage, film_, shot, {size_, !options_.no_rings}),
          std::back_inserter(batch));
      if (batch.size() >= kScriptsPerBatch || &shot == &film_.shots.back()) {
        const absl::Status rendered = studio_->Render(scene_.film, batch, sink);
        RETURN_IF_ERROR(written);
        RETURN_IF_ERROR(FromStudio(rendered));
        batch.clear();
      }
    }
    if (frame != frames()) {
      return Aborted("the farm drew {} of {} pictures", frame, frames());
    }
    return video ? video->Finish() : absl::OkStatus();
  }

  absl::Status KeepStill(int frame, std::string_view png) {
    const auto shot = std::ranges::find(film_.shots, frame, StillFrame);
    if (shot == film_.shots.end()) return absl::OkStatus();
    ASSIGN_OR_RETURN(stills_[shot - film_.shots.begin()], MakeStill(png));
    return absl::OkStatus();
  }

  void Announce(const char* file) {
    out_ << Printable((options_.out / file).native()) << '\n';
  }

  const ReelOptions& options_;
  Studio* studio_;
  std::ostream& out_;
  std::ostream& err_;

  glm::ivec2 size_{0};
  DirectorSettings settings_;
  BattleLog log_;
  Scene scene_;
  Soundtrack soundtrack_;
  FilmSpan span_;
  // Of a trailer.
  std::optional<double> length_;
  std::optional<std::filesystem::path> ffmpeg_;
  std::optional<FilmFolder> folder_;
  std::vector<CastMember> cast_;
  Film film_;
  std::vector<std::string> stills_;
};

}  // namespace

ExitCode RunReel(const ReelOptions& options, Studio* studio, std::ostream& out,
                 std::ostream& err) {
  return Conclude(Production(options, studio, out, err).Run(), err);
}

}  // namespace eyebake
