// The built-in names that OpenGL has and Vulkan lacks, and what stands for each.
#pragma once

#include "shadergen/frontends/dialects/names.hpp"

namespace kiln::glsl {

/// Declares the variables that Vulkan has removed, such as `gl_FragColor`, as if the user had, and returns
/// their names.
[[nodiscard]] NameSet declare_removed_builtins(TokenStream& stream);

/// Respells the other built-ins, or refuses one that nothing can stand for. Call it once the user's names are
/// marked. It returns the functions that the new spellings call.
[[nodiscard]] Result<std::string> replace_opengl_words(EditedSource& source, const TokenStream& stream);

/// Every word that the user does not declare.
void mark_keywords(EditedSource& source, const NameSet& declared);

[[nodiscard]] tl::unexpected<Diagnostics> refuse_opengl(std::string message, Place place,
                                                        const TokenStream& stream);

/// OpenGL's clip space runs from -w to w in z, and Vulkan's from 0.
inline constexpr std::string_view to_vulkan_clip = "gl_Position.z=(gl_Position.z+gl_Position.w)*.5";

}  // namespace kiln::glsl
