#include <string>
#include <vector>

#include "common/png.h"
#include "common/stopwatch.h"
#include "common/wire/ports.h"
#include "worker/film/render_film.h"
#include "worker/io/baked_unit.h"

namespace eyebake {
namespace {

absl::StatusOr<CastModels> ReadMember(const JobIo& io, size_t member,
                                      int poses) {
  RETURN_IF_ERROR(CheckAnimations({}, poses));
  const std::string prefix = port::OfUnit(member);
  CastModels models{std::vector<CastPose>(poses)};
  for (int i = 0; i < poses; ++i) {
    const std::string facts_input = prefix + port::OfPose(port::kFacts, i);
    if (!io.Has(facts_input)) continue;
    ASSIGN_OR_RETURN(const PoseFacts facts, io.Get<PoseFacts>(facts_input));
    models.poses[i].relief = facts.method == Method::kRelief && !facts.has_back;
    ASSIGN_OR_RETURN(models.poses[i].mesh,
                     ReadMesh(io, prefix + port::OfPose(port::kMesh, i)));
  }
  return models;
}

}  // namespace

absl::Status Run(const ShotJob& job, JobIo& io) {
  ASSIGN_OR_RETURN(const FilmScript script, io.Get<FilmScript>(port::kScript));
  // Batches of earlier releases have none.
  FilmScene scene;
  if (io.Has(port::kScene)) {
    ASSIGN_OR_RETURN(scene, io.Get<FilmScene>(port::kScene));
  }
  std::vector<CastModels> cast(job.poses.size());
  for (size_t i = 0; i < cast.size(); ++i) {
    ASSIGN_OR_RETURN(cast[i], ReadMember(io, i, job.poses[i]));
  }
  int number = 0;
  return RenderFilm(script, scene, cast, [&](const Image<Rgba>& picture) {
    const StageTimer timer("png");
    return io.Publish(fmt::format("{:05}.png", number++), EncodePng(picture));
  });
}

}  // namespace eyebake
