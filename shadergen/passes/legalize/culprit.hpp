// From an instruction that is at fault, back to the GLSL that it was made of.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shadergen/passes/legalize/legalize.hpp"
#include "shadergen/spirv/index.hpp"

namespace kiln::passes {

struct Culprit {
  /// A global's or a member's name in quotes, or else a phrase such as "the texture call".
  std::string description;
  /// Of the statement, or of a declaration's first use. With no use it is main's, or 0 if that is empty.
  std::string file;
  std::uint32_t line = 0;
};

/// Whether Kiln compiled the module from GLSL, with lines.
[[nodiscard]] bool has_glsl_lines(const spirv::Module& module, Provenance provenance);

/// A false instruction stands for the shader as a whole.
[[nodiscard]] Culprit find_culprit(const spirv::Index& index, spirv::Instruction instruction);

/// The first instruction that needs the capability or the extension of this name, or else a false one.
[[nodiscard]] spirv::Instruction first_user_of(const spirv::Index& index, std::string_view name);

/// The instruction that the validator means. It counts them from 1, and of some faults it gives only the
/// entry point or the function, and leaves the rest to its message.
[[nodiscard]] spirv::Instruction subject_of_complaint(const spirv::Index& index, std::size_t ordinal,
                                                      std::string_view message);

}  // namespace kiln::passes
