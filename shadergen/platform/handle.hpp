#pragma once

#include <cstdint>
#include <utility>

#include "shadergen/platform/expected.hpp"

namespace kiln::platform {

/// Owns an open file, pipe or socket.
class Handle {
 public:
#ifdef _WIN32
  using Native = std::intptr_t;
#else
  using Native = int;
#endif
  static constexpr Native none = -1;

  explicit Handle(Native native = none) : native_(native) {}
  Handle(Handle&& other) noexcept : native_(std::exchange(other.native_, none)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(native_, other.native_);
    return *this;
  }
  ~Handle() { (void)close(); }

  explicit operator bool() const { return native_ != none; }
  [[nodiscard]] Native get() const { return native_; }

  /// The caller owns it from then on.
  [[nodiscard]] Native release() { return std::exchange(native_, none); }

  /// A network file system may report a failed write only now.
  [[nodiscard]] Expected<void> close();

 private:
  Native native_;
};

}  // namespace kiln::platform
