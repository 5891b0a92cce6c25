#include "engine/layer/commands/substitutions.hpp"

namespace kiln::layer {

Substitute substitute_for(const Substitutions* substitutions, ObjectKey key) {
  if (substitutions == nullptr) return {};
  const auto found = substitutions->entries.find(key);
  // The program may have destroyed the pipeline since, and got its handle for another.
  if (found == substitutions->entries.end() || found->second.pipeline->is_destroyed) return {};
  return found->second;
}

void SubstitutionBoard::publish(std::shared_ptr<const Substitutions> substitutions) {
  const std::lock_guard lock(mutex_);
  // The old ones are then destroyed outside the lock.
  std::swap(substitutions_, substitutions);
  has_any_ = substitutions_ != nullptr;
  if (!substitutions_) claim_.reset();
}

Orders SubstitutionBoard::orders() const {
  Orders orders{.late_edits = late_edits()};
  if (!has_any_.load(std::memory_order_relaxed)) return orders;
  const std::lock_guard lock(mutex_);
  orders.substitutions = substitutions_;
  orders.notes_uses = true;
  return orders;
}

void SubstitutionBoard::note_late_edit() {
  const std::lock_guard lock(mutex_);
  if (!substitutions_) return;
  if (!claim_) claim_.emplace(RouteClaim::Reach::binds);
  ++late_edits_;
}

}  // namespace kiln::layer
