// What a pack's chunks hold, besides code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <kiln/pack.hpp>

namespace kiln::pack {

/// How a specialization constant bears on reflection. The baker finds out, as a reader cannot reflect.
struct SpecEffect {
  std::uint32_t id = 0;
  /// A bit for each of x, y and z that equals the constant.
  std::uint8_t workgroup_axes = 0;
  /// It changes the pipeline layout, or the workgroup size in some other way.
  bool needs_reflection = false;
};

/// All of a Shader but its words and warnings.
struct ShaderMetadata {
  Reflection reflection;
  bool upside_down = false;
  std::vector<ParameterHint> hints;
  std::vector<SpecEffect> spec_effects;
  std::optional<OpenGlStyle> opengl;
};

/// The first version has no OpenGL-style shaders, and no hints of an enumeration or a direction.
[[nodiscard]] bool fits_first_version(const ShaderMetadata& metadata);

[[nodiscard]] std::string encode_record(const PackedShader& shader);
[[nodiscard]] std::string encode_record(const ShaderMetadata& metadata);

[[nodiscard]] std::optional<PackedShader> decode_shader(std::string_view bytes);
[[nodiscard]] std::optional<ShaderMetadata> decode_metadata(std::string_view bytes);

/// `code` is a decompressed chunk. Nothing, if it is not SPIR-V.
[[nodiscard]] std::optional<Shader> unpack_shader(std::string_view code, ShaderMetadata metadata);

}  // namespace kiln::pack
