// A shader as `kiln bake` would build it, and the variant of it that the user looks at.
#pragma once

#include <map>

#include "shadergen/project/sources.hpp"
#include "tools/kiln/lsp/workspace/text.hpp"

namespace kiln::lsp {

/// By axis. An absent value leaves the macro undefined. One that fits no axis of a shader is passed over.
using VariantChoice = std::map<std::string, std::optional<std::string>>;

struct ProjectShader {
  /// Whether a change from one to the other calls for no new check.
  [[nodiscard]] bool builds_like(const ProjectShader& other) const;
  /// Whether compiling it starts another program.
  [[nodiscard]] bool is_external() const;

  /// The axes that `choice` leaves open have their defaults. The number may be that of an excluded variant.
  [[nodiscard]] std::uint32_t variant_of(const VariantChoice& choice) const;
  [[nodiscard]] bool excludes(std::uint32_t variant) const;
  /// As `variant_of`, but the first that is baked stands in for one that is not.
  [[nodiscard]] std::uint32_t baked_variant_of(const VariantChoice& choice) const;
  /// That variant, and then a few that differ from it in one axis.
  [[nodiscard]] std::vector<std::uint32_t> variants_around(const VariantChoice& choice) const;
  [[nodiscard]] CompileOptions options_of(std::uint32_t variant) const;

  /// Unique in a workspace, unlike its name.
  std::string id;
  /// Its axes are in order of name, as a bake has them.
  project::BakeSource source;
  project::CodeSettings code;
  /// Empty and null without a kiln.toml.
  std::filesystem::path manifest;
  std::shared_ptr<const Text> manifest_text;
  /// What `kiln live` opens to show it.
  std::filesystem::path subject;
};

using ProjectShaders = std::vector<std::shared_ptr<const ProjectShader>>;

}  // namespace kiln::lsp
