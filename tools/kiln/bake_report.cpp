// What each axis costs: all that would go if it were fixed at its default.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "shadergen/pack/variants.hpp"
#include "tools/kiln/bake_outputs.hpp"

namespace kiln::cli {
namespace {

struct Cost {
  std::size_t variants = 0;
  std::size_t modules = 0;
  std::size_t bytes = 0;
};

Cost cost_of(std::span<const bake::BakedVariant> variants, const bake::ChunkStore& chunks) {
  Cost cost{.variants = variants.size()};
  std::set<bake::ChunkStore::Id> seen;
  for (const bake::BakedVariant& variant : variants) {
    cost.modules += seen.contains(variant.code) ? 0 : 1;
    for (const bake::ChunkStore::Id id : {variant.code, variant.metadata})
      cost.bytes += seen.insert(id).second ? chunks.size_of(id) : 0;
  }
  return cost;
}

std::string axis_table(const bake::BakedShader& shader, const bake::ChunkStore& chunks) {
  const std::vector<VariantAxis>& axes = shader.record.axes;
  const Cost whole = cost_of(shader.variants, chunks);
  std::size_t width = 4;
  for (const VariantAxis& axis : axes) width = std::max(width, axis.name.size());
  std::string text =
      fmt::format("{}: {}, {} distinct, {} bytes. Each axis adds, to its default alone:\n",
                  shader.record.name, counted(whole.variants, "variant"), whole.modules, whole.bytes);
  text += fmt::format("  {:{}}  values  variants  distinct      bytes  share\n", "axis", width);
  for (std::size_t at = 0; at < axes.size(); ++at) {
    std::vector<bake::BakedVariant> at_default;
    std::ranges::copy_if(
        shader.variants, std::back_inserter(at_default), [&](const bake::BakedVariant& variant) {
          return axes[at].values[pack::digits_of(axes, variant.number)[at]] == axes[at].default_value;
        });
    const Cost rest = cost_of(at_default, chunks);
    const std::size_t bytes = whole.bytes - rest.bytes;
    text += fmt::format("  {:{}}  {:6}  {:8}  {:8}  {:9}  {:4}%{}\n", axes[at].name, width,
                        axes[at].values.size(), whole.variants - rest.variants, whole.modules - rest.modules,
                        bytes, bytes * 100 / whole.bytes,
                        bytes == 0 && whole.variants != rest.variants ? "  adds no code" : "");
  }
  return text + '\n';
}

}  // namespace

std::string axis_report(const bake::BakedPack& contents) {
  std::string text;
  for (const bake::BakedShader& shader : contents.shaders) {
    if (!shader.record.axes.empty() && !shader.variants.empty()) text += axis_table(shader, *contents.chunks);
  }
  return text.empty() ? "No shader has a variant axis.\n" : text;
}

}  // namespace kiln::cli
