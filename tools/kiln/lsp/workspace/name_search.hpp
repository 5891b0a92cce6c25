// Gathers the shaders in which a name may be used, for references and renaming.
#pragma once

#include "tools/kiln/lsp/workspace/document.hpp"

namespace kiln::lsp {

/// By manifest.
using VariantChoices = std::map<std::filesystem::path, VariantChoice>;

[[nodiscard]] VariantChoice choice_for(const ProjectShader& shader, const VariantChoices& choices);

/// It owns all that it needs, so any thread may run it.
struct NameSearch {
  /// Every shader of the workspace that reads a file in which the name at `position` is used. An include that
  /// reads one counts too if no shader reads it, as in a library.
  [[nodiscard]] language::Search shaders_for(const language::Position& position,
                                             const Cancellation& cancellation) const;

  /// The other files that have the name, and may get it through an #include that cannot be followed.
  [[nodiscard]] std::vector<std::filesystem::path> doubtful_users(const language::Renaming& renaming,
                                                                  const Cancellation& cancellation) const;

  Snapshot files;
  std::vector<std::filesystem::path> roots;
  VariantChoices choices;
  /// Of the document that the name is in.
  std::shared_ptr<LazyAnalysis> analysis;
};

}  // namespace kiln::lsp
