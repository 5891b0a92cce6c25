// From handles to slots, with no lock, while other threads add and remove them.
#pragma once

#include <array>

#include "engine/runtime/slot.hpp"

namespace kiln::runtime {

/// An id holds a position in the table in its low bits. Above them is a serial number, so that no id comes
/// twice and ids sort in the order of creation.
class SlotTable {
 public:
  /// Gives the slot its id, and a name if it has none. It returns a null handle when the table is full.
  Pipeline add(std::unique_ptr<Slot> slot);
  /// The handle names nothing from now on, but the slot lasts until `collect`. Returns whether it named any.
  bool remove(Pipeline pipeline);

  [[nodiscard]] Slot* find(Pipeline pipeline) const {
    const Page* page = pages_[pipeline.id / page_size % page_count].load(std::memory_order_acquire);
    if (page == nullptr) return nullptr;
    Slot* slot = (*page)[pipeline.id % page_size].load(std::memory_order_acquire);
    return slot != nullptr && slot->id == pipeline.id ? slot : nullptr;
  }

  /// In the order of creation. It lasts until `collect`.
  [[nodiscard]] std::span<const Pipeline> list();

  /// Returns the slots that were removed. No other thread may be reading slots or lists.
  [[nodiscard]] std::vector<std::unique_ptr<Slot>> collect();

 private:
  static constexpr std::uint64_t page_size = 2048;
  static constexpr std::uint64_t page_count = 2048;
  static constexpr std::uint64_t capacity = page_size * page_count;
  using Page = std::array<std::atomic<Slot*>, page_size>;

  std::atomic<Slot*>& entry_at(std::uint64_t position);

  /// A page never moves once it is there.
  std::array<std::atomic<const Page*>, page_count> pages_{};

  std::mutex mutex_;
  std::vector<std::unique_ptr<Page>> owned_pages_;
  std::map<Pipeline, std::unique_ptr<Slot>> slots_;
  std::vector<std::uint64_t> free_positions_;
  std::uint64_t last_serial_ = 0;
  std::vector<std::unique_ptr<Slot>> removed_;
  /// The last is the current one, unless it is stale. Readers may still hold the others.
  std::vector<std::vector<Pipeline>> lists_;
  bool list_is_stale_ = true;
};

}  // namespace kiln::runtime
