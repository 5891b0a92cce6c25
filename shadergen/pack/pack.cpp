#include <algorithm>

#include <fmt/core.h>

#include <kiln/pack.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/pack/reader.hpp"
#include "shadergen/pack/variants.hpp"

namespace kiln {
namespace {

using pack::NamedRecord;
using pack::Reader;

/// Several shaders of a kiln.toml may share a file. One with that very name comes first, then those that
/// have the fewest defines beyond what was asked for.
Result<std::vector<NamedRecord>> candidates_for(const Reader& reader, std::string_view name,
                                                std::span<const Define> variant) {
  KILN_TRY(std::vector<NamedRecord> records, reader.shaders_named(name));
  if (records.empty())
    return fail(codes::pack_no_shader, fmt::format("the pack has no shader named \"{}\"", name),
                reader.file_name());
  std::ranges::stable_sort(records, {}, [&](const NamedRecord& record) {
    const auto is_unasked = [&](const Define& fixed) { return std::ranges::count(variant, fixed) == 0; };
    return std::pair(record.shader.name != name, std::ranges::count_if(record.shader.defines, is_unasked));
  });
  return records;
}

Result<pack::VariantRow> variant_of(const Reader& reader, const NamedRecord& record,
                                    std::span<const Define> variant) {
  KILN_TRY(const std::uint32_t number, pack::number_of(record.shader, variant));
  KILN_TRY(const std::optional<pack::VariantRow> row, reader.find_variant(record.row, number));
  if (row) return *row;
  return fail(
      codes::pack_no_variant,
      fmt::format("the variant [{}] of {} {}", pack::describe(pack::defines_of(record.shader.axes, number)),
                  record.shader.name,
                  reader.header().shard == pack::no_chunk ? "was excluded from the bake"
                                                          : "is not in this shard: merge the shards"));
}

Result<void> apply_specialization(pack::ShaderMetadata& metadata, std::span<const SpecValue> values) {
  Reflection& reflection = metadata.reflection;
  for (const SpecValue& value : values) {
    const auto effect = std::ranges::find(metadata.spec_effects, value.id, &pack::SpecEffect::id);
    const auto constant = std::ranges::find(reflection.spec_constants, value.id, &SpecConstant::id);
    if (effect == metadata.spec_effects.end() || constant == reflection.spec_constants.end()) continue;
    if (effect->needs_reflection && value.bits != constant->default_bits) {
      return fail(
          codes::pack_specialization,
          fmt::format("specialization constant {} ('{}') shapes the pipeline layout or the workgroup, "
                      "which a pack has fixed: bake its values as variants",
                      value.id, constant->name));
    }
    for (std::size_t axis = 0; axis < reflection.workgroup_size.size(); ++axis) {
      if ((effect->workgroup_axes >> axis & 1) != 0)
        reflection.workgroup_size[axis] = static_cast<std::uint32_t>(value.bits);
    }
  }
  return {};
}

Result<Shader> find_shader(const Reader& reader, std::string_view name, std::span<const Define> variant,
                           std::span<const SpecValue> specialization) {
  KILN_TRY(const std::vector<NamedRecord> records, candidates_for(reader, name, variant));
  Result<pack::VariantRow> row = variant_of(reader, records.front(), variant);
  for (std::size_t at = 1; !row && has_code(row.error(), codes::pack_no_variant) && at < records.size(); ++at)
    row = variant_of(reader, records[at], variant);
  if (!row) return errors_of(row);

  KILN_TRY(pack::ShaderMetadata metadata, reader.metadata(row->metadata));
  KILN_CHECK(apply_specialization(metadata, specialization));
  KILN_TRY(const std::string code, reader.contents(row->code, pack::max_code_size));
  std::optional<Shader> shader = pack::unpack_shader(code, std::move(metadata));
  if (!shader) return reader.damaged("a shader's code is not SPIR-V");
  return std::move(*shader);
}

}  // namespace

Result<Pack> Pack::open(const std::filesystem::path& file) {
  KILN_TRY(Reader reader, Reader::open(file));
  return Pack(std::make_shared<const Reader>(std::move(reader)));
}

Result<Pack> Pack::from_memory(std::span<const std::byte> bytes) {
  KILN_TRY(Reader reader, Reader::from_memory({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
  return Pack(std::make_shared<const Reader>(std::move(reader)));
}

Result<Shader> Pack::find(std::string_view name, const std::vector<Define>& variant,
                          std::span<const SpecValue> specialization) const {
  Result<Shader> shader = find_shader(*reader_, name, variant, specialization);
  if (!shader) blame(shader.error(), reader_->file_name());
  return shader;
}

Result<std::vector<PackedShader>> Pack::shaders(std::string_view name) const {
  KILN_TRY(std::vector<NamedRecord> records,
           name.empty() ? reader_->all_shaders() : reader_->shaders_named(name));
  std::vector<PackedShader> all;
  all.reserve(records.size());
  for (NamedRecord& record : records) all.push_back(std::move(record.shader));
  return all;
}

Result<std::vector<std::vector<Define>>> Pack::variants(std::string_view name) const {
  KILN_TRY(const std::vector<NamedRecord> records, candidates_for(*reader_, name, {}));
  KILN_TRY(const std::vector<pack::VariantRow> rows, reader_->variants_of(records.front()));
  std::vector<std::vector<Define>> all;
  all.reserve(rows.size());
  for (const pack::VariantRow& row : rows)
    all.push_back(pack::defines_of(records.front().shader.axes, row.number));
  return all;
}

Result<void> Pack::verify() const { return reader_->verify(); }

const Target& Pack::target() const { return reader_->target(); }

}  // namespace kiln
