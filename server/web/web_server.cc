#include "server/web/web_server.h"

#include <httplib.h>

#include "absl/strings/numbers.h"
#include "server/web/api.h"
#include "server/web/page/assets.h"

namespace eyebake {
namespace {

using httplib::Request;
using httplib::Response;

// A connection holds a thread, and a browser opens some before it needs them.
constexpr size_t kThreads = 64;
constexpr const char* kJson = "application/json";

// set_content() would compress with Brotli at its slowest setting.
void Send(Response& response, std::string body, const std::string& type) {
  const size_t size = body.size();
  response.set_content_provider(
      size, type,
      [body = std::move(body)](size_t offset, size_t length,
                               httplib::DataSink& sink) {
        return offset < body.size() &&
               sink.write(&body[offset],
                          std::min(length, body.size() - offset));
      });
}

int HttpStatus(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kDataLoss:
      return 404;
    default:
      return 503;
  }
}

void SendError(Response& response, const absl::Status& error) {
  response.status = HttpStatus(error);
  if (response.status == 401) response.set_header("WWW-Authenticate", "Bearer");
  Send(response, ErrorJson(error), kJson);
}

absl::Status SendJson(Response& response, absl::StatusOr<std::string> json) {
  RETURN_IF_ERROR(json.status());
  Send(response, *std::move(json), kJson);
  return absl::OkStatus();
}

// Workers wrote these files, so none is given a type that a browser would run.
absl::Status SendFile(Response& response, std::string_view path,
                      absl::StatusOr<UniqueFd> opened) {
  RETURN_IF_ERROR(opened.status());
  const auto file = std::make_shared<UniqueFd>(*std::move(opened));
  ASSIGN_OR_RETURN(const int64_t size, FileSize(file->get()));
  if (size == 0) return absl::OkStatus();
  const char* type = path.ends_with(".png")    ? "image/png"
                     : path.ends_with(".json") ? kJson
                                               : "application/octet-stream";
  response.set_content_provider(
      size, type,
      [file](size_t offset, size_t length, httplib::DataSink& sink) {
        return ForEachPiece(file->get(), offset, length,
                            [&](std::string_view piece) {
                              return sink.write(piece.data(), piece.size())
                                         ? absl::OkStatus()
                                         : absl::CancelledError();
                            })
            .ok();
      });
  return absl::OkStatus();
}

template <typename Number = int>
Number NumberParameter(const Request& request, const char* name) {
  Number value = 0;
  return absl::SimpleAtoi(request.get_param_value(name), &value) ? value : 0;
}

void AddGuardedRoutes(httplib::Server& server, Farm& farm) {
  const auto api = std::make_shared<Api>(farm);
  const auto route = [&](const char* pattern, auto handler) {
    server.Get(pattern, [&farm, handler](const Request& in, Response& out) {
      absl::Status status =
          farm.gate()
              .Admit(in.get_header_value("Authorization"),
                     {Role::kPerson, Role::kAdmin, Role::kViewer})
              .status();
      if (status.ok()) status = handler(in, out);
      if (!status.ok()) SendError(out, status);
    });
  };
  route("/metrics", [&farm](const Request&, Response& out) -> absl::Status {
    ASSIGN_OR_RETURN(const FarmLevels levels, farm.Levels());
    Send(out, farm.metrics().Render(levels), "text/plain; version=0.0.4");
    return absl::OkStatus();
  });
  route("/api/overview", [api](const Request&, Response& out) {
    return SendJson(out, api->Overview());
  });
  route("/api/batches", [api](const Request& in, Response& out) {
    return SendJson(out, api->BatchList(NumberParameter<int64_t>(in, "before"),
                                        NumberParameter(in, "limit")));
  });
  route("/api/batches/([^/]+)", [api](const Request& in, Response& out) {
    return SendJson(out, api->Batch(in.matches.str(1)));
  });
  route("/api/batches/([^/]+)/units/([^/]+)",
        [api](const Request& in, Response& out) {
          return SendJson(out, api->Unit(in.matches.str(1), in.matches.str(2)));
        });
  route("/api/batches/([^/]+)/files/(.+)", [&farm](const Request& in,
                                                   Response& out) {
    const std::string path = in.matches.str(2);
    return SendFile(out, path, OpenBatchFile(farm, in.matches.str(1), path));
  });
}

// The page's own code and the health check tell nothing about the farm.
void AddOpenRoutes(httplib::Server& server) {
  server.Get("/healthz", [](const Request&, Response& out) {
    Send(out, "ok\n", "text/plain");
  });
  server.Get(".*", [](const Request& in, Response& out) {
    const std::span<const Asset> assets = PageAssets();
    const auto asset = std::ranges::find(assets, in.path, &Asset::path);
    if (asset == assets.end()) return SendError(out, NotFound("no such page"));
    Send(out, std::string(asset->bytes), std::string(asset->content_type));
  });
}

// Another site can point its own name at 127.0.0.1, and its pages then count
// as ours. Its name still stands in the Host header.
absl::Status CheckRequest(const Request& request, bool local_hosts_only) {
  // std::regex, which matches the routes, recurses once per character.
  constexpr size_t kMaxPathBytes = 2048;
  if (request.path.size() > kMaxPathBytes) {
    return InvalidArgument("the path is over {} bytes long", kMaxPathBytes);
  }
  if (request.method != "GET" && request.method != "HEAD") {
    return InvalidArgument("the page only reads; use GET");
  }
  if (request.has_header("Range")) {
    return InvalidArgument("ranges are not served; ask for the whole file");
  }
  if (!local_hosts_only) return absl::OkStatus();
  const auto host = Endpoint::Parse(request.get_header_value("Host"), 0);
  if (host.ok() && host->is_local() && !host->is_unix()) {
    return absl::OkStatus();
  }
  return PermissionDenied("this farm has no tokens; open it as localhost");
}

void Configure(httplib::Server& server, bool local_hosts_only) {
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // One request to a connection. httplib leaves a refused request's body
  // unread, and would take it for the next request, whose Host the sender could
  // choose.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(2);
  server.set_tcp_nodelay(true);
  // httplib's default, SO_REUSEPORT, would let a second server share the port.
  server.set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; img-src 'self' blob: data:; "
        "connect-src 'self' blob:; frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([=](const Request& in, Response& out) {
    const absl::Status status = CheckRequest(in, local_hosts_only);
    if (status.ok()) return httplib::Server::HandlerResponse::Unhandled;
    SendError(out, status);
    return httplib::Server::HandlerResponse::Handled;
  });
}

}  // namespace

absl::StatusOr<std::unique_ptr<WebServer>> WebServer::Start(
    Farm& farm, Endpoint address, const std::optional<DataFolder>& tls) {
  std::unique_ptr<httplib::Server> server =
      tls ? std::make_unique<httplib::SSLServer>(tls->certificate().c_str(),
                                                 tls->private_key().c_str())
          : std::make_unique<httplib::Server>();
  if (!server->is_valid()) {
    return FailedPrecondition(
        "cannot use the certificate in {}; make it again with "
        "`eyebake-server cert`",
        tls->tls().native());
  }
  Configure(*server, address.is_local() && !farm.gate().tokens_required());
  AddGuardedRoutes(*server, farm);
  AddOpenRoutes(*server);

  const int port = address.port == 0 ? server->bind_to_any_port(address.host)
                   : server->bind_to_port(address.host, address.port)
                       ? address.port
                       : -1;
  if (port < 0) {
    return Unavailable(
        "cannot listen on {}; is another server there? Give --http another "
        "address, or off",
        address.ToString());
  }
  address.port = port;
  return std::unique_ptr<WebServer>(
      new WebServer(std::move(server), port,
                    (tls ? "https://" : "http://") + address.ToString()));
}

WebServer::WebServer(std::unique_ptr<httplib::Server> server, int port,
                     std::string url)
    : server_(std::move(server)),
      port_(port),
      url_(std::move(url)),
      thread_([this] { server_->listen_after_bind(); }) {
  // stop() does nothing to a server that has not begun.
  while (!server_->is_running()) std::this_thread::yield();
}

WebServer::~WebServer() {
  server_->stop();
  thread_.join();
}

}  // namespace eyebake
