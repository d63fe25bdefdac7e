#include "server/commands/serve.h"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "absl/time/clock.h"
#include "common/byte_size.h"
#include "common/daemon/daemon.h"
#include "common/rpc/status_json.h"
#include "server/rpc/rpc_server.h"
#include "server/table/batches.h"
#include "server/web/web_server.h"

namespace eyebake {
namespace {

struct Listeners {
  Endpoint rpc;
  std::optional<Endpoint> http;
  // Set when TLS and tokens are on.
  std::optional<DataFolder> tls;
};

absl::StatusOr<Listeners> PlanListeners(const ServeOptions& options) {
  Listeners plan;
  ASSIGN_OR_RETURN(plan.rpc, Endpoint::Parse(options.listen, kDefaultFarmPort));
  if (options.http != "off") {
    ASSIGN_OR_RETURN(plan.http,
                     Endpoint::Parse(options.http, kDefaultPagePort));
  }
  if (options.insecure || options.embedded) return plan;

  const DataFolder data{options.data};
  std::error_code ignored;
  if (exists(data.certificate(), ignored)) {
    plan.tls = data;
  } else if (!plan.rpc.is_local() || (plan.http && !plan.http->is_local())) {
    return FailedPrecondition(
        "other machines could reach this farm, so it needs TLS and tokens: run "
        "`eyebake-server cert --data {} HOSTNAME` first, or give --insecure to "
        "let anyone on the network use it",
        options.data);
  }
  return plan;
}

absl::StatusOr<std::unique_ptr<Farm>> OpenFarm(const ServeOptions& options,
                                               bool tokens_required) {
  ASSIGN_OR_RETURN(const int64_t capacity, ParseByteSize(options.store_size));
  ASSIGN_OR_RETURN(
      auto farm,
      Farm::Open(
          {.data = {options.data},
           .store = {.capacity_bytes = capacity},
           .leases = {.term = absl::Seconds(options.lease_seconds),
                      .first_time_limit = absl::Seconds(options.job_seconds)},
           .tokens_required = tokens_required,
           .clock = absl::Now}));
  if (options.embedded) {
    RETURN_IF_ERROR(farm->table().Write([](Transaction& txn) {
      AbandonBatches(txn);
      return absl::OkStatus();
    }));
  }
  return farm;
}

}  // namespace

absl::Status Serve(const ServeOptions& options) {
  BecomeDaemon(/*quiet=*/options.embedded);
  ASSIGN_OR_RETURN(const Listeners plan, PlanListeners(options));
  ASSIGN_OR_RETURN(const auto farm, OpenFarm(options, plan.tls.has_value()));
  std::unique_ptr<WebServer> web;
  if (plan.http) {
    ASSIGN_OR_RETURN(web, WebServer::Start(*farm, *plan.http, plan.tls));
  }
  ASSIGN_OR_RETURN(const auto rpc, RpcServer::Start(*farm, plan.rpc, plan.tls,
                                                    web ? web->port() : 0));
  fmt::print("{}\n", JsonText({{"listen", rpc->address().ToString()},
                               {"http", web ? web->url() : ""}}));
  std::fflush(stdout);
  spdlog::info("serving {} on {}, {}", options.data, rpc->address().ToString(),
               plan.tls ? "with TLS and tokens" : "without tokens");

  while (!AwaitStopSignal(absl::Seconds(1))) {
    if (const absl::Status status = farm->Tick(); !status.ok()) {
      spdlog::error("{}", Message(status));
    }
  }
  spdlog::info("stopping");
  return absl::OkStatus();
}

}  // namespace eyebake
