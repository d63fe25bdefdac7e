// SHA-256 digests, the names of blobs.

#ifndef EYEBAKE_COMMON_DIGEST_H_
#define EYEBAKE_COMMON_DIGEST_H_

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

struct evp_md_ctx_st;

namespace eyebake {

// Always 64 lower-case hexadecimal digits, so it is safe as a file name.
class Digest {
 public:
  static constexpr size_t kHexDigits = 64;

  static Digest Of(std::string_view bytes);
  // Of a whole file, read in pieces.
  static absl::StatusOr<Digest> OfFile(int fd);
  static absl::StatusOr<Digest> Parse(std::string_view hex);

  const std::string& hex() const { return hex_; }

  friend auto operator<=>(const Digest&, const Digest&) = default;

 private:
  friend class Hasher;
  explicit Digest(std::string hex) : hex_(std::move(hex)) {}

  std::string hex_;
};

struct BlobRef {
  Digest digest;
  int64_t size = 0;
};

class Hasher {
 public:
  Hasher();

  void Add(std::string_view bytes);
  // Call it once.
  Digest Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

// 128 random bits in hexadecimal, fit for a secret.
std::string RandomToken();

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_DIGEST_H_
