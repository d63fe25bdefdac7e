// Compresses a sprite sheet's filtered rows into a zlib stream (RFC 1950,
// 1951).
//
// Those rows are long runs of zeros between stretches of small, noisy numbers,
// so runs and a Huffman code are all that pays. A general compressor spends
// most of its time looking for matches that are not there.

#ifndef EYEBAKE_COMMON_SPRITE_DEFLATE_H_
#define EYEBAKE_COMMON_SPRITE_DEFLATE_H_

#include <cstdint>
#include <span>
#include <string>

namespace eyebake {

class SpriteDeflater {
 public:
  // The stream is appended to `out`, which must outlive this.
  explicit SpriteDeflater(std::string& out);

  // Each call's bytes get a code of their own, which takes 150 bytes.
  void AddBlock(std::span<const uint8_t> bytes);
  void Finish();

  // What is written of a byte that is not yet full.
  struct Carry {
    uint64_t bits = 0;
    int count = 0;
  };

 private:
  std::string& out_;
  Carry carry_;
  uint32_t checksum_ = 1;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_SPRITE_DEFLATE_H_
