// Gathers the shaders in which a name may be used, for references and renaming.
#pragma once

#include "tools/kiln/lsp/workspace/document.hpp"

namespace kiln::lsp {

/// By manifest.
using VariantChoices = std::map<std::filesystem::path, VariantChoice>;

[[nodiscard]] VariantChoice choice_for(const ProjectShader& shader, const VariantChoices& choices);

/// It owns all that it needs, so any thread may run it.
struct NameSearch {
  /// Every shader of the workspace that reads a file in which the name at `position` is used.
  [[nodiscard]] language::Search shaders_for(const language::Position& position,
                                             const Cancellation& cancellation) const;

  Snapshot files;
  std::vector<std::filesystem::path> roots;
  VariantChoices choices;
  /// Of the document that the name is in.
  std::shared_ptr<LazyAnalysis> analysis;
};

}  // namespace kiln::lsp
