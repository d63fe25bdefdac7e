// Serves the farm's page, its API and /metrics over HTTP.

#ifndef EYEBAKE_SERVER_WEB_WEB_SERVER_H_
#define EYEBAKE_SERVER_WEB_WEB_SERVER_H_

#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "common/rpc/endpoint.h"
#include "server/farm/farm.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace eyebake {

// Serves from Start until it is destroyed.
class WebServer {
 public:
  // With `tls`, that folder's certificate is used.
  static absl::StatusOr<std::unique_ptr<WebServer>> Start(
      Farm& farm, Endpoint address, const std::optional<DataFolder>& tls);
  ~WebServer();

  int port() const { return port_; }
  const std::string& url() const { return url_; }

 private:
  WebServer(std::unique_ptr<httplib::Server> server, int port, std::string url);

  const std::unique_ptr<httplib::Server> server_;
  const int port_;
  const std::string url_;
  std::thread thread_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_WEB_WEB_SERVER_H_
