// Words the errors about a name that is not known, with the one that was probably meant.
#pragma once

#include <cstddef>

#include "shadergen/frontends/glsl/failed_shader.hpp"

namespace kiln::glsl {

/// How the word is used, which decides what it may be a slip for.
enum class NameUse : std::uint8_t { value, call, type };

void report_unknown_name(FailedShader& shader, std::size_t at, NameUse use);

/// Whether the word stands where a type, a qualifier or a statement's keyword should, and is none.
[[nodiscard]] bool is_unknown_type_or_keyword(FailedShader& shader, std::size_t at);

/// The fault is at the word after the dot, and its operand is what stands before the dot.
void report_unknown_member(FailedShader& shader, const Fault& fault);
void report_bad_swizzle(FailedShader& shader, const Fault& fault);

void report_unknown_layout_qualifier(FailedShader& shader, const Fault& fault);

}  // namespace kiln::glsl
