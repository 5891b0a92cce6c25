#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace kiln::runtime {

/// A value that the first thread to ask for it makes, while any others wait.
template <class T>
class Once {
 public:
  const T& get(const auto& make) const {
    std::call_once(once_, [&] {
      value_.emplace(make());
      is_made_ = true;
    });
    return *value_;
  }

  /// Null until it is made. It never waits.
  [[nodiscard]] const T* peek() const { return is_made_ ? &*value_ : nullptr; }

 private:
  mutable std::once_flag once_;
  mutable std::optional<T> value_;
  mutable std::atomic<bool> is_made_ = false;
};

}  // namespace kiln::runtime
