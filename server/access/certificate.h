// The farm's own TLS certificate.

#ifndef EYEBAKE_SERVER_ACCESS_CERTIFICATE_H_
#define EYEBAKE_SERVER_ACCESS_CERTIFICATE_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "server/store/data_folder.h"

namespace eyebake {

// Apple's systems refuse a certificate that lasts longer.
inline constexpr absl::Duration kLongestAcceptedTerm = absl::Hours(825 * 24);

// Writes a self-signed certificate and its key, good for two years, for
// `hosts` (names or IP addresses) and for loopback. Clients trust it by --ca.
absl::Status MakeCertificate(const DataFolder& data,
                             std::span<const std::string> hosts);

struct CertificateFacts {
  std::vector<std::string> hosts;
  absl::Time start;
  absl::Time end;
};

absl::StatusOr<CertificateFacts> ReadCertificate(const DataFolder& data);

// From 60 days before a certificate's `end`. The text changes once a day.
std::optional<std::string> RenewalWarning(absl::Time end, absl::Time now);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_ACCESS_CERTIFICATE_H_
