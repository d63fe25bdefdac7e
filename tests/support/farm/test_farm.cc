#include "tests/support/farm/test_farm.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "common/version/version.h"
#include "server/table/batches.h"

namespace eyebake {

v1::SubmitRequest Request(const std::vector<Step>& steps,
                          const std::string& owner) {
  v1::SubmitRequest request;
  request.set_request_id(RandomToken());
  request.set_owner(owner);
  for (const Step& step : steps) {
    v1::Node& node = *request.add_nodes();
    node.set_kind(v1::JOB_KIND_RECONSTRUCT);
    node.set_settings(step.name);
    node.set_label(step.name);
    node.set_path_prefix(fmt::format("{}/", request.nodes_size() - 1));
    node.mutable_memory()->set_estimate_bytes(step.estimate_bytes);
    node.mutable_memory()->set_profile("test");
    if (!step.art.empty()) {
      node.add_inputs()->set_digest(Digest::Of(step.art).hex());
    }
    for (const auto* sources : {&step.needs, &step.can_do_without}) {
      for (const int source : *sources) {
        v1::Node::Input& input = *node.add_inputs();
        input.mutable_output()->set_node(source);
        input.mutable_output()->set_name("out");
        input.set_optional(sources == &step.can_do_without);
      }
    }
  }
  return request;
}

std::vector<Step> Steps(const std::string& name, int count,
                        int64_t estimate_bytes) {
  std::vector<Step> steps(count, {.estimate_bytes = estimate_bytes});
  for (int i = 0; i < count; ++i) steps[i].name = fmt::format("{} {}", name, i);
  return steps;
}

std::string ResultOf(const std::string& name,
                     const std::vector<std::string>& inputs) {
  return fmt::format("{}({})", name, fmt::join(inputs, ","));
}

v1::WorkerState WorkerNamed(const std::string& name, int64_t budget_bytes) {
  v1::WorkerState worker;
  worker.set_id(name);
  worker.set_name(name);
  worker.set_engine_version(std::string(EngineVersion()));
  worker.set_budget_bytes(budget_bytes);
  return worker;
}

TestFarm::TestFarm(int64_t store_bytes, bool tokens_required)
    : options_{.data = {folder_ / "farm"},
               .store = {.capacity_bytes = store_bytes},
               .leases = {.term = kLeaseTerm},
               .tokens_required = tokens_required,
               .clock = [this] { return absl::FromUnixMillis(now_ms_); }} {
  spdlog::set_level(spdlog::level::err);
  CHECK(Restart().ok());
}

absl::Status TestFarm::Restart() {
  farm_.reset();
  ASSIGN_OR_RETURN(farm_, Farm::Open(options_));
  return absl::OkStatus();
}

void TestFarm::Pass(absl::Duration time) {
  CHECK(farm_->Tick().ok());
  now_ms_ += absl::ToInt64Milliseconds(time);
  CHECK(farm_->Tick().ok());
}

absl::Status TestFarm::Put(const std::string& bytes) {
  const BlobRef blob{Digest::Of(bytes), std::ssize(bytes)};
  return farm_->store().Put({&blob, 1}, [&] { return bytes; });
}

absl::StatusOr<std::string> TestFarm::Get(const std::string& digest) {
  ASSIGN_OR_RETURN(const Digest parsed, Digest::Parse(digest));
  ASSIGN_OR_RETURN(const UniqueFd file, farm_->store().Open(parsed));
  ASSIGN_OR_RETURN(const int64_t size, FileSize(file.get()));
  return ReadAt(file.get(), 0, size);
}

absl::StatusOr<BatchId> TestFarm::Submit(const v1::SubmitRequest& request) {
  return farm_->Submit(request, request.owner());
}

BatchId TestFarm::Start(const std::vector<Step>& steps,
                        const std::string& owner) {
  for (const Step& step : steps) CHECK(step.art.empty() || Put(step.art).ok());
  return Submit(Request(steps, owner)).value();
}

absl::Status TestFarm::Apply(void (*change)(Transaction&, BatchId),
                             BatchId batch) {
  return farm_->table().Write([&](Transaction& txn) {
    change(txn, batch);
    return absl::OkStatus();
  });
}

std::optional<v1::Lease> TestFarm::Claim(const v1::WorkerState& worker,
                                         int wait_ms) {
  v1::ClaimRequest request;
  *request.mutable_worker() = worker;
  request.set_wait_ms(wait_ms);
  const v1::ClaimResponse response =
      farm_->dispatcher().Claim(request, "", [] { return false; }).value();
  if (!response.has_lease()) return std::nullopt;
  return response.lease();
}

v1::Lease TestFarm::Claim(const v1::WorkerState& worker) {
  return Claim(worker, 30'000).value();
}

std::optional<v1::Lease> TestFarm::TryClaim(const v1::WorkerState& worker) {
  return Claim(worker, 0);
}

absl::Status TestFarm::Work(const v1::Lease& lease, int64_t peak_bytes) {
  std::vector<std::string> inputs;
  for (const v1::NamedBlob& input : lease.job().inputs()) {
    absl::StatusOr<std::string> bytes = Get(input.blob().digest());
    if (!bytes.ok()) return Fail(lease, v1::OUTCOME_LOST_INPUT);
    inputs.push_back(*std::move(bytes));
  }
  const std::string result = ResultOf(lease.job().settings(), inputs);
  if (!Put(result).ok()) return Fail(lease, v1::OUTCOME_STORAGE);
  v1::Report report;
  report.set_lease(lease.token());
  report.set_outcome(v1::OUTCOME_DONE);
  report.set_peak_bytes(peak_bytes);
  v1::NamedBlob& output = *report.mutable_result()->add_outputs();
  output.set_name("out");
  output.set_published(true);
  output.mutable_blob()->set_digest(Digest::Of(result).hex());
  output.mutable_blob()->set_size(std::ssize(result));
  return farm_->dispatcher().Finish(report).status();
}

absl::Status TestFarm::Fail(const v1::Lease& lease, v1::Outcome outcome) {
  v1::Report report;
  report.set_lease(lease.token());
  report.set_outcome(outcome);
  report.set_error("it went wrong");
  report.set_log("its last words");
  return farm_->dispatcher().Finish(report).status();
}

std::vector<std::string> TestFarm::WorkAll() {
  std::vector<std::string> labels;
  while (Number("SELECT count(*) FROM jobs WHERE state = 'queued'") > 0) {
    const v1::Lease lease = Claim();
    if (Work(lease).ok()) labels.push_back(lease.label());
  }
  return labels;
}

v1::Batch TestFarm::Describe(BatchId batch) {
  return farm_->Describe(batch).value();
}

v1::ListJobsResponse TestFarm::Jobs(BatchId batch) {
  const auto list = [&](Connection& db) { return ListJobs(db, batch, {}); };
  return farm_->table().Read(list).value();
}

std::map<std::string, std::string> TestFarm::Fetch(BatchId batch) {
  const auto list = [&](Connection& db) { return ListFiles(db, batch); };
  while (true) {
    CHECK(Apply(BeginFetch, batch).ok());
    WorkAll();
    const v1::Manifest manifest = farm_->table().Read(list).value();
    std::map<std::string, std::string> files;
    for (const v1::NamedBlob& file : manifest.files()) {
      const absl::StatusOr<std::string> bytes = Get(file.blob().digest());
      if (bytes.ok()) files[file.name()] = *bytes;
    }
    if (std::ssize(files) < manifest.files_size()) continue;
    CHECK(Apply(EndFetch, batch).ok());
    return files;
  }
}

int64_t TestFarm::Number(const char* sql) {
  const auto query = [&](Connection& db) { return db.Number(sql); };
  return farm_->table().Read(query).value();
}

}  // namespace eyebake
