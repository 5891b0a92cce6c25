// Copies blocks, for inlining and unrolling.
#pragma once

#include "shadergen/passes/optimize/function.hpp"

namespace kiln::ssa {

class BlockCopier {
 public:
  explicit BlockCopier(const Function& source) : source_(source), copies_(source) {}

  /// Has later copies use `value` in place of one of the source's.
  void substitute(Id original, Id value) { copies_[original] = value; }
  /// The latest copy of a value, or the value itself if it has none.
  [[nodiscard]] Id copy_of(Id original) const {
    return copies_.get(original) != 0 ? copies_.get(original) : original;
  }

  /// Appends the source's blocks from `first` up to `end`, and returns the first copy's label. The
  /// destination may be the source. Labels outside that run stay as they are.
  Label copy(Label first, Label end, Function& destination);

 private:
  const Function& source_;
  LocalMap<Id> copies_;
};

}  // namespace kiln::ssa
