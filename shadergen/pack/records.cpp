#include "shadergen/pack/records.hpp"

#include <algorithm>
#include <cstring>

#include "shadergen/pack/archive.hpp"
#include "shadergen/pack/variants.hpp"

namespace kiln {

// These stand beside their types, for the archives to find.

void fields(auto& archive, DataType& value) {
  auto& [name, base, bits, rows, columns] = value;
  archive(name, base, bits, rows, columns);
  archive.require(base <= BaseType::structure);
}

void fields(auto& archive, ArrayDimension& value) { archive(value.length, value.stride); }

void fields(auto& archive, Member& value) {
  auto& [name, type, offset, size, array, matrix_stride, row_major, members] = value;
  archive(name, type, offset, size, array, matrix_stride, row_major, members);
}

void fields(auto& archive, ImageType& value) {
  auto& [dimension, texel, arrayed, multisampled, depth, format] = value;
  archive(dimension, texel, arrayed, multisampled, depth, format);
  archive.require(dimension <= ImageDimension::subpass && texel <= BaseType::structure);
}

void fields(auto& archive, Binding& value) {
  auto& [set, binding, name, type, count, size, members, image, used, readable, writable] = value;
  archive(set, binding, name, type, count, size, members, image, used, readable, writable);
  archive.require(type <= DescriptorType::acceleration_structure);
}

void fields(auto& archive, PushConstants& value) {
  auto& [name, offset, size, members] = value;
  archive(name, offset, size, members);
}

void fields(auto& archive, InterfaceVariable& value) {
  auto& [name, type, array_lengths, location, component, built_in] = value;
  archive(name, type, array_lengths, location, component, built_in);
}

void fields(auto& archive, SpecConstant& value) {
  auto& [id, name, type, default_bits] = value;
  archive(id, name, type, default_bits);
  archive.require(type.bits >= 1 && type.bits <= 64);
}

void fields(auto& archive, Reflection& value) {
  auto& [entry_point, stage, spirv, modes, workgroup, inputs, outputs, bindings, push_constants, constants,
         features, extensions, warnings] = value;
  archive(entry_point, stage, spirv, modes, workgroup[0], workgroup[1], workgroup[2], inputs, outputs,
          bindings, push_constants, constants, features, extensions, warnings);
  archive.require(stage <= Stage::callable);
}

void fields(auto& archive, ParameterHint::Range& value) { archive(value.least, value.most); }

void fields(auto& archive, ParameterHint::Enumerator& value) { archive(value.name, value.value); }

void fields(auto& archive, ParameterHint& value) {
  auto& [name, default_value, range, widget, description, enumerators] = value;
  archive(name, default_value, range, widget, description);
  archive.require(widget <= ParameterHint::Widget::direction);
  if (widget == ParameterHint::Widget::enumeration) archive(enumerators);
}

void fields(auto& archive, VariantAxis& value) {
  auto& [name, values, default_value] = value;
  archive(name, values, default_value);
  archive.require(std::ranges::find(values, default_value) != values.end());
}

void fields(auto& archive, PackedShader& value) {
  auto& [name, file, defines, axes] = value;
  archive(name, file, defines, axes);
  archive.require(pack::combinations_of(axes) <= pack::max_combinations);
}

namespace pack {

void fields(auto& archive, SpecEffect& value) {
  auto& [id, workgroup_axes, needs_reflection] = value;
  archive(id, workgroup_axes, needs_reflection);
}

void fields(auto& archive, ShaderMetadata& value) {
  // `opengl` follows these only where there is one, and then the pack is of version 2.
  auto& [reflection, upside_down, hints, spec_effects, opengl] = value;
  archive(reflection, upside_down, hints, spec_effects);
}

bool fits_first_version(const ShaderMetadata& metadata) {
  return !metadata.opengl && std::ranges::all_of(metadata.hints, [](const ParameterHint& hint) {
    return hint.widget <= ParameterHint::Widget::toggle;
  });
}

std::string encode_record(const PackedShader& shader) { return encode(shader); }
std::string encode_record(const ShaderMetadata& metadata) {
  return encode(metadata) + (metadata.opengl ? encode(metadata.opengl->unlocated) : "");
}

std::optional<PackedShader> decode_shader(std::string_view bytes) { return decode<PackedShader>(bytes); }
std::optional<ShaderMetadata> decode_metadata(std::string_view bytes) {
  Decoder decoder(bytes);
  ShaderMetadata metadata;
  decoder(metadata);
  if (!decoder.ended_well()) decoder(metadata.opengl.emplace().unlocated);
  return decoder.ended_well() ? std::optional(std::move(metadata)) : std::nullopt;
}

std::optional<Shader> unpack_shader(std::string_view code, ShaderMetadata metadata) {
  if (code.size() % sizeof(std::uint32_t) != 0 || !code.starts_with("\x03\x02\x23\x07")) return std::nullopt;
  Shader shader{.words = std::vector<std::uint32_t>(code.size() / sizeof(std::uint32_t)),
                .reflection = std::move(metadata.reflection),
                .upside_down = metadata.upside_down,
                .hints = std::move(metadata.hints),
                .opengl = std::move(metadata.opengl)};
  std::memcpy(shader.words.data(), code.data(), code.size());
  return shader;
}

}  // namespace pack
}  // namespace kiln
