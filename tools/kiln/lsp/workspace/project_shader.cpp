#include "tools/kiln/lsp/workspace/project_shader.hpp"

#include <algorithm>

#include "shadergen/pack/variants.hpp"

namespace kiln::lsp {

bool ProjectShader::builds_like(const ProjectShader& other) const {
  const bool has_same_manifest = manifest == other.manifest &&
                                 (manifest.empty() || manifest_text->bytes() == other.manifest_text->bytes());
  return has_same_manifest && source.record == other.source.record;
}

bool ProjectShader::is_external() const {
  return !source.compiler.command.empty() || source.settings.is_hlsl_or_slang(source.file, source.compiler);
}

std::uint32_t ProjectShader::variant_of(const VariantChoice& choice) const {
  std::vector<Define> defines;
  for (const auto& [axis, value] : choice) {
    // An axis that can be undefined is so by default.
    if (value && project::has_axis_value(source.record.axes, axis, value)) defines.push_back({axis, *value});
  }
  return pack::number_of(source.record, defines).value_or(0);
}

bool ProjectShader::excludes(std::uint32_t variant) const {
  return project::is_excluded(source.record.axes, source.exclusions, variant);
}

std::uint32_t ProjectShader::baked_variant_of(const VariantChoice& choice) const {
  const std::uint32_t chosen = variant_of(choice);
  if (!excludes(chosen)) return chosen;
  const std::vector<std::uint32_t> first =
      project::included_variants(source.record.axes, source.exclusions, 1);
  return first.empty() ? chosen : first.front();
}

std::vector<std::uint32_t> ProjectShader::variants_around(const VariantChoice& choice) const {
  constexpr std::size_t most = 16;
  std::vector variants{baked_variant_of(choice)};
  for (const VariantAxis& axis : source.record.axes) {
    VariantChoice other = choice;
    for (const std::optional<std::string>& value : axis.values) {
      other[axis.name] = value;
      const std::uint32_t variant = variant_of(other);
      if (variants.size() < most && !excludes(variant) && std::ranges::count(variants, variant) == 0)
        variants.push_back(variant);
    }
  }
  return variants;
}

CompileOptions ProjectShader::options_of(std::uint32_t variant) const {
  std::vector<Define> defines = pack::defines_of(source.record.axes, variant);
  defines.insert(defines.end(), source.record.defines.begin(), source.record.defines.end());
  return project::compile_options(code, source, std::move(defines));
}

}  // namespace kiln::lsp
