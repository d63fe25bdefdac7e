// Binary data: little-endian, unless a name says otherwise.

#ifndef EYEBAKE_COMMON_BYTES_H_
#define EYEBAKE_COMMON_BYTES_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace eyebake {

static_assert(std::endian::native == std::endian::little);

// Reads untrusted bytes. Past the end it yields zeros and empty views, and
// remembers, so that a parser checks ok() once per record.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, size_t offset = 0)
      : bytes_(bytes), offset_(offset), ok_(offset <= bytes.size()) {}

  bool ok() const { return ok_; }
  size_t offset() const { return offset_; }
  size_t remaining() const { return ok_ ? bytes_.size() - offset_ : 0; }

  std::string_view Take(size_t count) {
    ok_ = ok_ && count <= remaining();
    if (!ok_) return {};
    offset_ += count;
    return bytes_.substr(offset_ - count, count);
  }

  template <typename T>
  T Read() {
    static_assert(std::is_arithmetic_v<T>);
    T value{};
    const std::string_view bytes = Take(sizeof(T));
    if (ok_) std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
  }

 private:
  std::string_view bytes_;
  size_t offset_;
  bool ok_;
};

// Name the type at the call: `AppendBytes<uint16_t>(count, out)`.
template <typename T>
void AppendBytes(std::type_identity_t<T> value, std::string& out) {
  static_assert(std::is_trivially_copyable_v<T>);
  out.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

template <typename T>
std::string BytesOf(const std::vector<T>& items) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(items.data()),
          items.size() * sizeof(T)};
}

// The reverse. Bytes past the last whole item are dropped.
template <typename T>
std::vector<T> ItemsOf(std::string_view bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), items.size() * sizeof(T),
              reinterpret_cast<char*>(items.data()));
  return items;
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_BYTES_H_
