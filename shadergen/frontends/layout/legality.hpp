// Whether a target accepts the offsets and strides that a member was given.
#pragma once

#include <string_view>

#include <kiln/result.hpp>
#include <kiln/target.hpp>

#include "shadergen/frontends/layout/layout.hpp"

namespace kiln::layout {

/// The loosest rule that a target accepts in a uniform block, or in other memory. Without a device, asking
/// for the scalar layout by name is enough to get it.
[[nodiscard]] Rule accepted_rule(const Target& target, emit::Layout asked, bool uniform_block);

/// Checks a block's member and all within it. Fails with "layout-forbidden", naming the innermost member at
/// fault and the least feature that would allow it.
[[nodiscard]] Result<void> check_member(const Layouts& layouts, std::string_view name, Placement member,
                                        Placement previous, Rule accepted);

}  // namespace kiln::layout
