// The engine on the tank's first pose: the corpus's if $EYEBAKE_SAMPLES has it,
// and else the example's. `peak_bytes` is the whole process's, so it tells of a
// benchmark only when --benchmark_filter runs that one alone.

#include <benchmark/benchmark.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>
#include <vector>

#include "client/import/import.h"
#include "common/status.h"
#include "common/stopwatch.h"
#include "tests/bench/engine/plain_loop.h"
#include "tests/support/scratch.h"
#include "tests/worker/bake_pose.h"
#include "worker/cameras/calibrate.h"
#include "worker/reconstruct/prior/voxel_set.h"
#include "worker/reconstruct/shape/carve.h"
#include "worker/reconstruct/shape/shape.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

struct Subject {
  const char* origin = "corpus";
  PoseArt art;
  PoseRequest request;
};

Subject ReadTank() {
  Subject tank;
  std::filesystem::path path = SamplePath("corpus/roster.toml");
  if (path.empty()) {
    path = SourcePath("docs/examples/roster.toml");
    tank.origin = "example";
  }
  Problems problems;
  const Roster roster = LoadRoster(path, problems);
  const auto unit = std::ranges::find(roster.units, "tank", &RosterUnit::name);
  CHECK(unit != roster.units.end());
  std::vector<PoseArt> poses;
  const UnitSpec spec =
      ImportUnit(
          *unit, [&](PoseArt art) { poses.push_back(std::move(art)); },
          problems)
          .value();
  tank.art = poses.front();
  const PoseSettings& settings = spec.poses.front().settings;
  tank.request = {{settings.shape, Calibrate(poses, spec.camera).values},
                  settings.draw};
  return tank;
}

std::vector<View> ViewsOf(const Subject& subject) {
  std::vector<View> views;
  for (const Frame& frame : subject.art.frames) {
    views.push_back(PlaceView(frame, subject.request.calibration));
  }
  return views;
}

// Times `work` on one thread, and adds its seconds in each stage.
template <typename Work>
void Measure(benchmark::State& state, const Subject& subject, Work work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  1);
  TakeStageSeconds();
  for (auto _ : state) CHECK(work().ok());
  for (const auto& [stage, seconds] : TakeStageSeconds()) {
    state.counters[stage] = {seconds, benchmark::Counter::kAvgIterations};
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["peak_bytes"] = {1024.0 * static_cast<double>(usage.ru_maxrss),
                                  benchmark::Counter::kDefaults,
                                  benchmark::Counter::kIs1024};
  state.SetLabel(subject.origin);
}

// From the frames: sub-pixel outlines, the coarse hull and the fine carve.
void CarveTank(benchmark::State& state) {
  const Subject tank = ReadTank();
  const std::vector<View> views = ViewsOf(tank);
  Measure(state, tank, [&] { return Carve(BuildViewFields(views, 1), {}); });
}

// The same, with symmetry, underside and thin parts.
void ShapeTank(benchmark::State& state) {
  const Subject tank = ReadTank();
  const std::vector<View> views = ViewsOf(tank);
  Measure(state, tank, [&] { return BuildShape(views, {}); });
}

// From the frames to every eye frame, in all layers.
void BakeTank(benchmark::State& state, float voxel) {
  Subject tank = ReadTank();
  tank.request.settings.voxel = voxel;
  Measure(state, tank, [&] { return BakePose(tank.art, tank.request); });
}

// The same on one thread and on two. Two separate poses at once show what the
// second core gives to work that shares nothing. They take turns, since the
// speed of a shared machine changes from one second to the next.
void BakeTankOnTwo(benchmark::State& state) {
  const Subject tank = ReadTank();
  const auto bake = [&](int threads) {
    tbb::task_arena(threads).execute(
        [&] { CHECK(BakePose(tank.art, tank.request).ok()); });
  };
  const auto time = [&](const char* name, auto work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken =
        std::chrono::steady_clock::now() - start;
    state.counters[name] = {state.counters[name] + taken.count(),
                            benchmark::Counter::kAvgIterations};
  };
  for (auto _ : state) {
    time("one_thread", [&] { bake(1); });
    time("two_threads", [&] { bake(2); });
    time("two_poses", [&] {
      const std::jthread other(bake, 1);
      bake(1);
    });
  }
}

void BakeTankOnAllCores(benchmark::State& state) {
  const Subject tank = ReadTank();
  for (auto _ : state) CHECK(BakePose(tank.art, tank.request).ok());
}

// The network's commonest layer over a solid block of voxels, and as many
// multiplications and additions of the same width that wait for no memory.
void PriorAgainstPlainLoop(benchmark::State& state) {
  constexpr int kSide = 24;
  constexpr int kChannels = 32;
  constexpr int kTaps = 27;
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  1);
  std::vector<glm::ivec3> block;
  for (int i = 0; i < kSide * kSide * kSide; ++i)
    block.emplace_back(i / kSide % kSide, i / kSide / kSide, i % kSide);
  const VoxelSet voxels(block);
  const Taps taps = voxels.Connect(kTaps, [&](glm::ivec3 voxel, int tap) {
    return voxels.Find(voxel + glm::ivec3(tap / 9, tap / 3 % 3, tap % 3) - 1);
  });
  const Activations input(kChannels, taps.height(), 0.5F);
  const Kernel kernel{{kChannels, kTaps * kChannels + 1, 0.25F}};
  const int64_t products = int64_t{kChannels} * kChannels *
                           std::ranges::count_if(taps.pixels(), [](int source) {
                             return source >= 0;
                           });
  std::map<const char*, std::chrono::duration<double>> taken;
  const auto time = [&](const char* name, auto work) {
    const auto start = std::chrono::steady_clock::now();
    benchmark::DoNotOptimize(work());
    taken[name] += std::chrono::steady_clock::now() - start;
  };
  for (auto _ : state) {
    time("prior", [&] { return Convolve(input, taps, kernel); });
    time("loop", [&] { return PlainMultiplyAdds(products); });
  }
  for (const auto& [name, seconds] : taken)
    state.counters[name] = products * state.iterations() / seconds.count();
}

// The default half second would time one pose, on cold memory.
void Configure(benchmark::internal::Benchmark* benchmark) {
  benchmark->Unit(benchmark::kMillisecond)->MinTime(2);
}

BENCHMARK(CarveTank)->Name("Carve")->Apply(Configure);
BENCHMARK(ShapeTank)->Name("Shape")->Apply(Configure);
BENCHMARK_CAPTURE(BakeTank, , 1)->Name("Pose")->Apply(Configure);
BENCHMARK(BakeTankOnTwo)->Name("PoseTwoThreads")->Iterations(30);
BENCHMARK(BakeTankOnAllCores)->Name("PoseOnTwoCores")->Iterations(3);
BENCHMARK(PriorAgainstPlainLoop)->Name("Prior")->Apply(Configure);
BENCHMARK_CAPTURE(BakeTank, , 0.5F)->Name("PoseHalfVoxel")->Apply(Configure);

}  // namespace
}  // namespace eyebake
