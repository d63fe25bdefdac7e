// The directors and the film renderer, each on one core.

#include <benchmark/benchmark.h>

#include "client/reel/log/battle_log.h"
#include "client/reel/scene_file.h"
#include "client/reel/stage/scripts.h"
#include "common/png.h"
#include "common/status.h"
#include "tests/support/battles/generate.h"
#include "tests/support/scratch.h"
#include "tests/support/studio/local_studio.h"

namespace eyebake {
namespace {

constexpr float kFrameSeconds = 1.0f / 30;

Battle Generate(const BattleRecipe& recipe) {
  return ParseBattleLog(GenerateBattle(recipe)).value().battle;
}

// One frame of a battle of 2,000. With `cuts`, the director is new each time,
// so that every step ranks them all and picks a shot, which is the worst case.
void LiveStep(benchmark::State& state, bool cuts) {
  static const Battle battle =
      Generate({.units = 2000, .seconds = 14, .reinforcements = true});
  std::vector<std::vector<Unit>> frames;
  for (double time = 10; time < battle.end; time += kFrameSeconds) {
    frames.push_back(battle.At(time));
  }
  LiveDirector director;
  size_t frame = 0;
  for (auto _ : state) {
    if (cuts) director = LiveDirector({.seed = frame});
    benchmark::DoNotOptimize(
        director.Step(kFrameSeconds, frames[frame++ % frames.size()]));
  }
}
BENCHMARK_CAPTURE(LiveStep, Playing, false)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(LiveStep, Cutting, true)->Unit(benchmark::kMicrosecond);

void PlanTenMinutesOf400(benchmark::State& state) {
  const Battle battle =
      Generate({.units = 400, .seconds = 600, .reinforcements = true});
  for (auto _ : state) {
    benchmark::DoNotOptimize(
        DirectPlanned(battle, {battle.start, battle.end}, {}));
  }
  state.counters["times_real_time"] = {
      battle.end - battle.start, benchmark::Counter::kIsIterationInvariantRate};
}
BENCHMARK(PlanTenMinutesOf400)->Unit(benchmark::kSecond);

// Every third picture of a whole planned film, in its jobs: of melee.csv if
// $EYEBAKE_SAMPLES has it, and else of the example battle. A scene is
// that of the examples.
void Render720p(benchmark::State& state, bool encodes, bool has_scene) {
  std::filesystem::path log = SamplePath("samples/battles/melee.csv");
  std::filesystem::path roster = SamplePath("corpus/roster.toml");
  if (log.empty() || roster.empty()) {
    log = SourcePath("docs/examples/battle.csv");
    roster = SourcePath("docs/examples/roster.toml");
  }
  Battle battle = ReadBattleLog(log).value().battle;
  const Scene scene =
      has_scene ? ReadScene(SourcePath("docs/examples/scene.toml"), {}).value()
                : Scene();
  PlaceInScene(scene, battle);
  LocalStudio studio(roster);
  const std::vector<CastMember> cast = studio.Cast(battle.types).value();
  const FilmSpan span{battle.start, battle.end, 10};
  const Film film = DirectPlanned(
      battle, span, {.world = WorldOf(scene.scenery, cast, *scene.ground)});
  const Stage stage(battle, span, cast, *scene.ground, scene.scenery);

  const auto on_picture = [&](const Image<Rgba>& picture) {
    if (encodes) benchmark::DoNotOptimize(EncodePng(picture));
    return absl::OkStatus();
  };
  for (auto _ : state) {
    for (const Shot& shot : film.shots) {
      for (const FilmScript& script :
           WriteScripts(stage, film, shot, {{1280, 720}})) {
        CHECK(
            RenderFilm(script, scene.film, studio.ModelsOf(script), on_picture)
                .ok());
      }
    }
  }
  state.SetLabel(log.filename().string());
  state.counters["frames"] = {static_cast<double>(film.frames.size()),
                              benchmark::Counter::kIsIterationInvariantRate};
}
BENCHMARK_CAPTURE(Render720p, Pixels, false, false)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(Render720p, Png, true, false)->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(Render720p, ScenePixels, false, true)
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace eyebake
