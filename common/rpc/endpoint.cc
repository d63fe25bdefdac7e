#include "common/rpc/endpoint.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "common/status.h"

namespace eyebake {

absl::StatusOr<Endpoint> Endpoint::Parse(std::string_view text,
                                         int default_port) {
  if (text.starts_with("unix:")) return Endpoint{std::string(text)};
  Endpoint endpoint{std::string(text), default_port};
  std::string& host = endpoint.host;
  bool valid = !text.empty();
  if (const size_t colon = host.rfind(':');
      colon != std::string::npos && !host.ends_with(']')) {
    valid = absl::SimpleAtoi(host.substr(colon + 1), &endpoint.port);
    host.resize(colon);
  }
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (host.empty()) host = "127.0.0.1";
  valid = valid && endpoint.port >= 0 && endpoint.port <= 65535 &&
          std::ranges::all_of(host, [bracketed](char c) {
            return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_' ||
                   (bracketed && c == ':');
          });
  if (!valid) {
    return InvalidArgument(
        "'{}' is not an address; write HOST:PORT, such as localhost:{}", text,
        default_port);
  }
  return endpoint;
}

bool Endpoint::is_local() const {
  in_addr address{};
  return is_unix() || absl::EqualsIgnoreCase(host, "localhost") ||
         host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> 24 == 127);
}

std::string Endpoint::ToString() const {
  if (is_unix()) return host;
  return host.find(':') == std::string::npos
             ? fmt::format("{}:{}", host, port)
             : fmt::format("[{}]:{}", host, port);
}

}  // namespace eyebake
