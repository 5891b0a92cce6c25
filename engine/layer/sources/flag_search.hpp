// Finds the defines and include folders with which a source makes a module.
#pragma once

#include "engine/layer/sources/build_flags.hpp"
#include "engine/layer/sources/source_outlines.hpp"
#include "engine/layer/sources/trial_compiler.hpp"

namespace kiln::layer {

/// The nearest that a source has come to a module.
struct Fit {
  /// Several only if they make the module, each with other include folders.
  std::vector<std::shared_ptr<Trial>> trials;
  std::size_t distance = farthest;

  [[nodiscard]] bool is_exact() const { return distance == 0; }
  [[nodiscard]] Trial& trial() const { return *trials.front(); }
};

class FlagSearch {
 public:
  /// Asked before each compile that a search can do without.
  using MayGoOn = std::function<bool()>;

  FlagSearch(SourceTree& tree, SourceOutlines& outlines, MayGoOn may_go_on)
      : tree_(tree), outlines_(outlines), compiler_(tree), may_go_on_(std::move(may_go_on)) {}

  /// Tries the flags that `source` has, then those of the build files, then none.
  [[nodiscard]] Fit try_known_flags(const ShaderSource& source, SoughtModule& module);

  /// Goes on from there, with the macros that the source tests or leaves undeclared.
  [[nodiscard]] Fit infer_defines(Fit start, SoughtModule& module);

  [[nodiscard]] TrialCompiler& compiler() { return compiler_; }

 private:
  class DefineSearch;

  const BuildFlags& build_flags();

  SourceTree& tree_;
  SourceOutlines& outlines_;
  TrialCompiler compiler_;
  MayGoOn may_go_on_;
  std::optional<BuildFlags> build_flags_;
};

}  // namespace kiln::layer
