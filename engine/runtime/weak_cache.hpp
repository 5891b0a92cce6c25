#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "shadergen/base/try.hpp"

namespace kiln::runtime {

/// Appends one field to a cache's key, with its length, so that different fields never give equal keys.
inline void add_to_key(std::string& key, std::string_view field) {
  key.append(std::to_string(field.size())).append(":").append(field);
}

template <class T>
[[nodiscard]] std::string_view bytes_of(std::span<const T> items) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

/// Shares equal objects for as long as anyone uses them. Its owner locks it.
template <class T>
class WeakCache {
 public:
  [[nodiscard]] std::shared_ptr<T> find(const std::string& key) const {
    const auto found = objects_.find(key);
    return found != objects_.end() ? found->second.lock() : nullptr;
  }

  /// `make` returns a Result of a shared_ptr.
  template <class Make>
  [[nodiscard]] Result<std::shared_ptr<T>> find_or_make(const std::string& key, const Make& make) {
    if (std::shared_ptr<T> found = find(key)) return found;
    KILN_TRY(std::shared_ptr<T> made, make());
    objects_[key] = made;
    if (objects_.size() > 2 * size_after_sweep_) {
      std::erase_if(objects_, [](const auto& entry) { return entry.second.expired(); });
      size_after_sweep_ = objects_.size();
    }
    return made;
  }

 private:
  std::map<std::string, std::weak_ptr<T>> objects_;
  std::size_t size_after_sweep_ = 0;
};

}  // namespace kiln::runtime
