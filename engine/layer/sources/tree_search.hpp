// Seeks a module's source in one snapshot of the source folders.
#pragma once

#include "engine/layer/sources/debug_origin.hpp"
#include "engine/layer/sources/flag_search.hpp"
#include "engine/layer/sources/output_names.hpp"
#include "shadergen/bake/compile_record.hpp"

namespace kiln::layer {

struct Findings {
  /// Those that make the module come first, and then those that did once.
  std::vector<Candidate> sources;
  /// The .spv files that equal the module.
  SourceTree::Paths outputs;
  /// The HLSL or Slang that one of those is named after.
  std::filesystem::path foreign_source;
  /// A source that the module names, but that the folders lack.
  std::filesystem::path source_elsewhere;
  /// A source that is much like the module, but does not make it.
  std::filesystem::path near_miss;
};

class TreeSearch {
 public:
  TreeSearch(std::unique_ptr<SourceTree> tree, FlagSearch::MayGoOn may_go_on);

  [[nodiscard]] SourceTree& tree() { return *tree_; }

  /// A file that was saved after `start`, yet before the snapshot, may have made the module until then.
  [[nodiscard]] Findings find(const ModuleDesc& module, std::span<const bake::RecordedSource> recorded,
                              std::optional<std::chrono::system_clock::time_point> start);

 private:
  class Query;

  std::unique_ptr<SourceTree> tree_;
  FlagSearch::MayGoOn may_go_on_;
  SourceOutlines outlines_{*tree_};
  OutputNames output_names_{tree_->sources()};
  FlagSearch flags_{*tree_, outlines_, may_go_on_};
};

}  // namespace kiln::layer
