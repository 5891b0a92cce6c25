// Reads the code that a variant leaves out, by preprocessing again with conditions overruled.
#pragma once

#include "shadergen/language/analysis.hpp"

namespace kiln::language {

/// The text between its directive and the next. It views the file.
[[nodiscard]] std::string_view body_of(const Analysis& analysis, const Branch& branch);

/// Null unless the analysis leaves out `place`, which is a view of one of its files.
[[nodiscard]] std::shared_ptr<const Analysis> with_branch_at(const Analysis& analysis,
                                                             std::string_view place);

/// The analysis itself, and then as few more as take, between them, every branch in every file that they
/// reach. There is a limit, which only a very long chain of #elif meets.
[[nodiscard]] std::vector<std::shared_ptr<const Analysis>> with_every_branch(
    const std::shared_ptr<const Analysis>& analysis, const std::function<bool()>& is_cancelled);

}  // namespace kiln::language
