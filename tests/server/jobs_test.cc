// The job graph, the leases and the scheduler.

#include <future>
#include <random>

#include "server/table/batches.h"
#include "tests/support/farm/test_farm.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::vector<Step> Unit(const std::string& second_art = "b") {
  return {{.name = "calibrate", .art = "a"},
          {.name = "pose 0", .needs = {0}, .art = "a"},
          {.name = "pose 1", .needs = {0}, .art = second_art},
          {.name = "assemble", .needs = {0}, .can_do_without = {1, 2}}};
}

TEST(Graph, RunsEachJobAfterItsInputs) {
  TestFarm farm;
  const BatchId batch = farm.Start(Unit());
  EXPECT_THAT(farm.WorkAll(),
              ElementsAre("calibrate", "pose 0", "pose 1", "assemble"));
  EXPECT_EQ(farm.Describe(batch).state(), v1::BATCH_STATE_DONE);
  EXPECT_EQ(farm.Fetch(batch)["2/out"], "pose 1(b,calibrate(a))");
}

TEST(Graph, RerunsOnlyWhatChangedEvenAfterARestart) {
  TestFarm farm;
  farm.Start(Unit());
  farm.WorkAll();
  ASSERT_OK(farm.Restart());
  EXPECT_EQ(farm.Describe(farm.Start(Unit())).jobs().cached(), 4);
  farm.Start(Unit("edited"));
  EXPECT_THAT(farm.WorkAll(), ElementsAre("pose 1", "assemble"));
}

TEST(Graph, AnOpenBatchStartsAgainOnlyUnderAnotherEngine) {
  for (const bool upgraded : {false, true}) {
    TestFarm farm;
    farm.Start(Unit());
    ASSERT_OK(farm.Work(farm.Claim()));
    ASSERT_OK(farm->table().Write([&](Transaction& txn) {
      if (upgraded) txn.db.Run("UPDATE jobs SET key = 'old' || key");
      return absl::OkStatus();
    }));
    ASSERT_OK(farm.Restart());
    EXPECT_EQ(farm.WorkAll().size(), upgraded ? 4 : 3);
  }
}

TEST(Graph, ASubmitThatIsRepeatedMakesOneBatch) {
  TestFarm farm;
  const v1::SubmitRequest request = Request(Steps("job", 2));
  EXPECT_EQ(farm.Submit(request).value(), farm.Submit(request).value());
  EXPECT_EQ(farm.Number("SELECT count(*) FROM nodes"), 2);
}

TEST(Graph, OnlyDigitsAreTakenForAnId) {
  TestFarm farm;
  v1::SubmitRequest request = Request(Steps("job", 1));
  request.set_name("-5");
  ASSERT_OK(farm.Submit(request));
  EXPECT_OK(farm->Find("-5"));
  EXPECT_THAT(farm->Find(""), FailsWith("no batch"));
}

TEST(Graph, RefusesBadBatchesWhole) {
  TestFarm farm;
  EXPECT_THAT(farm.Submit(Request({{.name = "loop", .needs = {0}}})),
              FailsWith("earlier nodes"));
  EXPECT_THAT(farm.Submit(Request({{.name = "a"}, {.name = "b", .art = "x"}})),
              FailsWith("not in the store"));
  EXPECT_THAT(farm.Submit(Request({{.name = "\x1b[2J"}})), FailsWith("text"));
  EXPECT_EQ(farm.Number("SELECT count(*) FROM batches"), 0);
  EXPECT_EQ(farm.Number("SELECT count(*) FROM nodes"), 0);
}

TEST(Graph, AFailedPoseFailsAloneAndAFailedCalibrationFailsItsUnit) {
  TestFarm farm;
  const BatchId batch = farm.Start(Unit());
  ASSERT_OK(farm.Fail(farm.Claim(), v1::OUTCOME_REFUSED));
  EXPECT_EQ(farm.Describe(batch).jobs().failed(), 4);
  EXPECT_EQ(farm.Jobs(batch).jobs(0).log(), "its last words");
  EXPECT_EQ(farm.Jobs(batch).jobs(3).error(),
            "it needs calibrate, which failed");

  ASSERT_OK(farm.Apply(RetryBatch, batch));
  ASSERT_OK(farm.Work(farm.Claim()));
  ASSERT_OK(farm.Fail(farm.Claim(), v1::OUTCOME_REFUSED));
  EXPECT_THAT(farm.WorkAll(), ElementsAre("pose 1", "assemble"));
  EXPECT_EQ(farm.Describe(batch).jobs().failed(), 1);

  ASSERT_OK(farm.Apply(RetryBatch, batch));
  EXPECT_THAT(farm.WorkAll(), ElementsAre("pose 0", "assemble"));
}

TEST(Graph, SharedWorkRunsOnceAndOutlivesACancel) {
  TestFarm farm;
  const BatchId first = farm.Start(Unit());
  const BatchId second = farm.Start(Unit(), "ben");
  const v1::Lease running = farm.Claim();
  ASSERT_OK(farm.Apply(CancelBatch, first));
  ASSERT_OK(farm.Work(running));
  EXPECT_THAT(farm.WorkAll(), ElementsAre("pose 0", "pose 1", "assemble"));
  EXPECT_EQ(farm.Describe(first).state(), v1::BATCH_STATE_CANCELLED);
  EXPECT_EQ(farm.Describe(second).state(), v1::BATCH_STATE_DONE);
}

TEST(Graph, CancellingTheLastBatchStopsItsJob) {
  TestFarm farm;
  const BatchId batch = farm.Start(Unit());
  v1::HeartbeatRequest beat;
  *beat.mutable_worker() = WorkerNamed("desk");
  beat.add_leases(farm.Claim().token());
  ASSERT_OK(farm.Apply(CancelBatch, batch));
  EXPECT_EQ(farm->dispatcher().Heartbeat(beat)->lost_size(), 1);
}

// Few names, so that batches often share jobs.
std::vector<Step> RandomSteps(std::mt19937& random) {
  std::vector<Step> steps(1 + random() % 6);
  for (int i = 0; i < std::ssize(steps); ++i) {
    steps[i].name = std::string(1, 'a' + random() % 3);
    for (int source = 0; source < i; ++source) {
      if (random() % 4 == 0) steps[i].needs.push_back(source);
      if (random() % 4 == 0) steps[i].can_do_without.push_back(source);
    }
  }
  return steps;
}

std::map<std::string, std::string> Evaluate(const std::vector<Step>& steps) {
  std::map<std::string, std::string> files;
  const auto path = [](int step) { return std::to_string(step) + "/out"; };
  for (int i = 0; i < std::ssize(steps); ++i) {
    std::vector<std::string> inputs;
    for (const int step : steps[i].needs) inputs.push_back(files[path(step)]);
    for (const int step : steps[i].can_do_without) {
      inputs.push_back(files[path(step)]);
    }
    files[path(i)] = ResultOf(steps[i].name, inputs);
  }
  return files;
}

class RandomHistory : public ::testing::TestWithParam<int> {};

TEST_P(RandomHistory, EndsAsAPlainEvaluationDoes) {
  std::mt19937 random(GetParam());
  TestFarm farm;
  std::map<BatchId, std::vector<Step>> batches;
  std::vector<v1::Lease> leases;
  const auto any = [&](auto& range) {
    return std::next(range.begin(), random() % range.size());
  };
  for (int move = 0; move < 400; ++move) {
    const int kind = batches.empty() ? 0 : random() % 20;
    if (kind < 2) {
      const std::vector<Step> steps = RandomSteps(random);
      batches[farm.Start(steps, random() % 2 ? "ana" : "ben")] = steps;
    } else if (kind < 9) {
      if (farm.Number("SELECT count(*) FROM jobs WHERE state = 'queued'")) {
        leases.push_back(farm.Claim());
      }
    } else if (kind < 16 && !leases.empty()) {
      const auto lease = any(leases);
      const absl::Status status =
          kind < 14 ? farm.Work(*lease)
                    : farm.Fail(*lease, kind == 14 ? v1::OUTCOME_REFUSED
                                                   : v1::OUTCOME_CRASHED);
      ASSERT_TRUE(status.ok() || absl::IsAborted(status)) << status;
      leases.erase(lease);
    } else if (kind == 16) {
      ASSERT_OK(farm.Apply(random() % 2 ? CancelBatch : RetryBatch,
                           any(batches)->first));
    } else if (kind == 17) {
      const auto files = Evaluate(any(batches)->second);
      const Digest digest = Digest::Of(any(files)->second);
      std::filesystem::remove(farm.data().blobs() / digest.hex());
      farm.Get(digest.hex()).IgnoreError();
    } else if (kind == 18 && random() % 4 == 0) {
      farm.Pass(2 * TestFarm::kLeaseTerm);
    }
  }
  farm.Pass(2 * TestFarm::kLeaseTerm);
  farm.WorkAll();
  EXPECT_EQ(
      farm.Number("SELECT count(*) FROM batches WHERE finished_ms IS NULL"), 0);
  for (const auto& [batch, steps] : batches) {
    ASSERT_OK(farm.Apply(RetryBatch, batch));
    EXPECT_EQ(farm.Fetch(batch), Evaluate(steps)) << "batch " << batch.value();
  }
  EXPECT_EQ(farm.Number("SELECT count(*) FROM leases"), 0);
  EXPECT_EQ(farm.Number(R"(SELECT count(*) FROM node_counts c WHERE n != (
                             SELECT count(*) FROM nodes
                             WHERE batch = c.batch AND state = c.state))"),
            0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomHistory, ::testing::Range(0, 12));

TEST(Leases, ALateReportIsRefusedAndSleepCostsNoTry) {
  TestFarm farm;
  const BatchId batch = farm.Start(Steps("job", 1));
  for (int nap = 0; nap < 2 * kMaxTries; ++nap) {
    const v1::Lease lease = farm.Claim();
    farm.Pass(2 * TestFarm::kLeaseTerm);
    ASSERT_THAT(farm.Work(lease), FailsWith("expired"));
  }
  const v1::Lease lease = farm.Claim();
  ASSERT_OK(farm.Restart());
  EXPECT_OK(farm.Work(lease));
  EXPECT_THAT(farm.Work(lease), FailsWith("expired"));
  EXPECT_EQ(farm.Describe(batch).jobs().done(), 1);
}

TEST(Leases, HeartbeatsKeepALease) {
  TestFarm farm;
  farm.Start(Steps("job", 1));
  const v1::Lease lease = farm.Claim();
  v1::HeartbeatRequest beat;
  *beat.mutable_worker() = WorkerNamed("desk");
  beat.add_leases(lease.token());
  for (int i = 0; i < 10; ++i) {
    ASSERT_THAT(farm->dispatcher().Heartbeat(beat)->lost(), IsEmpty());
    farm.Pass(TestFarm::kLeaseTerm / 2);
  }
  EXPECT_OK(farm.Work(lease));
}

TEST(Leases, AnOverrunGetsMoreUntilItsTriesAreUsedUp) {
  TestFarm farm;
  const BatchId batch = farm.Start(Steps("job", 1, 100 * kMebibyte));
  const v1::Lease first = farm.Claim();
  ASSERT_OK(farm.Fail(first, v1::OUTCOME_OUT_OF_MEMORY));
  EXPECT_FALSE(farm.TryClaim(WorkerNamed("small", first.memory_limit_bytes())));
  const v1::Lease second = farm.Claim();
  EXPECT_GT(second.memory_limit_bytes(), first.memory_limit_bytes() * 1.9);
  ASSERT_OK(farm.Fail(second, v1::OUTCOME_OUT_OF_TIME));
  const v1::Lease third = farm.Claim();
  EXPECT_EQ(third.time_limit_seconds(), 2 * first.time_limit_seconds());
  ASSERT_OK(farm.Fail(third, v1::OUTCOME_CRASHED));
  ASSERT_OK(farm.Fail(farm.Claim(), v1::OUTCOME_CRASHED));
  EXPECT_EQ(farm.Jobs(batch).jobs(0).error(), "it went wrong (tried 4 times)");
  EXPECT_EQ(farm.Jobs(batch).jobs(0).cause(), "farm");
}

TEST(Leases, ARefusalIsTheFaultOfTheInputEvenAfterACrash) {
  TestFarm farm;
  const BatchId batch = farm.Start(Unit());
  ASSERT_OK(farm.Fail(farm.Claim(), v1::OUTCOME_CRASHED));
  ASSERT_OK(farm.Fail(farm.Claim(), v1::OUTCOME_REFUSED));
  EXPECT_EQ(farm.Jobs(batch).jobs(0).cause(), "input");
  EXPECT_EQ(farm.Jobs(batch).jobs(1).cause(), "other_job");
}

TEST(Graph, ABatchTookOnlyTheTimeThatItRan) {
  TestFarm farm;
  const BatchId batch = farm.Start(Steps("job", 1));
  const v1::Lease first = farm.Claim();
  farm.Pass(absl::Seconds(2));
  ASSERT_OK(farm.Fail(first, v1::OUTCOME_REFUSED));
  farm.Pass(absl::Hours(1));
  ASSERT_OK(farm.Apply(RetryBatch, batch));
  const v1::Lease second = farm.Claim();
  farm.Pass(absl::Seconds(3));
  ASSERT_OK(farm.Work(second));
  EXPECT_EQ(farm.Describe(batch).took_ms(), 5000);
}

TEST(Leases, AWorkerWithAFullDiskLeavesTheJobsToOthers) {
  TestFarm farm;
  const BatchId batch = farm.Start(Steps("job", 2));
  const v1::WorkerState full = WorkerNamed("full");
  const v1::Lease elsewhere = farm.Claim();
  ASSERT_OK(farm.Fail(farm.Claim(full), v1::OUTCOME_STORAGE));
  EXPECT_FALSE(farm.TryClaim(full));
  EXPECT_EQ(farm.Number("SELECT sum(tries) FROM jobs"), 0);
  ASSERT_OK(farm.Work(elsewhere));

  // With nobody else left, the job fails with the reason instead of waiting.
  farm.Pass(absl::Minutes(1));
  for (int i = 0; i < kMaxTries; ++i) {
    ASSERT_OK(farm.Fail(farm.Claim(full), v1::OUTCOME_STORAGE));
  }
  EXPECT_EQ(farm.Describe(batch).jobs().failed(), 1);
}

TEST(Leases, AFullDiskIsNotExcusedForEverByAWorkerThatIsTooSmall) {
  TestFarm farm;
  const BatchId batch = farm.Start(Steps("job", 1, 2 * kGibibyte));
  for (int i = 0; i < 2 * kMaxTries; ++i) {
    ASSERT_FALSE(farm.TryClaim(WorkerNamed("small", kGibibyte)));
    ASSERT_OK(farm.Fail(farm.Claim(WorkerNamed("full")), v1::OUTCOME_STORAGE));
    farm.Pass(absl::Minutes(1));
  }
  EXPECT_EQ(farm.Describe(batch).jobs().failed(), 1);
}

TEST(Leases, AResultMustBeStoredAndStayInItsFolder) {
  TestFarm farm;
  farm.Start(Steps("job", 1));
  v1::Report report;
  report.set_lease(farm.Claim().token());
  report.set_outcome(v1::OUTCOME_DONE);
  v1::NamedBlob& output = *report.mutable_result()->add_outputs();
  output.set_published(true);
  output.set_name("out");
  output.mutable_blob()->set_digest(Digest::Of("x").hex());
  output.mutable_blob()->set_size(1);
  EXPECT_THAT(farm->dispatcher().Finish(report), FailsWith("not in the store"));
  ASSERT_OK(farm.Put("x"));
  output.set_name("../out");
  EXPECT_THAT(farm->dispatcher().Finish(report), FailsWith("relative path"));
}

TEST(Leases, AnotherEngineGetsNoJobAndIsToldWhy) {
  TestFarm farm;
  farm.Start(Steps("job", 1));
  v1::ClaimRequest request;
  *request.mutable_worker() = WorkerNamed("old");
  request.mutable_worker()->set_engine_version("0123abcd");
  EXPECT_THAT(farm->dispatcher().Claim(request, "", [] { return false; }),
              FailsWith("engine version 0123abcd"));
}

TEST(Scheduler, AWaitingClaimIsServedByTheSubmitsOwnCommit) {
  TestFarm farm;
  auto lease = std::async(std::launch::async, [&] { return farm.Claim(); });
  while (farm->dispatcher().ListWorkers()->workers_size() == 0) {
    std::this_thread::yield();
  }
  farm.Start(Steps("job", 1));
  EXPECT_EQ(lease.get().label(), "job 0");
}

TEST(Scheduler, OnePoseBehindTenThousandStartsNext) {
  TestFarm farm;
  farm.Start(Steps("ana's", 10'000));
  ASSERT_OK(farm.Work(farm.Claim()));
  farm.Start(Steps("ben's", 1), "ben");
  EXPECT_EQ(farm.Claim().label(), "ben's 0");
}

TEST(Scheduler, PriorityOrdersOneOwnersBatchesAndNobodyElses) {
  TestFarm farm;
  farm.Start(Steps("low", 2));
  v1::SubmitRequest urgent = Request(Steps("high", 2));
  urgent.set_priority(9);
  ASSERT_OK(farm.Submit(urgent));
  farm.Start(Steps("ben's", 2), "ben");
  EXPECT_THAT(farm.WorkAll(), ElementsAre("high 0", "ben's 0", "high 1",
                                          "ben's 1", "low 0", "low 1"));
}

TEST(Scheduler, SmallJobsDoNotStarveALargeOne) {
  TestFarm farm;
  const v1::WorkerState worker = WorkerNamed("desk", kGibibyte);
  farm.Start(Steps("small", 100, 100 * kMebibyte));
  const std::vector<v1::Lease> small = {farm.Claim(worker), farm.Claim(worker)};
  farm.Start(Steps("large", 1, 800 * kMebibyte), "ben");
  for (const v1::Lease& lease : small) {
    EXPECT_FALSE(farm.TryClaim(worker));
    ASSERT_OK(farm.Work(lease));
  }
  const v1::Lease large = farm.Claim(worker);
  EXPECT_EQ(large.label(), "large 0");
  EXPECT_LE(large.memory_limit_bytes(), kGibibyte);
}

TEST(Scheduler, AJobThatFitsNowhereSaysSoAndHoldsNothingUp) {
  TestFarm farm;
  const BatchId batch = farm.Start(
      {{.name = "huge", .estimate_bytes = 3 * kGibibyte}, {.name = "small"}});
  ASSERT_OK(farm.Work(farm.Claim(WorkerNamed("desk", kGibibyte))));
  EXPECT_THAT(farm.Describe(batch).notices(),
              ElementsAre("huge needs 3.0 GiB, and the largest connected "
                          "worker has 1.0 GiB"));
  EXPECT_TRUE(farm.Describe(batch).stalled());
}

TEST(Scheduler, LearnsFromMeasuredPeaks) {
  TestFarm farm;
  const BatchId batch = farm.Start(Steps("job", 2, 100 * kMebibyte));
  ASSERT_OK(farm.Work(farm.Claim(), /*peak_bytes=*/50 * kMebibyte));
  farm.Claim();
  EXPECT_EQ(farm.Jobs(batch).jobs(1).predicted_bytes(), 50 * kMebibyte);
}

TEST(Scheduler, BelievesALargerPeakAtOnceAndASmallerOneSlowly) {
  TestFarm farm;
  const BatchId batch = farm.Start(Steps("job", 4, 100 * kMebibyte));
  for (const int peak : {100, 200, 20})
    ASSERT_OK(farm.Work(farm.Claim(), peak * kMebibyte));
  farm.Claim();
  EXPECT_EQ(farm.Jobs(batch).jobs(2).predicted_bytes(), 200 * kMebibyte);
  EXPECT_NEAR(farm.Jobs(batch).jobs(3).predicted_bytes(), 140 * kMebibyte, 1);
}

TEST(Finish, LeasesTheJobThatItMakesReadyAndWaitsForNone) {
  TestFarm farm;
  const BatchId batch = farm.Start({{"first"}, {"second", {}, {0}}});
  v1::Report report;
  report.set_outcome(v1::OUTCOME_DONE);
  *report.mutable_claimant() = WorkerNamed("desk");
  report.set_lease(farm.Claim().token());
  const v1::Lease next = farm->dispatcher().Finish(report).value().next();
  EXPECT_EQ(next.label(), "second");
  EXPECT_THAT(farm->dispatcher().Finish(report), FailsWith("expired"));
  report.set_lease(next.token());
  EXPECT_FALSE(farm->dispatcher().Finish(report).value().has_next());
  EXPECT_EQ(farm.Describe(batch).jobs().done(), 2);

  farm.Start({{"later"}});
  EXPECT_EQ(farm.Claim(WorkerNamed("other")).label(), "later");
}

TEST(Leases, HaveRoomForTheWorstCaseOfAHint) {
  TestFarm farm;
  v1::SubmitRequest request = Request(Steps("job", 1));
  request.mutable_nodes(0)->mutable_memory()->set_worst_bytes(300 * kMebibyte);
  ASSERT_OK(farm.Submit(request));
  const v1::Lease lease = farm.Claim();
  EXPECT_GT(lease.memory_limit_bytes(), 300 * kMebibyte);
  ASSERT_OK(farm.Fail(lease, v1::OUTCOME_HANDED_BACK));
  EXPECT_EQ(
      farm.Claim(WorkerNamed("small", 64 * kMebibyte)).memory_limit_bytes(),
      64 * kMebibyte);
}

TEST(Leases, ATermThatNamesAnInputTakesNoOtherSourcesSize) {
  TestFarm farm;
  v1::SubmitRequest request = Request({{"large"}, {"small"}, {"both", {0, 1}}});
  v1::Node& both = *request.mutable_nodes(2);
  v1::MemoryHint::Term& term = *both.mutable_memory()->add_terms();
  term.set_size("size");
  term.set_bytes_each(kMebibyte);
  both.mutable_inputs(1)->set_name("second");
  term.set_input("second");
  ASSERT_OK(farm.Submit(request));
  for (const double size : {1000, 100}) {
    v1::Report report;
    report.set_lease(farm.Claim().token());
    report.set_outcome(v1::OUTCOME_DONE);
    (*report.mutable_result()->mutable_sizes())["size"] = size;
    ASSERT_OK(farm.Put("x"));
    v1::NamedBlob& output = *report.mutable_result()->add_outputs();
    output.set_name(both.inputs(0).output().name());
    output.mutable_blob()->set_digest(Digest::Of("x").hex());
    output.mutable_blob()->set_size(1);
    ASSERT_OK(farm->dispatcher().Finish(report));
  }
  EXPECT_THAT(farm.Claim().memory_limit_bytes() / kMebibyte,
              testing::AllOf(testing::Gt(100), testing::Lt(300)));
}

}  // namespace
}  // namespace eyebake
