#include "common/sprite_deflate.h"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <queue>
#include <vector>

#include "common/bytes.h"

namespace eyebake {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kSymbols = 286;
constexpr int kEndOfBlock = 256;
constexpr size_t kShortestRun = 3;
constexpr size_t kLongestRun = 258;
// Four codes and a carry then fit one word.
constexpr int kLongestCode = 14;
constexpr size_t kWord = sizeof(uint64_t);

using Counts = std::array<uint32_t, kSymbols>;

struct Code {
  uint32_t bits = 0;
  int length = 0;
};
using Codes = std::array<Code, kSymbols>;

uint32_t Reversed(uint32_t bits, int length) {
  uint32_t reversed = 0;
  for (int i = 0; i < length; ++i) reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}

// Huffman's lengths. At least two symbols must occur.
Codes MeasureCodes(const Counts& counts) {
  using Tree = std::pair<uint32_t, int>;
  std::priority_queue<Tree, std::vector<Tree>, std::greater<>> trees;
  for (int i = 0; i < kSymbols; ++i) {
    if (counts[i] > 0) trees.emplace(counts[i], i);
  }
  std::array<int, 2 * size_t{kSymbols}> parents{};
  for (int parent = kSymbols; trees.size() > 1; ++parent) {
    uint32_t count = 0;
    for (int child = 0; child < 2; ++child) {
      count += trees.top().first;
      parents[trees.top().second] = parent;
      trees.pop();
    }
    trees.emplace(count, parent);
  }
  Codes codes;
  for (int i = 0; i < kSymbols; ++i) {
    for (int up = parents[i]; up != 0; up = parents[up]) ++codes[i].length;
  }
  return codes;
}

Codes ChooseCodes(Counts counts) {
  Codes codes = MeasureCodes(counts);
  // Making the rarest symbols commoner shortens the longest codes.
  for (uint32_t least = 4;
       std::ranges::max(codes, {}, &Code::length).length > kLongestCode;
       least *= 4) {
    for (uint32_t& count : counts)
      count = count > 0 ? std::max(count, least) : 0;
    codes = MeasureCodes(counts);
  }
  uint32_t next = 0;
  for (int length = 1; length <= kLongestCode; ++length, next *= 2) {
    for (Code& code : codes) {
      if (code.length == length) code.bits = Reversed(next++, length);
    }
  }
  return codes;
}

// How deflate says "repeat the last byte `length` times".
struct Run {
  explicit Run(size_t length) {
    const auto beyond = static_cast<uint32_t>(length - kShortestRun);
    const int spare = std::max(static_cast<int>(std::bit_width(beyond)) - 3, 0);
    if (length == kLongestRun) return;
    symbol = kEndOfBlock + 1 + 4 * spare + static_cast<int>(beyond >> spare);
    extra = {beyond & ((1U << spare) - 1), spare};
  }

  int symbol = kSymbols - 1;
  Code extra;
};

// Cuts `bytes` into words to spell out, runs, and single bytes at the end.
void Parse(std::span<const uint8_t> bytes, auto on_word, auto on_run,
           auto on_byte) {
  const auto word_at = [&](size_t at) {
    uint64_t word;
    std::memcpy(&word, &bytes[at], kWord);
    return word;
  };
  size_t at = 0;
  while (at + kWord <= bytes.size()) {
    on_word(&bytes[at]);
    at += kWord;
    if (bytes[at - 1] != 0) continue;
    const size_t start = at;
    while (at + kWord <= bytes.size() && word_at(at) == 0) at += kWord;
    for (size_t left = at - start; left > 0;) {
      const size_t length = left <= kLongestRun
                                ? left
                                : std::min(kLongestRun, left - kShortestRun);
      on_run(Run(length));
      left -= length;
    }
  }
  for (; at < bytes.size(); ++at) on_byte(bytes[at]);
}

Counts CountSymbols(std::span<const uint8_t> bytes) {
  // One tally per place in the word, or equal neighbours would wait in turn.
  std::array<Counts, kWord> tallies{};
  Counts counts{};
  Parse(
      bytes,
      [&](const uint8_t* word) {
        for (size_t i = 0; i < kWord; ++i) ++tallies[i][word[i]];
      },
      [&](Run run) { ++counts[run.symbol]; },
      [&](uint8_t byte) { ++counts[byte]; });
  for (const Counts& tally : tallies) {
    for (int i = 0; i < kEndOfBlock; ++i) counts[i] += tally[i];
  }
  counts[kEndOfBlock] = 1;
  return counts;
}

// Appends at most `most_bits` to a string.
class BitWriter {
 public:
  BitWriter(std::string& out, SpriteDeflater::Carry carry, size_t most_bits)
      : out_(out), carry_(carry) {
    const size_t size = out.size();
    out.resize(size + most_bits / 8 + 2 * kWord);
    next_ = &out[size];
  }

  // Up to 56 bits may be queued between flushes.
  void Queue(Code code) {
    carry_.bits |= uint64_t{code.bits} << carry_.count;
    carry_.count += code.length;
  }

  void Flush() {
    std::memcpy(next_, &carry_.bits, kWord);
    next_ += carry_.count >> 3;
    carry_.bits >>= carry_.count & ~7;
    carry_.count &= 7;
  }

  void Write(Code code) {
    Queue(code);
    Flush();
  }

  SpriteDeflater::Carry Close() {
    out_.resize(next_ - out_.data());
    return carry_;
  }

 private:
  std::string& out_;
  SpriteDeflater::Carry carry_;
  char* next_;
};

constexpr size_t kHeaderBits = 17 + 19 * 3 + (kSymbols + 2) * 4;

// Gives every code's length in four plain bits.
void WriteHeader(const Codes& codes, BitWriter& writer) {
  writer.Write({0b100, 3});  // Not the last block; its own codes.
  writer.Write({kSymbols - 257, 5});
  writer.Write({1, 5});   // Two distances.
  writer.Write({15, 4});  // 19 codes for lengths, the first three unused.
  for (int i = 0; i < 19; ++i) writer.Write({i < 3 ? 0U : 4U, 3});
  for (const Code& code : codes) writer.Write({Reversed(code.length, 4), 4});
  for (int i = 0; i < 2; ++i) writer.Write({Reversed(1, 4), 4});
}

}  // namespace

SpriteDeflater::SpriteDeflater(std::string& out) : out_(out) {
  out_ += "\x78\x01";
}

void SpriteDeflater::AddBlock(std::span<const uint8_t> bytes) {
  if (bytes.empty()) return;
  checksum_ = libdeflate_adler32(checksum_, bytes.data(), bytes.size());
  const Counts counts = CountSymbols(bytes);
  const Codes codes = ChooseCodes(counts);
  constexpr int kMostRunBits = 6;
  size_t most_bits = kHeaderBits;
  for (int i = 0; i < kSymbols; ++i) {
    most_bits += size_t{counts[i]} *
                 (codes[i].length + (i > kEndOfBlock ? kMostRunBits : 0));
  }

  BitWriter writer(out_, carry_, most_bits);
  WriteHeader(codes, writer);
  Parse(
      bytes,
      [&](const uint8_t* word) {
        for (size_t i = 0; i < kWord; ++i) {
          writer.Queue(codes[word[i]]);
          if (i % 4 == 3) writer.Flush();
        }
      },
      [&](Run run) {
        constexpr Code kOneBack{0, 1};
        writer.Queue(codes[run.symbol]);
        writer.Queue(run.extra);
        writer.Write(kOneBack);
      },
      [&](uint8_t byte) { writer.Write(codes[byte]); });
  writer.Write(codes[kEndOfBlock]);
  carry_ = writer.Close();
}

void SpriteDeflater::Finish() {
  constexpr Code kEmptyLastBlock{0b011, 10};
  constexpr Code kPadding{0, 7};
  BitWriter writer(out_, carry_, kEmptyLastBlock.length + kPadding.length);
  writer.Write(kEmptyLastBlock);
  writer.Write(kPadding);
  writer.Close();
  AppendBigEndian(checksum_, out_);
}

}  // namespace eyebake
