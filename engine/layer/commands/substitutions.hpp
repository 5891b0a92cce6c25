// What Kiln's thread tells the threads that record.
#pragma once

#include <unordered_map>

#include "engine/layer/commands/binding_tables.hpp"
#include "engine/layer/pipelines/replacement.hpp"

namespace kiln::layer {

/// What becomes of a bind.
struct Substitute {
  /// Null keeps the program's own.
  std::shared_ptr<const Replacement> replacement;
  /// Its place among the replacement's handles.
  std::size_t index = 0;
  /// Its draws and dispatches are left out.
  bool is_hidden = false;

  bool operator==(const Substitute&) const = default;
};

/// It never changes, so a command buffer takes one as it begins, and its binds need no lock.
struct Substitutions {
  struct Entry {
    std::shared_ptr<const ProgramPipeline> pipeline;
    Substitute substitute;
  };

  /// Null if there is none. The program may have destroyed a pipeline since, and got its handle for another.
  [[nodiscard]] const Entry* find(ObjectKey key) const {
    const auto found = entries.find(key);
    return found == entries.end() || found->second.pipeline->is_destroyed ? nullptr : &found->second;
  }

  /// Counts from 1.
  std::uint64_t number = 0;
  std::unordered_map<ObjectKey, Entry> entries;
  bool hides = false;
  /// Set if a ray-tracing pipeline is replaced.
  BindingTables* binding_tables = nullptr;
};

/// What is asked of a command buffer that is begun or submitted now.
struct Orders {
  /// Null while nothing is edited, tinted, hidden or probed.
  std::shared_ptr<const Substitutions> substitutions;
  bool notes_uses = false;
  bool times_pipelines = false;
};

}  // namespace kiln::layer
