#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace kiln::media {

/// Takes the fields of a little-endian file in turn. Past the end it gives zeros and empty text, so a caller
/// may read a whole header and ask `ran_out` once.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, std::uint64_t start = 0) : bytes_(bytes) { take_bytes(start); }

  std::string_view take_bytes(std::uint64_t count) {
    ran_out_ |= count > bytes_.size() - position_;
    if (ran_out_) return {};
    position_ += count;
    return bytes_.substr(position_ - count, count);
  }

  template <class Plain>
  Plain take() {
    Plain value{};
    if (const std::string_view bytes = take_bytes(sizeof value); !ran_out_)
      std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  /// Up to a zero byte, which is taken too.
  std::string_view take_text() {
    const std::string_view text = take_bytes(bytes_.substr(position_).find('\0'));
    take_bytes(1);
    return text;
  }

  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] bool ran_out() const { return ran_out_; }

 private:
  std::string_view bytes_;
  std::size_t position_ = 0;
  bool ran_out_ = false;
};

}  // namespace kiln::media
