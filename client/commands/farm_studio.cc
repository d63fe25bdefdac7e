#include "client/commands/farm_studio.h"

#include <deque>
#include <map>

#include "client/commands/submission.h"
#include "client/farm/session.h"
#include "client/fetch/download.h"
#include "client/import/import.h"
#include "client/plan/planner.h"
#include "client/reel/studio.h"
#include "client/text/text.h"
#include "common/status.h"
#include "common/wire/jobs.h"
#include "common/wire/ports.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

// A film goes through the farm a reel at a time, so that the store never has to
// hold all its pictures.
constexpr size_t kScriptsPerReel = 64;

// A submitted batch of shots.
struct Reel {
  Plan plan;
  std::string batch;
  size_t pictures = 0;
};

class FarmStudio : public Studio {
 public:
  explicit FarmStudio(SubmitOptions options) : options_(std::move(options)) {}

  absl::StatusOr<std::vector<CastMember>> Cast(
      std::span<const std::string> types) override {
    RETURN_IF_ERROR(Pack(types));
    ASSIGN_OR_RETURN(const std::filesystem::path data, DataFolderOf(options_));
    ASSIGN_OR_RETURN(session_, Session::ConnectOrStart(options_.farm, data));
    const Plan plan = PlanFigures(roster_);
    ASSIGN_OR_RETURN(const std::string batch, Submit(plan));

    std::vector<CastMember> cast;
    ASSIGN_OR_RETURN(
        const v1::Batch ended,
        session_->Collect(batch, &plan, [&](const Manifest& files) {
          return FetchFigures(files, cast);
        }));
    // A failed pose has a stand-in. A unit with none to stand in is an error.
    if (cast.size() < specs_.size()) return FirstFailure(batch);
    return cast;
  }

  absl::Status Render(const FilmScene& scene,
                      std::span<const FilmScript> scripts,
                      const PictureSink& on_picture) override {
    std::deque<Reel> reels;
    absl::Status status = PlayAll(scene, scripts, on_picture, reels);
    // Nobody will fetch these, and the store would hold them until someone did.
    for (const Reel& reel : reels) {
      if (absl::IsUnavailable(status)) break;
      session_->farm().Cancel(reel.batch).IgnoreError();
    }
    return status;
  }

 private:
  // Leaves in `reels` those that were submitted, but not played to the end.
  absl::Status PlayAll(const FilmScene& scene,
                       std::span<const FilmScript> scripts,
                       const PictureSink& on_picture, std::deque<Reel>& reels) {
    // The next reel renders while this one is fetched and encoded.
    constexpr size_t kReelsAtOnce = 2;
    for (size_t next = 0; next < scripts.size() || !reels.empty();
         reels.pop_front()) {
      for (; next < scripts.size() && reels.size() < kReelsAtOnce;
           next += kScriptsPerReel) {
        ASSIGN_OR_RETURN(Reel reel, SubmitReel(scene, scripts, next));
        reels.push_back(std::move(reel));
      }
      RETURN_IF_ERROR(Play(reels.front(), on_picture));
    }
    return absl::OkStatus();
  }

  absl::Status Pack(std::span<const std::string> types) {
    if (options_.roster.empty()) return absl::OkStatus();
    Problems problems;
    Roster roster = LoadRoster(options_.roster, problems);
    for (const RosterUnit& unit : roster.units) {
      film_keys_[unit.name] = FoundFilmKeys(unit);
      if (std::ranges::count(types, CaselessName(unit.name), CaselessName) >
          0) {
        options_.only.push_back(unit.name);
      }
    }
    if (options_.only.empty()) roster.units.clear();
    ASSIGN_OR_RETURN(roster_, PackOrRefuse(roster, options_, problems));
    for (const PackedRoster::Unit& unit : roster_.units) {
      if (unit.wanted) specs_[unit.spec.name] = &unit.spec;
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Submit(const Plan& plan) {
    ASSIGN_OR_RETURN(const auto submitted,
                     SubmitPlan(session_->farm(), roster_, plan, {}, options_));
    return std::to_string(submitted.batch());
  }

  // Each unit's first figure. A manifest lists a unit's poses in order.
  absl::Status FetchFigures(const Manifest& files,
                            std::vector<CastMember>& cast) {
    std::vector<const UnitSpec*> units;
    std::vector<BlobRef> blobs;
    for (const Manifest::File& file : files.files) {
      const auto unit = specs_.find(file.folder);
      if (unit == specs_.end() ||
          (!units.empty() && units.back() == unit->second))
        continue;
      units.push_back(unit->second);
      blobs.push_back(file.blob);
    }
    cast.clear();
    const auto read = [&](size_t i, const std::string& bytes) -> absl::Status {
      const absl::StatusOr<Figure> figure = Decode<Figure>(bytes);
      if (!figure.ok())
        return Internal("the farm's description of {} is damaged",
                        units[i]->name);
      cast.push_back({*units[i], figure->ground, figure->low, figure->high,
                      figure->mount, film_keys_[units[i]->name]});
      return absl::OkStatus();
    };
    return DownloadEach(blobs, session_->farm(), read);
  }

  absl::StatusOr<Reel> SubmitReel(const FilmScene& scene,
                                  std::span<const FilmScript> scripts,
                                  size_t first) {
    scripts = scripts.subspan(
        first, std::min(scripts.size() - first, kScriptsPerReel));
    Reel reel{PlanShots(roster_, scene, scripts, first)};
    for (const FilmScript& script : scripts)
      reel.pictures += script.pictures.size();
    ASSIGN_OR_RETURN(reel.batch, Submit(reel.plan));
    return reel;
  }

  absl::Status Play(const Reel& reel, const PictureSink& on_picture) {
    size_t shown = 0;
    const auto take = [&](const Manifest& files) -> absl::Status {
      std::vector<BlobRef> blobs;
      for (const Manifest::File& file : files.files) {
        if (!file.name.ends_with(port::kFigure)) blobs.push_back(file.blob);
      }
      if (blobs.size() != reel.pictures) return FirstFailure(reel.batch);
      return DownloadEach(std::span(blobs).subspan(shown), session_->farm(),
                          [&](size_t, const std::string& png) {
                            ++shown;
                            return on_picture(png);
                          });
    };
    return session_->Collect(reel.batch, &reel.plan, take).status();
  }

  absl::Status FirstFailure(const std::string& batch) {
    v1::ListJobsRequest request;
    request.set_batch(batch);
    request.set_failed_only(true);
    request.set_limit(1);
    ASSIGN_OR_RETURN(const auto failures, session_->farm().ListJobs(request));
    if (failures.jobs().empty())
      return Aborted("batch {} was cancelled", batch);
    return Aborted("{} failed: {}", failures.jobs(0).label(),
                   failures.jobs(0).error());
  }

  SubmitOptions options_;
  PackedRoster roster_;
  std::map<std::string, const UnitSpec*> specs_;
  std::map<std::string, FilmKeys> film_keys_;
  std::unique_ptr<Session> session_;
};

}  // namespace

ExitCode RunReelOnFarm(const ReelOptions& options, const SubmitOptions& farm) {
  ReelOptions guarded = options;
  if (!farm.roster.empty()) {
    Problems told_later;
    const Roster roster = LoadRoster(farm.roster, told_later);
    guarded.other_inputs = InputFiles(roster);
    for (const RosterUnit& unit : roster.units) {
      FoundFilmKeys(unit).ForEachPath([&](const std::string& path) {
        guarded.other_inputs.emplace_back(path);
      });
    }
  }
  FarmStudio studio(farm);
  return RunReel(guarded, &studio);
}

}  // namespace eyebake
