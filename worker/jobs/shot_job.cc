#include "common/png.h"
#include "common/stopwatch.h"
#include "common/wire/film.h"
#include "common/wire/ports.h"
#include "proto/film.pb.h"
#include "worker/film/render_film.h"
#include "worker/jobs/jobs.h"
#include "worker/jobs/results.h"
#include "worker/jobs/validate.h"

namespace eyebake {
namespace {

absl::StatusOr<CastModels> ReadMember(const JobIo& io, size_t member,
                                      int poses) {
  RETURN_IF_ERROR(Validate(std::span<const Animation>(), poses));
  const std::string prefix = port::OfUnit(member);
  CastModels models{std::vector<CastPose>(poses)};
  for (int i = 0; i < poses; ++i) {
    const std::string facts_input = prefix + port::OfPose(port::kFacts, i);
    if (!io.Has(facts_input)) continue;
    ASSIGN_OR_RETURN(const PoseFacts facts, ReadFacts(io, facts_input));
    models.poses[i].relief = facts.method == Method::kRelief;
    ASSIGN_OR_RETURN(models.poses[i].mesh,
                     ReadMesh(io, prefix + port::OfPose(port::kMesh, i)));
  }
  return models;
}

}  // namespace

absl::Status RunShotJob(const v1::ShotJob& job, JobIo& io) {
  ASSIGN_OR_RETURN(const std::string bytes, io.Read(port::kScript));
  ASSIGN_OR_RETURN(const FilmScript script, DecodeScript(bytes));
  std::vector<CastModels> cast;
  for (const int poses : job.poses()) {
    ASSIGN_OR_RETURN(CastModels models, ReadMember(io, cast.size(), poses));
    cast.push_back(std::move(models));
  }
  int number = 0;
  return RenderFilm(script, cast, [&](const Image<Rgba>& picture) {
    const StageTimer timer("png");
    return io.Publish(fmt::format("{:05}.png", number++), EncodePng(picture));
  });
}

}  // namespace eyebake
