// What a module's buffer references point at, which a Reflection leaves out.
#pragma once

#include <map>
#include <span>

#include <kiln/reflection.hpp>

namespace kiln::reflection {

/// The references among a block's members, by offset, each as a position in `References::types`. An array has
/// only its first element here.
using ReferenceMembers = std::map<std::uint32_t, std::size_t>;

struct References {
  struct Type {
    /// As if it were a storage buffer. A pointer that can be indexed, as Slang's, is an unsized array.
    Binding block;
    ReferenceMembers references;
  };

  std::vector<Type> types;
  ReferenceMembers in_push_constants;
  /// By set and binding.
  std::map<std::pair<std::uint32_t, std::uint32_t>, ReferenceMembers> in_bindings;
};

[[nodiscard]] Result<References> reflect_references(std::span<const std::uint32_t> words);

}  // namespace kiln::reflection
