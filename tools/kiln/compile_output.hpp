// The forms in which `compile`, `bake` and `merge` write one shader.
#pragma once

#include <kiln/compile.hpp>

#include "shadergen/base/outputs.hpp"

namespace kiln::cli {

enum class Form : std::uint8_t { spv, spvasm, c, num, essl, hlsl, msl, cpp };

inline constexpr const char* form_help = "spv (the default), spvasm, essl, hlsl, msl or cpp";

/// From what --emit takes. Fails with "usage".
[[nodiscard]] Result<Form> form_named(std::string_view name);

/// With its dot.
[[nodiscard]] std::string_view extension_of(Form form);

[[nodiscard]] OutputFormat format_of(Form form);

/// Whether the result is source in which the shader's own names matter.
[[nodiscard]] inline bool is_source(Form form) {
  return form == Form::essl || form == Form::hlsl || form == Form::msl;
}

struct HeaderFlags {
  std::string outer_namespace = "shaders";
  bool embed = false;
};

[[nodiscard]] Result<std::string> in_form(Form form, const Shader& shader, std::string_view name,
                                          const HeaderFlags& header);

}  // namespace kiln::cli
