#include "common/rpc/farm_channel.h"

#include <grpc/grpc.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "common/files.h"
#include "common/rpc/endpoint.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr int64_t kMaxCredentialBytes = 1 << 20;

// Whatever keeps it from being read is the caller's to mend, not the farm's.
absl::StatusOr<std::string> ReadCredential(std::string_view flag,
                                           const std::string& file) {
  absl::StatusOr<std::string> text = ReadFile(file, kMaxCredentialBytes);
  if (text.ok()) return text;
  return InvalidArgument("{} {}", flag, Message(text.status()));
}

absl::StatusOr<std::string> ReadToken(const FarmAddress& address) {
  std::string token;
  if (!address.token_file.empty()) {
    ASSIGN_OR_RETURN(token, ReadCredential("--token-file", address.token_file));
  } else if (const char* variable = std::getenv("EYEBAKE_TOKEN")) {
    token = variable;
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (token.starts_with(kByteOrderMark)) token.erase(0, kByteOrderMark.size());
  absl::StripAsciiWhitespace(&token);
  if (!std::ranges::all_of(token, absl::ascii_isgraph)) {
    return InvalidArgument(
        "{} does not hold a token; it should be the one line that "
        "`eyebake-server token add` printed",
        address.token_file.empty() ? "EYEBAKE_TOKEN" : address.token_file);
  }
  return token;
}

grpc::ChannelArguments Arguments() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // A farm is on the team's own network, which a web proxy would not reach.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // A long download would otherwise grow the read buffer to 4 MiB.
  arguments.SetInt(GRPC_ARG_TCP_MAX_READ_CHUNK_SIZE, 256 << 10);
  // The default back-off grows to two minutes: far longer than a restart.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  // Notices a server that vanished without closing the connection.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 20000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return arguments;
}

}  // namespace

void InitGrpc() {
  // Debian builds Abseil with this debugging aid, which takes one lock of the
  // whole process for each of gRPC's.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc_init();
}

absl::StatusOr<FarmChannel> FarmChannel::Open(const FarmAddress& address) {
  InitGrpc();
  FarmChannel farm;
  ASSIGN_OR_RETURN(const Endpoint endpoint,
                   Endpoint::Parse(address.server, kDefaultFarmPort));
  farm.server_ = endpoint.ToString();
  // File permissions guard a Unix socket. An embedded farm listens on one, and
  // must work whatever credentials the environment holds for another farm.
  if (!endpoint.is_unix()) {
    ASSIGN_OR_RETURN(farm.token_, ReadToken(address));
    farm.secure_ = !address.ca_file.empty() || !farm.token_.empty();
  }

  auto credentials = grpc::InsecureChannelCredentials();
  if (farm.secure_) {
    grpc::SslCredentialsOptions tls;
    if (!address.ca_file.empty()) {
      ASSIGN_OR_RETURN(tls.pem_root_certs,
                       ReadCredential("--ca", address.ca_file));
      if (tls.pem_root_certs.find("BEGIN CERTIFICATE") == std::string::npos) {
        return InvalidArgument(
            "{} is not a PEM certificate; use the farm's tls/cert.pem",
            address.ca_file);
      }
    }
    credentials = grpc::SslCredentials(tls);
  }
  farm.channel_ =
      grpc::CreateCustomChannel(farm.server_, credentials, Arguments());
  return farm;
}

std::unique_ptr<grpc::ClientContext> FarmChannel::NewContext(
    absl::Duration timeout) const {
  auto context = std::make_unique<grpc::ClientContext>();
  if (timeout != absl::InfiniteDuration()) {
    context->set_deadline(absl::ToChronoTime(absl::Now() + timeout));
  }
  if (!token_.empty()) {
    context->AddMetadata("authorization", "Bearer " + token_);
  }
  return context;
}

absl::Status FromGrpc(const grpc::Status& status) {
  switch (status.error_code()) {
    case grpc::StatusCode::CANCELLED:
    case grpc::StatusCode::DEADLINE_EXCEEDED:
      return absl::UnavailableError(status.error_message());
    default:
      return {static_cast<absl::StatusCode>(status.error_code()),
              status.error_message()};
  }
}

absl::Status RetryWhileUnavailable(const std::function<absl::Status()>& call,
                                   const std::function<bool()>& keep_trying) {
  for (absl::Duration pause = absl::Milliseconds(20);;
       pause = std::min(2 * pause, absl::Milliseconds(500))) {
    absl::Status status = call();
    if (!absl::IsUnavailable(status) || !keep_trying()) return status;
    absl::SleepFor(pause);
  }
}

}  // namespace eyebake
