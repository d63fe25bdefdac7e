// The farm's own TLS certificate.

#ifndef EYEBAKE_SERVER_ACCESS_CERTIFICATE_H_
#define EYEBAKE_SERVER_ACCESS_CERTIFICATE_H_

#include <span>
#include <string>

#include "server/store/data_folder.h"

namespace eyebake {

// Writes a self-signed certificate and its key, good for ten years, for
// `hosts` (names or IP addresses) and for loopback. Clients trust it by --ca.
absl::Status MakeCertificate(const DataFolder& data,
                             std::span<const std::string> hosts);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_ACCESS_CERTIFICATE_H_
