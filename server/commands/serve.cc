#include "server/commands/serve.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "absl/time/clock.h"
#include "common/byte_size.h"
#include "common/daemon/daemon.h"
#include "common/json/json.h"
#include "common/rpc/status_json.h"
#include "server/access/certificate.h"
#include "server/rpc/rpc_server.h"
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

absl::StatusOr<std::unique_ptr<Farm>> OpenFarm(
    const ServeOptions& options, const std::optional<DataFolder>& tls) {
  std::optional<absl::Time> certificate_end;
  if (tls) {
    ASSIGN_OR_RETURN(const CertificateFacts certificate, ReadCertificate(*tls));
    certificate_end = certificate.end;
    if (certificate.end - certificate.start > kLongestAcceptedTerm) {
      spdlog::warn(
          "Apple's systems refuse a certificate that lasts as long as this "
          "farm's; `eyebake-server cert --renew` makes a shorter one");
    }
  }
  return Farm::Open(
      {.data = {options.data},
       .store = {.capacity_bytes = options.store_bytes},
       .leases = {.term = absl::Seconds(options.lease_seconds),
                  .first_time_limit = absl::Seconds(options.job_seconds)},
       .tokens_required = tls.has_value(),
       .embedded = options.embedded,
       .certificate_end = certificate_end,
       .clock = absl::Now});
}

// Logs a fault or a warning when it is new, not for as long as it lasts.
void TickUntilStopped(Farm& farm) {
  absl::Status last_status;
  std::optional<std::string> last_warning;
  do {
    const absl::Status status = farm.Tick();
    if (std::exchange(last_status, status) != status && !status.ok()) {
      spdlog::error("{}", Message(status));
    }
    const std::optional<std::string> warning = farm.Warning();
    if (std::exchange(last_warning, warning) != warning && warning) {
      spdlog::warn("{}", *warning);
    }
  } while (!AwaitStopSignal(absl::Seconds(1)));
}

}  // namespace

absl::Status Serve(const ServeOptions& options) {
  BecomeDaemon(/*quiet=*/options.embedded);
  ASSIGN_OR_RETURN(const Listeners plan, PlanListeners(options));
  ASSIGN_OR_RETURN(const auto farm, OpenFarm(options, plan.tls));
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

  TickUntilStopped(*farm);
  spdlog::info("stopping");
  return absl::OkStatus();
}

}  // namespace eyebake
