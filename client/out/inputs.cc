#include "client/out/inputs.h"

#include <string>

#include "common/digest.h"

namespace eyebake {

uint64_t PathKey(const std::filesystem::path& path) {
  std::error_code ignored;
  const Digest digest =
      Digest::Of(weakly_canonical(absolute(path, ignored), ignored).native());
  return std::stoull(digest.hex().substr(0, 2 * sizeof(uint64_t)), nullptr, 16);
}

}  // namespace eyebake
