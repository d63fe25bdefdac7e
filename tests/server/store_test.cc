// What is on disk: the blob store and the job table's file.

#include <linux/magic.h>

#include <thread>

#include "server/table/batches.h"
#include "tests/support/disk_fault/disk_fault.h"
#include "tests/support/farm/test_farm.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

using ::testing::ElementsAre;
using ::testing::Pair;

std::vector<Step> StoredChain() {
  return {{.name = "f", .art = "art"}, {.name = "g", .needs = {0}}};
}

auto IsChainsResult() {
  return ElementsAre(Pair("0/out", "f(art)"), Pair("1/out", "g(f(art))"));
}

fs::path FileOf(const TestFarm& farm, const std::string& bytes) {
  return farm.data().blobs() / Digest::Of(bytes).hex();
}

TEST(BlobStore, RefusesBytesThatDoNotMatchTheirDigest) {
  TestFarm farm;
  const BlobRef blob{Digest::Of("right"), 5};
  EXPECT_THAT(farm->store().Put({&blob, 1}, [] { return "wrong"; }),
              FailsWith("does not match"));
  EXPECT_FALSE(exists(FileOf(farm, "right")));
  EXPECT_EQ(farm.Number("SELECT bytes FROM store_size"), 0);
}

TEST(BlobStore, KeepsTheWholeBlobsOfAnUploadThatBreaks) {
  TestFarm farm;
  const std::vector<Digest> digests = {Digest::Of("one"), Digest::Of("two")};
  const std::vector<BlobRef> blobs = {{digests[0], 3}, {digests[1], 3}};
  int pieces = 0;
  EXPECT_THAT(farm->store().Put(blobs,
                                [&]() -> absl::StatusOr<std::string> {
                                  if (++pieces == 1) return "one";
                                  return Unavailable("cut");
                                }),
              FailsWith("cut"));
  EXPECT_THAT(*farm->store().FindMissing(digests), ElementsAre(digests[1]));
}

TEST(BlobStore, AResultWithAnyBitFlippedIsBakedAgain) {
  TestFarm farm;
  const BatchId batch = farm.Start(StoredChain());
  farm.WorkAll();
  for (const std::string result : {"f(art)", "g(f(art))"}) {
    for (size_t bit = 0; bit < 8 * result.size(); ++bit) {
      std::string damaged = result;
      damaged[bit / 8] ^= 1 << bit % 8;
      ASSERT_OK(WriteFile(FileOf(farm, result), damaged));
      ASSERT_THAT(farm.Fetch(batch), IsChainsResult());
    }
  }
}

TEST(BlobStore, LostArtFailsItsJobWithAdvice) {
  TestFarm farm;
  const BatchId batch = farm.Start(StoredChain());
  fs::remove(FileOf(farm, "art"));
  farm.WorkAll();
  EXPECT_EQ(farm.Jobs(batch).jobs(0).error(),
            "its art is no longer in the store; submit it again");
}

TEST(BlobStore, ABlobThatCannotBeOpenedIsReportedAndKept) {
  TestFarm farm;
  ASSERT_OK(farm.Put("art"));
  const fs::path file = FileOf(farm, "art");
  fs::remove(file);
  fs::create_symlink(file, file);
  const absl::Status status = farm->store().Open(Digest::Of("art")).status();
  EXPECT_THAT(status, FailsWith("cannot open " + file.native()));
  EXPECT_FALSE(absl::IsUnavailable(status));
  EXPECT_EQ(farm.Number("SELECT count(*) FROM blobs"), 1);
}

TEST(Eviction, TakesWhatWasUsedLongestAgoAndNothingFresh) {
  TestFarm farm(/*store_bytes=*/12);
  for (const char* bytes : {"aaaa", "bbbb", "cccc"}) {
    ASSERT_OK(farm.Put(bytes));
    farm.Pass(absl::Seconds(1));
  }
  EXPECT_THAT(farm.Put("dddd"), FailsWith("store is full"));
  const Digest first = Digest::Of("aaaa");
  ASSERT_OK(farm->store().FindMissing({&first, 1}));
  farm.Pass(absl::Hours(1));
  ASSERT_OK_AND_ASSIGN(const UniqueFd download,
                       farm->store().Open(Digest::Of("bbbb")));
  ASSERT_OK(farm.Put("dddd"));
  EXPECT_TRUE(exists(FileOf(farm, "aaaa")));
  EXPECT_FALSE(exists(FileOf(farm, "bbbb")));
  EXPECT_EQ(*ReadAt(download.get(), 0, 4), "bbbb");
}

TEST(Eviction, SparesLiveUnfetchedAndKeptBatches) {
  for (const bool keep : {false, true}) {
    TestFarm farm(/*store_bytes=*/20);
    const auto crowd = [&] {
      farm.Pass(absl::Hours(1));
      return farm.Put(std::string(20, 'x'));
    };
    ASSERT_OK(farm.Put("art"));
    v1::SubmitRequest request = Request(StoredChain());
    request.set_keep(keep);
    ASSERT_OK_AND_ASSIGN(const BatchId batch, farm.Submit(request));
    EXPECT_THAT(crowd(), FailsWith("store is full"));
    farm.WorkAll();
    EXPECT_THAT(crowd(), FailsWith("store is full"));
    EXPECT_THAT(farm.Fetch(batch), IsChainsResult());
    EXPECT_EQ(crowd().ok(), !keep);
  }
}

TEST(Eviction, APurgeDoesNotHoldABatchThatWasFetched) {
  TestFarm farm;
  const BatchId batch = farm.Start(StoredChain());
  farm.WorkAll();
  farm.Fetch(batch);
  ASSERT_OK(farm.Apply(
      [](Transaction& txn, BatchId) { PurgeResultsOf(txn, "desk"); }, batch));
  EXPECT_THAT(farm.WorkAll(), ElementsAre("f", "g"));
  EXPECT_EQ(farm.Number("SELECT count(*) FROM blob_holds WHERE held"), 0);
}

TEST(Eviction, DoesNotWalkPastTheSameHeldBlobsAgain) {
  TestFarm farm(/*store_bytes=*/11);
  const BatchId batch = farm.Start(StoredChain());
  for (const char* bytes : {"aaaa", "bbbb", "cccc"}) {
    farm.Pass(absl::Hours(1));
    ASSERT_OK(farm.Put(bytes));
  }
  // Though let go, the art now comes after what was there when it was passed.
  ASSERT_OK(farm.Apply(CancelBatch, batch));
  ASSERT_OK(farm.Put("dddd"));
  EXPECT_TRUE(exists(FileOf(farm, "art")));
  EXPECT_OK(farm.Put("eee"));
}

// Each step is repeated until it succeeds, as a client or a worker would.
void BakeStubbornly(TestFarm& farm, const v1::SubmitRequest& request) {
  while (!farm.Put("art").ok()) continue;
  absl::StatusOr<BatchId> batch;
  while (!batch.ok()) batch = farm.Submit(request);
  while (farm.Describe(*batch).state() == v1::BATCH_STATE_RUNNING) {
    const std::optional<v1::Lease> lease = farm.TryClaim();
    while (lease && absl::IsResourceExhausted(farm.Work(*lease))) continue;
  }
}

TEST(FullDisk, AtAnyWriteSyncOrRenameItPoisonsNothing) {
  int call = 1;
  for (bool fired = true; fired; ++call) {
    SCOPED_TRACE(call);
    TestFarm farm;
    ArmDiskFault(farm.data().root.c_str(), call);
    BakeStubbornly(farm, Request(StoredChain()));
    fired = DiskFaultFired();
    ArmDiskFault("", 0);
    ASSERT_OK(farm.Restart());
    ASSERT_EQ(farm.Number("SELECT count(*) FROM batches"), 1);
    ASSERT_EQ(farm.Describe(BatchId(1)).state(), v1::BATCH_STATE_DONE);
    ASSERT_THAT(farm.Fetch(BatchId(1)), IsChainsResult());
    ASSERT_EQ(farm.Number("SELECT quick_check = 'ok' FROM pragma_quick_check"),
              1);
  }
  EXPECT_GT(call, 50);
}

TEST(DataFolder, IsRefusedOnANetworkFileSystem) {
  TestFarm farm;
  PretendFileSystem(NFS_SUPER_MAGIC);
  EXPECT_THAT(farm.Restart(), FailsWith("network file system (NFS)"));
  PretendFileSystem(0);
  EXPECT_OK(farm.Restart());
}

TEST(JobTable, RefusesANewerSchemaUntouched) {
  const ScratchFolder folder;
  const fs::path file = folder / "jobs.sqlite";
  Connection::Open(file).value()->RunScript("PRAGMA user_version = 99");
  const std::string before = *ReadFile(file);
  EXPECT_THAT(OpenJobTable(file), FailsWith("schema version 99"));
  EXPECT_EQ(*ReadFile(file), before);
}

TEST(JobTable, ItsLogStaysBoundedUnderAReaderThatNeverRests) {
  TestFarm farm;
  const std::jthread reader([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) farm.Number("SELECT count(*) FROM tokens");
  });
  const fs::path log = farm.data().table().native() + "-wal";
  for (int mebibytes = 0; mebibytes < 160; ++mebibytes) {
    ASSERT_OK(farm->table().Write([](Transaction& txn) {
      txn.db.Run(
          "REPLACE INTO tokens VALUES ('', hex(randomblob(1 << 19)), '', 0)");
      return absl::OkStatus();
    }));
    ASSERT_LT(file_size(log), 70 * kMebibyte);
  }
}

}  // namespace
}  // namespace eyebake
