#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/scene/planning.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/passes/reflect/references.hpp"

namespace kiln::scene {
namespace {

using reflection::ReferenceMembers;
using reflection::References;

/// Plans the addresses of one stage.
class AddressPlanner {
 public:
  AddressPlanner(Planning& planning, References references)
      : planning_(planning), references_(std::move(references)) {}

  void run(const Reflection& stage) {
    addresses_.access.stages |= pipeline_stage(stage.stage);
    addresses_.access.access |= VK_ACCESS_2_SHADER_READ_BIT;
    if (std::ranges::any_of(references_.types,
                            [](const References::Type& type) { return type.block.writable; }))
      addresses_.access.access |= VK_ACCESS_2_SHADER_WRITE_BIT;

    if (stage.push_constants)
      fill(stage.push_constants->members, {references_.in_push_constants, addresses_.in_push_constants}, {});
    for (const PassSlot& slot : plan_.slots) {
      const std::pair place(slot.binding.set, slot.binding.binding);
      const auto declared = references_.in_bindings.find(place);
      if (declared == references_.in_bindings.end() || !slot.binding.used) continue;
      if (slot.binding.type == DescriptorType::uniform_buffer)
        fill(slot.binding.members, {declared->second, addresses_.in_uniform_blocks[place]}, {});
      if (!slot.is_buffer()) continue;
      for (const Descriptor& descriptor : slot.descriptors)
        fill_buffer(descriptor.resource, slot.binding, declared->second);
    }
  }

 private:
  struct Holder {
    const ReferenceMembers& references;
    AddressMembers& filled;
    /// Empty for a uniform or push-constant block.
    std::string buffer;
  };

  struct Place {
    std::uint32_t offset = 0;
    /// Of the same member in the first element of each array that it lies in.
    std::uint32_t first_offset = 0;
    /// As in "[2]".
    std::string indices;
  };

  void fill_buffer(const std::string& buffer, const Binding& block, const ReferenceMembers& references) {
    if (visited_.emplace(buffer, &references).second)
      fill(block.members, {references, addresses_.in_buffers[buffer], buffer}, {});
  }

  static bool has_references(const Member& member) {
    return member.type.base == BaseType::address || std::ranges::any_of(member.members, has_references);
  }

  void fill(std::span<const Member> members, const Holder& holder, const Place& outer) {
    for (const Member& member : members) {
      const Place place{outer.offset + member.offset, outer.first_offset + member.offset, outer.indices};
      if (member.array.empty()) {
        fill_element(member, holder, place);
      } else if (has_references(member) && !holder.buffer.empty()) {
        leave_to_shaders(member, holder);
      } else if (has_references(member)) {
        const std::uint32_t stride = member.array.back().stride;
        for (std::uint32_t at = 0; at * stride < std::min(member.size, max_block_bytes); ++at) {
          fill_element(
              member, holder,
              {place.offset + at * stride, place.first_offset, fmt::format("{}[{}]", place.indices, at)});
        }
      }
    }
  }

  void fill_element(const Member& member, const Holder& holder, const Place& place) {
    fill(member.members, holder, place);
    const DataType& type = member.type;
    const bool is_reference = type.base == BaseType::address;
    // The same 8 bytes are often declared as a uint64_t or a uvec2, and cast where they are used.
    if (!is_reference && (type.base != BaseType::unsigned_integer || type.bits * type.rows != 64)) return;
    addresses_.names.insert({member.name, member.name + place.indices});
    const std::string buffer = buffer_for(member, place);
    if (!buffer.empty()) {
      give(buffer, is_reference ? declared_type(holder, place) : type_for_integer(member.name, buffer));
      holder.filled.push_back({member.name, place.offset, buffer});
    } else if (is_reference && !holder.buffer.empty()) {
      leave_to_shaders(member, holder);
    } else if (is_reference) {
      planning_.refuse(
          codes::scene_unknown_name,
          fmt::format("the reference '{}' has no address: the scene has no buffer of that name, and "
                      "the pass has no 'bind' for it{}",
                      member.name + place.indices, suggest(member.name, names_of(scene_.buffers))));
    }
  }

  /// Empty if there is none.
  [[nodiscard]] std::string buffer_for(const Member& member, const Place& place) const {
    for (const std::string& name : {member.name + place.indices, member.name}) {
      if (const Link* link = find_named(planning_.pass.links, name)) return link->resource.name;
    }
    if (has_named(scene_.buffers, member.name)) return member.name;
    const bool stands_in = scene_.lone && member.type.base == BaseType::address;
    return stands_in ? fmt::format("{}{}/0", member.name, place.indices) : "";
  }

  [[nodiscard]] const References::Type* declared_type(const Holder& holder, const Place& place) const {
    const auto found = holder.references.find(place.first_offset);
    return found != holder.references.end() ? &references_.types[found->second] : nullptr;
  }

  [[nodiscard]] const References::Type* type_for_integer(std::string_view member,
                                                         std::string_view buffer) const {
    for (const References::Type& type : references_.types) {
      const std::string name = fold_name(type.block.name);
      if (references_.types.size() == 1 || name == fold_name(member) || name == fold_name(buffer))
        return &type;
    }
    return nullptr;
  }

  void give(const std::string& buffer, const References::Type* type) {
    const Binding block = type != nullptr ? type->block : Binding{.type = DescriptorType::storage_buffer};
    if (const std::string cause = why_unsuited(block, scene_, buffer); !cause.empty()) {
      return planning_.refuse(codes::scene_binding,
                              fmt::format("a reference cannot have the address of '{}': {}", buffer, cause));
    }
    addresses_.views.push_back({buffer, block});
    if (block.writable && std::ranges::count(plan_.written_buffers, buffer) == 0)
      plan_.written_buffers.push_back(buffer);
    if (type != nullptr) fill_buffer(buffer, block, type->references);
  }

  void leave_to_shaders(const Member& member, const Holder& holder) {
    addresses_.with_own_addresses.insert(holder.buffer);
    if (!scene_.lone) return;
    planning_.refuse(codes::scene_unsupported,
                     fmt::format("the references in '{}' would be null: give the shader a kiln.toml with a "
                                 "pass that stores them",
                                 member.name));
  }

  Planning& planning_;
  References references_;
  const Description& scene_ = planning_.scene;
  Plan& plan_ = planning_.plan;
  AddressPlan& addresses_ = plan_.addresses;
  /// References may lead in a circle.
  std::set<std::pair<std::string, const ReferenceMembers*>> visited_;
};

}  // namespace

void assign_addresses(Planning& planning) {
  for (const Shader& shader : planning.shaders) {
    if (std::ranges::count(shader.reflection.required_features, "bufferDeviceAddress") == 0) continue;
    Result<References> references = reflection::reflect_references(shader.words);
    if (!references) return planning.refuse(codes::scene_unsupported, references.error().front().message);
    if (!references->types.empty()) AddressPlanner(planning, std::move(*references)).run(shader.reflection);
  }
  // To follow a null address loses the device, and on a CPU device ends the process.
  const Plan& plan = planning.plan;
  const bool may_load_one = !planning.scene.lone && std::ranges::any_of(plan.slots, &PassSlot::is_buffer);
  if (plan.addresses.access.stages != 0 && plan.addresses.views.empty() && !may_load_one &&
      planning.faults.found.empty()) {
    planning.refuse(
        codes::scene_unknown_name,
        "the pass uses buffer references and is given no address: name a uniform or push-constant "
        "member after one of the scene's buffers");
  }
}

}  // namespace kiln::scene
