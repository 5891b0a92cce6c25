// The compressed chunks of a pack in the making, each held once.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "shadergen/bake/digest.hpp"
#include "shadergen/platform/file.hpp"

namespace kiln::bake {

/// The same bytes always give the same chunk.
[[nodiscard]] std::string compress(std::string_view bytes);

/// Past a budget of memory it keeps chunks in a temporary file, while the disk has room. Any number of
/// threads may add at once, so the ids follow no fixed order. The other functions are for when they are done.
class ChunkStore {
 public:
  using Id = std::uint32_t;

  explicit ChunkStore(std::size_t memory_budget = std::size_t{256} << 20) : memory_left_(memory_budget) {}

  Id add(std::string chunk);

  [[nodiscard]] Result<std::string> get(Id id) const;
  [[nodiscard]] std::size_t count() const { return chunks_.size(); }
  [[nodiscard]] std::uint32_t size_of(Id id) const { return chunks_[id].size; }
  /// As a ChunkRow holds it.
  [[nodiscard]] std::uint64_t hash_of(Id id) const { return chunks_[id].hash; }

 private:
  struct Stored {
    /// Empty if it is in the file, at `offset`.
    std::string bytes;
    std::uint64_t offset = 0;
    std::uint64_t hash = 0;
    std::uint32_t size = 0;
  };

  bool spill(const std::string& chunk);

  std::mutex mutex_;
  std::deque<Stored> chunks_;
  std::map<Digest, Id> ids_;
  std::size_t memory_left_;
  std::optional<platform::File> overflow_;
  std::uint64_t overflow_size_ = 0;
  bool overflow_failed_ = false;
};

}  // namespace kiln::bake
