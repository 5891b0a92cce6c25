// The buffers that a pass reaches by address. A buffer reference gets the address of the buffer of its name,
// as a binding gets a descriptor.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <kiln/reflection.hpp>

#include "engine/gpu/commands.hpp"

namespace kiln::scene {

/// A member of a block that Kiln fills with a buffer's address.
struct AddressMember {
  std::string name;
  std::uint32_t offset = 0;
  std::string buffer;
};

using AddressMembers = std::vector<AddressMember>;

struct AddressPlan {
  struct View {
    std::string buffer;
    /// It has no members if the shader holds the address as an integer, and its type cannot be told.
    Binding block;
  };

  AddressMembers in_push_constants;
  /// By set and binding.
  std::map<std::pair<std::uint32_t, std::uint32_t>, AddressMembers> in_uniform_blocks;
  /// By the name of the buffer that holds them.
  std::map<std::string, AddressMembers> in_buffers;
  /// One for each of those members.
  std::vector<View> views;
  /// The buffers in which the pass sees references that only a shader can have stored.
  std::set<std::string> with_own_addresses;
  /// The names that a `bind` may have for it.
  std::set<std::string> names;
  /// A shader can pass an address on, so the pass may do this to any buffer that has one.
  gpu::Access access;
};

}  // namespace kiln::scene
