// All of Kiln's calls into SPIRV-Tools, which may be older than the modules that it is given.
#pragma once

#include <optional>
#include <vector>

#include "shadergen/passes/legalize/legalize.hpp"

namespace kiln {

/// As "v2023.1".
[[nodiscard]] std::string spirv_tools_version();

/// Whether a legalized module declares something that they do not know.
[[nodiscard]] bool is_newer_than_tools(const spirv::Module& module);

/// Old tools cannot even parse a module whose source language they do not know, such as Slang.
[[nodiscard]] std::vector<spirv::Word> without_new_languages(spirv::Words words);

/// The validator's verdict on words that have passed spirv::parse: nothing, an error, or a warning that the
/// module declares something newer than the validator, which a proxy did not settle.
[[nodiscard]] std::optional<Finding> ask_validator(spirv::Words words, const Target& target,
                                                   Provenance provenance = Provenance::foreign);

/// The same for a legalized module, which is legal if it passes, and so goes to `dump_module`.
[[nodiscard]] std::optional<Finding> validate(spirv::Words words, const Target& target,
                                              Provenance provenance = Provenance::foreign);

}  // namespace kiln
