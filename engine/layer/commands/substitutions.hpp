// What Kiln's thread tells the threads that record.
#pragma once

#include <unordered_map>

#include "engine/layer/commands/binding_tables.hpp"
#include "engine/layer/commands/routes.hpp"
#include "engine/layer/pipelines/replacement.hpp"

namespace kiln::layer {

/// What becomes of a bind. All is null for one that stays as it is.
struct Substitute {
  std::shared_ptr<const ProgramPipeline> pipeline;
  /// Null keeps the program's own.
  std::shared_ptr<const Replacement> replacement;
  /// Its place among the replacement's handles.
  std::size_t index = 0;
  /// Its draws and dispatches are left out.
  bool is_hidden = false;
  /// Set if a ray-tracing pipeline is replaced.
  BindingTables* binding_tables = nullptr;

  bool operator==(const Substitute&) const = default;
};

/// It never changes, so a command buffer takes one as it begins, and its binds need no lock.
struct Substitutions {
  /// Counts from 1.
  std::uint64_t number = 0;
  std::unordered_map<ObjectKey, Substitute> entries;
  /// Some draws, dispatches or traces must change too.
  bool reach_beyond_binds = false;
};

/// `substitutions` may be null.
[[nodiscard]] Substitute substitute_for(const Substitutions* substitutions, ObjectKey key);

/// What is asked of a command buffer that is begun or submitted now.
struct Orders {
  /// Null while nothing is edited, tinted, hidden or probed.
  std::shared_ptr<const Substitutions> substitutions;
  /// As SubstitutionBoard counts them.
  std::uint64_t late_edits = 0;
  bool notes_uses = false;
  bool times_pipelines = false;
};

/// Where a device's substitutions are published. Any thread may call it.
class SubstitutionBoard {
 public:
  void publish(std::shared_ptr<const Substitutions> substitutions);
  /// It takes no lock while there are none.
  [[nodiscard]] Orders orders() const;

  /// A pipeline has just been created with an edit. Engines do that in the middle of a command buffer, so
  /// those that have begun already must look again.
  void note_late_edit();
  [[nodiscard]] std::uint64_t late_edits() const { return late_edits_.load(std::memory_order_acquire); }

 private:
  std::atomic<bool> has_any_ = false;
  std::atomic<std::uint64_t> late_edits_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<const Substitutions> substitutions_;
  std::optional<RouteClaim> claim_;
};

}  // namespace kiln::layer
