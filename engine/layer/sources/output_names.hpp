// The usual ways of naming a .spv after its source.
#pragma once

#include <kiln/reflection.hpp>

#include "engine/layer/sources/source_tree.hpp"

namespace kiln::layer {

/// Whether a source's name leaves that stage open.
[[nodiscard]] bool may_have_stage(const std::filesystem::path& source, Stage stage);

class OutputNames {
 public:
  explicit OutputNames(const SourceTree::Paths& sources);

  /// The sources that a .spv may be named after, in groups, the likeliest first. "lit.frag" gives
  /// "lit.frag.spv", "lit_fs.spv" and "lit.spv", then "lit.fog.frag.spv" and, only beside it, "frag.spv".
  [[nodiscard]] std::vector<SourceTree::Paths> sources_for(const std::filesystem::path& module_file,
                                                           Stage stage) const;

 private:
  std::multimap<std::vector<std::string>, std::filesystem::path> by_words_;
};

}  // namespace kiln::layer
