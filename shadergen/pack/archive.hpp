// Turns values into bytes and back. A struct takes part through one `fields` function, which serves both
// ways.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <kiln/compile_options.hpp>
#include <kiln/utf8_path.hpp>

namespace kiln::pack {

class Encoder {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }
  void require(bool /*condition*/) {}

  std::string bytes;

 private:
  /// Seven bits to a byte, the lowest first.
  void put_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
  }
  void put(double value) { put_number(std::bit_cast<std::uint64_t>(value)); }
  void put(const std::string& text) {
    put_number(text.size());
    bytes += text;
  }
  void put(const std::filesystem::path& path) { put(to_utf8(path)); }
  template <class T>
  void put(const std::vector<T>& items) {
    put_number(items.size());
    for (const T& item : items) put(item);
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_class_v<T>) {
      fields(*this, const_cast<T&>(value));
    } else {
      put_number(static_cast<std::uint64_t>(value));
    }
  }
};

/// Takes any bytes. After the first fault it reads zeros, so that nothing need be checked until the end.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  void require(bool condition) {
    good_ &= condition;
    if (!good_) rest_ = {};
  }
  [[nodiscard]] bool ended_well() const { return good_ && rest_.empty(); }

 private:
  static constexpr int max_depth = 300;

  std::uint64_t get_number() {
    std::uint64_t number = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      number |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return number;
    }
    require(false);
    return 0;
  }
  void get(double& value) { value = std::bit_cast<double>(get_number()); }
  void get(std::string& text) {
    const std::uint64_t size = get_number();
    require(size <= rest_.size());
    text = rest_.substr(0, size);
    rest_.remove_prefix(text.size());
  }
  void get(std::filesystem::path& path) {
    std::string text;
    get(text);
    path = utf8_path(text);
  }
  template <class T>
  void get(std::vector<T>& items) {
    require(++depth_ <= max_depth);
    for (std::uint64_t count = get_number(); count != 0 && good_; --count) get(items.emplace_back());
    --depth_;
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (get_number() != 0) get(value.emplace(T{}));
  }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_class_v<T>) {
      fields(*this, value);
    } else {
      value = static_cast<T>(get_number());
    }
  }

  std::string_view rest_;
  int depth_ = 0;
  bool good_ = true;
};

// Each `fields` names every member in a structured binding, so that one added later cannot be forgotten.
void fields(auto& archive, Diagnostic& value) {
  auto& [severity, code, message, file, line, column, end_column, source_line] = value;
  // Packs of version 1 hold no column.
  archive(severity, code, message, file, line);
  archive.require(severity <= Severity::error);
}

void fields(auto& archive, Version& value) { archive(value.major, value.minor); }

void fields(auto& archive, Define& value) { archive(value.name, value.value); }

template <class T>
[[nodiscard]] std::string encode(const T& value) {
  Encoder encoder;
  encoder(value);
  return std::move(encoder.bytes);
}

template <class T>
[[nodiscard]] std::optional<T> decode(std::string_view bytes) {
  Decoder decoder(bytes);
  T value{};
  decoder(value);
  return decoder.ended_well() ? std::optional<T>(std::move(value)) : std::nullopt;
}

}  // namespace kiln::pack
