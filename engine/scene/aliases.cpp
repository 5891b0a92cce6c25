// Declarations that share a set and a binding, and so one descriptor.
#include <algorithm>

#include <fmt/core.h>

#include "engine/scene/planning.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/passes/reflect/slots.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::scene {
namespace {

std::size_t count_bound_variables(const Shader& shader) {
  std::size_t count = 0;
  for (const spirv::Instruction at :
       spirv::Instructions{spirv::Words(shader.words).subspan(spirv::header_words)}) {
    if (at.op() == spirv::Op::Decorate && at[2] == spirv::word(spirv::Decoration::Binding)) ++count;
  }
  return count;
}

/// Returns false if its bytes or its name are another member's.
bool add_member(std::vector<Member>& members, const Member& member) {
  const auto has_its_name = [&](const Member& other) {
    return fold_name(other.name) == fold_name(member.name);
  };
  const auto rival = std::ranges::find_if(members, [&](const Member& other) {
    return has_its_name(other) ||
           (other.offset < member.offset + member.size && member.offset < other.offset + other.size);
  });
  if (rival != members.end()) return has_its_name(*rival) && rival->offset == member.offset;
  members.push_back(member);
  return true;
}

/// Gives a uniform block the members of all its declarations, so that each is filled. Returns a used
/// declaration of another name that wants other members in the same bytes, or null.
const Binding* gather_members(Binding& block, std::span<const Binding> declarations) {
  std::vector<const Binding*> blocks;
  for (const Binding& declared : declarations) {
    if (declared.type == DescriptorType::uniform_buffer && !declared.name.empty())
      blocks.push_back(&declared);
  }
  if (blocks.size() < 2) return nullptr;
  // Where they disagree, the largest declaration that is used wins.
  std::ranges::stable_sort(blocks, std::greater(),
                           [](const Binding* one) { return std::pair(one->used, one->size); });
  block.name = blocks.front()->name;
  block.members = blocks.front()->members;
  for (const Binding* other : std::span(blocks).subspan(1)) {
    for (const Member& member : other->members) {
      if (!add_member(block.members, member) && other->used && other->name != block.name) return other;
    }
  }
  return nullptr;
}

bool mean_the_same(const Planning& planning, const Binding& one, const Binding& other) {
  if (one.type != other.type && !(one.image && other.image)) return false;
  // With their names stripped, two images of one type can only have been meant as two.
  if (one.name.empty() && other.name.empty())
    return !one.image || one.image != other.image || planning.scene.lone;
  for (std::uint32_t element = 0; element < std::min({one.count, other.count, max_pass_descriptors});
       ++element) {
    const std::optional<Link> first = find_link(planning, one, element);
    const std::optional<Link> second = find_link(planning, other, element);
    if (first && second &&
        (first->resource.name != second->resource.name || first->sampling != second->sampling))
      return false;
    // A buffer is often seen through a second block, which the scene need not name.
    if (one.image && !one.name.empty() && !other.name.empty() && first.has_value() != second.has_value())
      return false;
  }
  return true;
}

void refuse_alias(Planning& planning, const Binding& one, const Binding& other) {
  planning.refuse(
      codes::scene_binding,
      fmt::format("the {} and the {} are both at set {}, binding {}: give each a binding of its own{}",
                  reflection::describe(one), reflection::describe(other), one.set, one.binding,
                  one.type == DescriptorType::uniform_buffer ? "" : ", or 'bind' both to one resource"));
}

}  // namespace

std::vector<Binding> declared_bindings(const Shader& shader) {
  const std::vector<Binding>& merged = shader.reflection.bindings;
  if (count_bound_variables(shader) <= merged.size()) return merged;
  const Result<Reflection> apart = reflection::reflect_with_aliases(
      shader.words, {.entry_point = shader.reflection.entry_point, .stage = shader.reflection.stage});
  if (!apart) return merged;
  // Stripped words have lost names that the shader's own reflection still has, so it is preferred.
  std::vector<Binding> declared;
  for (const Binding& slot : merged) {
    const auto is_there = [&](const Binding& one) {
      return one.set == slot.set && one.binding == slot.binding;
    };
    const std::size_t first = declared.size();
    std::ranges::copy_if(apart->bindings, std::back_inserter(declared), is_there);
    if (declared.size() == first + 1) declared.pop_back();
    if (declared.size() == first || declared.back().name.empty()) declared.push_back(slot);
  }
  return declared;
}

void check_aliases(Planning& planning, PassSlot& slot) {
  if (slot.binding.type == DescriptorType::uniform_buffer) {
    if (const Binding* rival = gather_members(slot.binding, slot.declarations))
      refuse_alias(planning, slot.binding, *rival);
    return;
  }
  // An image and a bare sampler may be the halves of one descriptor.
  std::array<const Binding*, 2> firsts{};
  for (const Binding& declared : slot.declarations) {
    if (!declared.used) continue;
    const Binding*& first = firsts[declared.type == DescriptorType::sampler ? 1 : 0];
    if (first == nullptr) {
      first = &declared;
    } else if (!mean_the_same(planning, *first, declared)) {
      return refuse_alias(planning, *first, declared);
    }
  }
}

}  // namespace kiln::scene
