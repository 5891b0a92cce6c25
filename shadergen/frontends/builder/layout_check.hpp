// Asks Vulkan's layout rules about a block's member as soon as it is declared, so that the error can name it.
#pragma once

#include <kiln/target.hpp>

#include "shadergen/frontends/builder/layout.hpp"

namespace kiln::emit {

/// `block` is the rule that the block was laid out by. Without a device, asking for the scalar layout by name
/// is enough to get it. Refuses with "layout-forbidden", naming the innermost member at fault and the least
/// feature that would allow it.
void check_member(const LayoutTable& layouts, const Field& field, MemberPlacement member,
                  MemberPlacement previous, AlignmentRule block, bool is_uniform, const Target& target);

}  // namespace kiln::emit
