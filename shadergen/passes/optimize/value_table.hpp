// Value numbering: finds an earlier instruction that gives the same result.
#pragma once

#include <unordered_map>

#include "shadergen/passes/optimize/effects.hpp"

namespace kiln::ssa {

/// For instructions that read no memory, or only memory that nothing writes. Offer them in block order.
class ValueTable {
 public:
  explicit ValueTable(const Function& function);

  /// An equal value that may stand for this one. If there is none, it remembers this one and returns 0.
  Id find_or_add(Id id, Label label, Effect effect);

 private:
  struct Slot {
    Id id = 0;
    Label label = 0;
  };

  const Function& function_;
  /// Open addressing, and never more than half full.
  std::vector<Slot> slots_;
};

/// What writable memory is known to hold, along a run of blocks that has no other way in.
class MemoryContents {
 public:
  explicit MemoryContents(const Function& function) : function_(function) {}

  /// A value that may stand for this load, or 0.
  Id load(Id id, const Node& node);
  void store(const Node& node);
  void forget() { forgotten_at_ = ++clock_; }

 private:
  struct Known {
    Id value = 0;
    std::uint32_t since = 0;
  };

  /// The variable that a pointer leads into, if no other variable or invocation shares its memory.
  [[nodiscard]] Id unshared_variable(Id pointer) const;

  const Function& function_;
  /// By pointer.
  std::unordered_map<Id, Known> known_;
  /// By unshared variable.
  std::unordered_map<Id, std::uint32_t> written_at_;
  /// Ticks at each write.
  std::uint32_t clock_ = 1;
  std::uint32_t forgotten_at_ = 1;
};

}  // namespace kiln::ssa
