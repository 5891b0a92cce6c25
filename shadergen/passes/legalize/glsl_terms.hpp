// Refusals as the author of a GLSL shader can act on them: with no ids, opcodes or capabilities.
#pragma once

#include <kiln/finding.hpp>

#include "shadergen/passes/legalize/culprit.hpp"

namespace kiln::passes {

/// Leaves only the name of an id, which the validator writes as '7[%name]' and Kiln as 'name' (%7).
[[nodiscard]] std::string without_ids(std::string text);

/// Gives a refusal the culprit's place, and its description as the object, and words the message anew. An
/// object in quotes is a word of the source, whose declaration is a better place still.
void tell_in_glsl_terms(Finding& finding, Culprit culprit);

}  // namespace kiln::passes
