#include "server/access/certificate.h"

#include <arpa/inet.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "common/digest.h"
#include "common/status.h"

namespace eyebake {
namespace {

template <typename T, auto kFree>
using Owned = std::unique_ptr<T, decltype([](T* object) { kFree(object); })>;

constexpr int kValidDays = 730;

// An entry of the subjectAltName extension, in OpenSSL's notation.
absl::StatusOr<std::string> AlternativeName(const std::string& host) {
  in6_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1 ||
      inet_pton(AF_INET6, host.c_str(), &address) == 1) {
    return "IP:" + host;
  }
  if (host.empty() || !std::ranges::all_of(host, [](char c) {
        return absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
      })) {
    return InvalidArgument(
        "'{}' is not a host name or an IP address; leave out any port", host);
  }
  return "DNS:" + host;
}

bool AddExtension(X509* certificate, int id, const std::string& value) {
  X509V3_CTX context;
  X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
  const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
      X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
  return extension && X509_add_ext(certificate, extension.get(), -1) == 1;
}

bool FillAndSign(X509* certificate, EVP_PKEY* key, const std::string& names) {
  X509_NAME* subject = X509_get_subject_name(certificate);
  // With names of their own, an old one and a new one can share a --ca file.
  const std::string name = "eyebake farm " + RandomToken().substr(0, 8);
  const auto* label = reinterpret_cast<const unsigned char*>(name.c_str());
  // Valid since yesterday, for clients whose clocks are behind.
  return X509_set_version(certificate, X509_VERSION_3) &&
         ASN1_INTEGER_set_int64(X509_get_serialNumber(certificate),
                                time(nullptr)) &&
         X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) &&
         X509_time_adj_ex(X509_getm_notAfter(certificate), kValidDays, 0,
                          nullptr) &&
         X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC, label, -1, -1,
                                    0) &&
         X509_set_issuer_name(certificate, subject) &&
         X509_set_pubkey(certificate, key) &&
         AddExtension(certificate, NID_subject_alt_name, names) &&
         // Trusting it must not let it vouch for other sites.
         AddExtension(certificate, NID_basic_constraints,
                      "critical,CA:FALSE") &&
         AddExtension(certificate, NID_ext_key_usage, "serverAuth") &&
         X509_sign(certificate, key, EVP_sha256()) > 0;
}

std::string_view Contents(BIO* memory) {
  char* data = nullptr;
  const size_t size = BIO_ctrl(memory, BIO_CTRL_INFO, 0, &data);
  return {data, size};
}

absl::Time ToTime(const ASN1_TIME* time) {
  std::tm parts{};
  ASN1_TIME_to_tm(time, &parts);
  return absl::FromTM(parts, absl::UTCTimeZone());
}

std::vector<std::string> HostsOf(const X509* certificate) {
  const Owned<GENERAL_NAMES, GENERAL_NAMES_free> names(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(
          certificate, NID_subject_alt_name, nullptr, nullptr)));
  std::vector<std::string> hosts;
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME& name = *sk_GENERAL_NAME_value(names.get(), i);
    if (name.type == GEN_DNS) {
      hosts.emplace_back(name.d.dNSName->data,
                         name.d.dNSName->data + name.d.dNSName->length);
    } else if (name.type == GEN_IPADD) {
      std::array<char, INET6_ADDRSTRLEN> text{};
      const int family =
          name.d.iPAddress->length == sizeof(in6_addr) ? AF_INET6 : AF_INET;
      inet_ntop(family, name.d.iPAddress->data, text.data(), text.size());
      hosts.emplace_back(text.data());
    }
  }
  return hosts;
}

}  // namespace

absl::Status MakeCertificate(const DataFolder& data,
                             std::span<const std::string> hosts) {
  std::set<std::string> names = {"DNS:localhost", "IP:127.0.0.1", "IP:::1"};
  for (const std::string& host : hosts) {
    ASSIGN_OR_RETURN(const std::string name, AlternativeName(host));
    names.insert(name);
  }
  const Owned<EVP_PKEY, EVP_PKEY_free> key(
      EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Owned<X509, X509_free> certificate(X509_new());
  const Owned<BIO, BIO_free> key_pem(BIO_new(BIO_s_mem()));
  const Owned<BIO, BIO_free> certificate_pem(BIO_new(BIO_s_mem()));
  if (!key ||
      !FillAndSign(certificate.get(), key.get(), absl::StrJoin(names, ",")) ||
      !PEM_write_bio_PrivateKey(key_pem.get(), key.get(), nullptr, nullptr, 0,
                                nullptr, nullptr) ||
      !PEM_write_bio_X509(certificate_pem.get(), certificate.get())) {
    return Internal("OpenSSL could not make the certificate");
  }
  RETURN_IF_ERROR(WriteSecretFile(data.private_key(), Contents(key_pem.get())));
  return WriteFile(data.certificate(), Contents(certificate_pem.get()));
}

absl::StatusOr<CertificateFacts> ReadCertificate(const DataFolder& data) {
  ASSIGN_OR_RETURN(const std::string pem, ReadFile(data.certificate()));
  const Owned<BIO, BIO_free> source(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  const Owned<X509, X509_free> certificate(
      PEM_read_bio_X509(source.get(), nullptr, nullptr, nullptr));
  if (!certificate) {
    return InvalidArgument(
        "{} is not a PEM certificate; make one with `eyebake-server cert "
        "HOSTNAME`",
        data.certificate().native());
  }
  return CertificateFacts{HostsOf(certificate.get()),
                          ToTime(X509_get0_notBefore(certificate.get())),
                          ToTime(X509_get0_notAfter(certificate.get()))};
}

std::optional<std::string> RenewalWarning(absl::Time end, absl::Time now) {
  constexpr int kDaysOfNotice = 60;
  const int64_t days = (end - now) / absl::Hours(24);
  if (days >= kDaysOfNotice) return std::nullopt;
  return fmt::format(
      "the farm's certificate {}; its admin must run `eyebake-server cert "
      "--renew`",
      end > now ? fmt::format("ends in {} days", days) : "has ended");
}

}  // namespace eyebake
