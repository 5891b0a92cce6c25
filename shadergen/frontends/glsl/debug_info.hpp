#pragma once

#include <string_view>
#include <vector>

#include "shadergen/frontends/glsl/printer.hpp"
#include "shadergen/spirv/instruction.hpp"

namespace kiln::glsl {

/// The name under which glslang gets its one text.
inline constexpr std::string_view glslang_text_name = "<tokens>";

/// glslang's debug instructions describe the text that it was given. This makes them describe the user's
/// files.
[[nodiscard]] std::vector<spirv::Word> with_users_files(spirv::Words words, const GlslangText& printed,
                                                        const TokenStream& stream);

}  // namespace kiln::glsl
