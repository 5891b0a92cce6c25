// A folder of checksummed entries, one file each. It takes no lock: entries are replaced whole, and one that
// is gone or damaged is a miss. So any number of threads and bakes may share it.
#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "shadergen/bake/digest.hpp"

namespace kiln::bake {

class Cache {
 public:
  /// With an empty `folder` it keeps nothing.
  Cache(const std::filesystem::path& folder, std::uint64_t max_bytes);

  template <class T>
  [[nodiscard]] std::optional<T> load(Digest key) const {
    const std::optional<std::string> bytes = read(key, true);
    return bytes ? pack::decode<T>(*bytes) : std::nullopt;
  }

  /// `load`, without counting as a use.
  template <class T>
  [[nodiscard]] std::optional<T> peek(Digest key) const {
    const std::optional<std::string> bytes = read(key, false);
    return bytes ? pack::decode<T>(*bytes) : std::nullopt;
  }

  /// Of every entry.
  [[nodiscard]] std::vector<Digest> keys() const;

  template <class T>
  void store(Digest key, const T& value) {
    if (!root_.empty()) write(key, pack::encode(value));
  }

  /// Deletes the entries that were used longest ago, until the rest fit. Returns a warning if an entry could
  /// not be written, which costs only time.
  [[nodiscard]] Diagnostics close();

 private:
  /// Entries are spread over this many subfolders. Each has its share of the limit, so that a small bake need
  /// not look at the whole cache.
  static constexpr std::size_t bucket_count = 16;

  [[nodiscard]] std::filesystem::path bucket_path(std::size_t bucket) const;
  [[nodiscard]] std::filesystem::path entry_path(Digest key) const;
  [[nodiscard]] std::optional<std::string> read(Digest key, bool is_use) const;
  void write(Digest key, std::string payload);
  void warn_of(const Result<void>& written);
  void trim(std::size_t bucket) const;

  std::filesystem::path root_;
  std::uint64_t max_bytes_;
  std::array<std::once_flag, bucket_count> made_;
  std::array<std::atomic<bool>, bucket_count> grown_{};
  std::once_flag warned_;
  Diagnostics warnings_;
};

}  // namespace kiln::bake
