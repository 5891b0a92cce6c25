#include "engine/runtime/slot_table.hpp"

namespace kiln::runtime {

Pipeline SlotTable::add(std::unique_ptr<Slot> slot) {
  const std::lock_guard lock(mutex_);
  if (slots_.size() == capacity) return {};
  std::uint64_t position = slots_.size();
  if (!free_positions_.empty()) {
    position = free_positions_.back();
    free_positions_.pop_back();
  }
  const Pipeline pipeline{++last_serial_ * capacity + position};
  slot->id = pipeline.id;
  if (slot->status.name.empty()) slot->status.name = "pipeline " + std::to_string(last_serial_);
  entry_at(position).store(slot.get(), std::memory_order_release);
  slots_[pipeline] = std::move(slot);

  // Appending within its capacity leaves alone what readers see of a list.
  list_is_stale_ = list_is_stale_ || lists_.back().size() == lists_.back().capacity();
  if (!list_is_stale_) lists_.back().push_back(pipeline);
  return pipeline;
}

bool SlotTable::remove(Pipeline pipeline) {
  const std::lock_guard lock(mutex_);
  const auto found = slots_.extract(pipeline);
  if (!found) return false;
  entry_at(free_positions_.emplace_back(pipeline.id % capacity)) = nullptr;
  removed_.push_back(std::move(found.mapped()));
  list_is_stale_ = true;
  return true;
}

std::span<const Pipeline> SlotTable::list() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(list_is_stale_, false)) {
    std::vector<Pipeline>& list = lists_.emplace_back();
    list.reserve(2 * slots_.size());
    for (const auto& entry : slots_) list.push_back(entry.first);
  }
  return lists_.back();
}

std::vector<std::unique_ptr<Slot>> SlotTable::collect() {
  const std::lock_guard lock(mutex_);
  if (lists_.size() > 1) lists_.erase(lists_.begin(), lists_.end() - 1);
  return std::exchange(removed_, {});
}

std::atomic<Slot*>& SlotTable::entry_at(std::uint64_t position) {
  const std::uint64_t page = position / page_size;
  if (page == owned_pages_.size())
    pages_[page].store(owned_pages_.emplace_back(std::make_unique<Page>()).get(), std::memory_order_release);
  return (*owned_pages_[page])[position % page_size];
}

}  // namespace kiln::runtime
