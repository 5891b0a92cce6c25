// Declarations that share a set and a binding, and so one descriptor.
#pragma once

#include <span>
#include <vector>

#include <kiln/shader.hpp>

namespace kiln::scene {

/// One for each variable, where reflection has one for each binding.
[[nodiscard]] std::vector<Binding> declared_bindings(const Shader& shader);

/// Gives a uniform block the members of all its declarations, so that each is filled. Returns a declaration
/// of another name that is used and wants other members in the same bytes, or null.
[[nodiscard]] const Binding* gather_members(Binding& block, std::span<const Binding> declarations);

}  // namespace kiln::scene
