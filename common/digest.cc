#include "common/digest.h"

#include <openssl/evp.h>
#include <sys/random.h>

#include <array>

#include "absl/strings/escaping.h"
#include "common/files.h"
#include "common/status.h"

namespace eyebake {

Digest Digest::Of(std::string_view bytes) {
  Hasher hasher;
  hasher.Add(bytes);
  return hasher.Finish();
}

absl::StatusOr<Digest> Digest::OfFile(int fd) {
  ASSIGN_OR_RETURN(const int64_t size, FileSize(fd));
  Hasher hasher;
  RETURN_IF_ERROR(ForEachPiece(fd, 0, size, [&](std::string_view piece) {
    hasher.Add(piece);
    return absl::OkStatus();
  }));
  return hasher.Finish();
}

absl::StatusOr<Digest> Digest::Parse(std::string_view hex) {
  if (hex.size() != kHexDigits ||
      hex.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    return InvalidArgument("a digest is 64 lower-case hexadecimal digits");
  }
  return Digest(std::string(hex));
}

Hasher::Hasher() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  // Looking the algorithm up costs more than hashing a small blob.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  CHECK(EVP_DigestInit_ex(context_.get(), sha256, nullptr) == 1);
}

void Hasher::Add(std::string_view bytes) {
  CHECK(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
}

Digest Hasher::Finish() {
  std::array<char, Digest::kHexDigits / 2> bytes;
  CHECK(EVP_DigestFinal_ex(context_.get(),
                           reinterpret_cast<unsigned char*>(bytes.data()),
                           nullptr) == 1);
  return Digest(absl::BytesToHexString({bytes.data(), bytes.size()}));
}

std::string RandomToken() {
  std::array<char, 16> bytes;
  CHECK(getentropy(bytes.data(), bytes.size()) == 0);
  return absl::BytesToHexString({bytes.data(), bytes.size()});
}

}  // namespace eyebake
