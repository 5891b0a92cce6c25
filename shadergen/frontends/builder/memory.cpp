// Variables, access chains, loads and stores.
#include <algorithm>

#include "shadergen/frontends/builder/codegen.hpp"

namespace kiln::emit {
namespace {

enum class Towards : std::uint8_t { value, block };

/// Converts between the two forms of a type that Declarations describes.
Id change_form(Codegen& c, Id id, LayoutId layout_id, Towards towards) {
  const TypeLayout& layout = c.layouts[layout_id];
  const Type type = layout.type;
  if (is_number(type.scalar)) return id;
  const Id result_type = towards == Towards::value ? c.declare.type(type) : c.declare.laid_out(layout_id);
  if (type.scalar == Scalar::address) return c.instruction(Spv::Bitcast, result_type, id);
  if (type.scalar == Scalar::boolean) {
    const Id zero = c.zero(with_scalar(type, Scalar::u32)).id;
    if (towards == Towards::value) return c.instruction(Spv::INotEqual, result_type, id, zero);
    return c.instruction(Spv::Select, result_type, id, c.splat(c.literal(1, Scalar::u32), type.rows).id,
                         zero);
  }

  const Composite& composite = c.types[type];
  if (c.module.version >= Version{1, 4} && !composite.holds(Scalar::boolean) &&
      !composite.holds(Scalar::address)) {
    return c.instruction(Spv::CopyLogical, result_type, id);
  }
  check_limit(composite.parts, max_parts, "parts in a value that is copied whole to or from a block");
  std::vector<Id> parts(composite.is_array() ? composite.length : composite.fields.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const LayoutId part = composite.is_array() ? layout.element : layout.members[i].layout;
    const Id part_type =
        towards == Towards::value ? c.declare.laid_out(part) : c.declare.type(c.layouts[part].type);
    parts[i] = change_form(c, c.instruction(Spv::CompositeExtract, part_type, id, i), part, towards);
  }
  return c.instruction(Spv::CompositeConstruct, result_type, spirv::Words(parts));
}

Id stored_type(Codegen& c, const PlaceRecord& place) {
  if (place.type == Type{}) return c.descriptors[c.roots[place.root].descriptor].handle_type;
  return place.layout != 0 ? c.declare.laid_out(place.layout) : c.declare.type(place.type);
}

void check_holds_data(Codegen& c, const PlaceRecord& place) {
  const Root& root = c.roots[place.root];
  if (root.storage == StorageClass::UniformConstant || root.storage == StorageClass::Image) {
    refuse(codes::builder_type, "'{}' is an image or a sampler, which only image operations take", root.name);
  }
  if (place.type.composite != 0) c.check_sized(place.type);
}

/// The memory operands of a load or a store. An access through an address must state its alignment.
struct AccessOperands {
  AccessOperands(const Codegen& c, const PlaceRecord& place) {
    if (c.roots[place.root].storage == StorageClass::PhysicalStorageBuffer) {
      words[1] = c.layouts[place.layout].scalar_alignment;
    }
  }
  [[nodiscard]] spirv::Words view() const { return {words, words[1] != 0 ? 2U : 0U}; }

  Word words[2] = {spirv::word(spirv::MemoryAccess::Aligned), 0};
};

Place pick_descriptor(Codegen& c, PlaceRecord place, const Operand& index) {
  const Computed at = c.resolve_integer(index, 1, "an index into descriptors");
  const Root& root = c.roots[place.root];
  const Count count = root.block != 0 ? c.blocks[root.block].count : c.descriptors[root.descriptor].count;
  if (at.constancy == Constancy::constant && at.bits >= (count.length != 0 ? count.length : 1U << 31)) {
    refuse(codes::builder_range, "'{}' has no descriptor {}", root.name, static_cast<std::int64_t>(at.bits));
  }
  // The descriptor's index goes before that of a block's member.
  place.parent = c.places.add({.root = place.root, .index = at.id});
  place.scope = at.scope;
  place.needs_descriptor_index = false;
  place.non_uniform = at.non_uniform;
  return c.publish(place);
}

LayoutId layout_of_part(Codegen& c, const PlaceRecord& whole, Type part, std::uint64_t index) {
  if (whole.layout == 0) return 0;
  if (whole.type.composite == 0) return c.layouts.lay_out(part, {});
  const TypeLayout& layout = c.layouts[whole.layout];
  return layout.element != 0 ? layout.element : layout.members[index].layout;
}

}  // namespace

void Codegen::touch(const PlaceRecord& record, bool reads, bool writes) {
  const Root& root = roots[record.root];
  if (root.storage == StorageClass::Function || root.storage == StorageClass::Private) return;
  if (record.needs_descriptor_index) {
    refuse(codes::builder_type, "'{}' is an array of descriptors, so it needs an index", root.name);
  }
  if (writes && root.access == Access::read_only)
    refuse(codes::builder_access, "'{}' is read-only", root.name);
  if (reads && root.access == Access::write_only)
    refuse(codes::builder_access, "'{}' is write-only", root.name);
  if (root.storage == StorageClass::Workgroup) {
    require_stage(in_compute, "workgroup memory");
    return;
  }
  demand({.entry = root.entry, .push_block = root.storage == StorageClass::PushConstant ? root.block : 0});
}

Id Codegen::pointer_to(const PlaceRecord& record) {
  const Root& root = roots[record.root];
  if (record.index == 0 && record.parent == 0) return root.id;
  const Id pointer_type = declare.pointer(root.storage, stored_type(*this, record));
  scratch.clear();
  for (const PlaceRecord* link = &record;; link = &places[link->parent]) {
    if (link->index != 0) scratch.push_back(link->index);
    if (link->parent == 0) break;
  }
  std::ranges::reverse(scratch);
  const Id pointer = instruction(Spv::AccessChain, pointer_type, root.id, spirv::Words(scratch));
  if (record.non_uniform) declare.decorate(pointer, Decoration::NonUniform);
  return pointer;
}

Computed Codegen::load(const PlaceRecord& record) {
  touch(record, true, false);
  check_holds_data(*this, record);
  const Id pointer = pointer_to(record);
  Id id = instruction(Spv::Load, stored_type(*this, record), pointer, AccessOperands(*this, record).view());
  if (record.layout != 0) id = change_form(*this, id, record.layout, Towards::value);
  return {id, open.scope, record.type};
}

void Codegen::store(const PlaceRecord& record, const Computed& value) {
  touch(record, false, true);
  const Id id = record.layout != 0 ? change_form(*this, value.id, record.layout, Towards::block) : value.id;
  const Id pointer = pointer_to(record);
  code().emit(Spv::Store, pointer, id, AccessOperands(*this, record).view());
}

PlaceRecord Codegen::add_local(std::string_view variable_name, Type type) {
  if (!open.reachable) refuse_code();
  check_limit(++open.variables, 8 * max_variables, "variables in a function");
  const Id pointer_type = declare.pointer(StorageClass::Function, declare.type(type));
  const Id id = module.new_id();
  const std::uint32_t root = add_root({.id = id, .name = std::string(variable_name)});
  open.head.emit(Spv::Variable, pointer_type, id, StorageClass::Function);
  declare.name(id, variable_name);
  return {.type = type, .root = root, .scope = open.scope};
}

Place Emitter::variable(std::string_view name, Type type, Operand initial) {
  return codegen_->run([&](Codegen& c) {
    c.check_sized(type);
    const Computed start = initial ? c.resolve_as(initial, type, "a variable's initial value") : c.zero(type);
    if (c.open.record == 0) {
      Root root{.storage = StorageClass::Private, .name = std::string(name)};
      return c.publish(
          PlaceRecord{.type = type, .root = c.add_global(std::move(root), c.declare.type(type), start.id)});
    }
    // An initializer would run once for each call, and not once for each iteration of a loop.
    const PlaceRecord local = c.add_local(name, type);
    c.store(local, start);
    return c.publish(local);
  });
}

Place Emitter::workgroup_variable(std::string_view name, Type type) {
  return codegen_->run([&](Codegen& c) {
    c.check_sized(type);
    Root root{.storage = StorageClass::Workgroup, .name = std::string(name)};
    return c.publish(PlaceRecord{.type = type, .root = c.add_global(std::move(root), c.declare.type(type))});
  });
}

Place Emitter::dereference(Operand address, Type type, Layout layout) {
  return codegen_->run([&](Codegen& c) {
    c.check_known(type);
    const Composite* composite = type.composite != 0 ? &c.types[type] : nullptr;
    if (composite != nullptr && composite->specialized) {
      refuse(codes::builder_type, "{} has no layout, as its length is a specialization constant",
             c.name(type));
    }
    const MemberPlacement pointee{0, c.layouts.lay_out(type, rule_for(layout, false))};
    // A struct that ends in a runtime array is a block already. Anything else becomes a block's one member.
    const bool wrapped = composite == nullptr || composite->is_array() || !composite->unsized;
    Id& pointer_type = c.address_pointers[pointee.layout];
    if (pointer_type == 0) {
      check_member(c.layouts, {c.name(type), type}, pointee, {}, rule_for(layout, false), false, c.target);
      const Id block = wrapped ? c.module.new_id() : c.declare.laid_out(pointee.layout);
      if (wrapped) {
        c.declare.declare_struct(block, {&pointee, 1});
        c.declare.decorate(block, Decoration::Block);
      }
      pointer_type = c.declare.pointer(StorageClass::PhysicalStorageBuffer, block);
    }
    const Id pointer =
        c.instruction(Spv::Bitcast, pointer_type, c.resolve_as(address, {Scalar::address}, "an address").id);
    return c.publish(PlaceRecord{
        .type = type,
        .layout = pointee.layout,
        .root =
            c.add_root({.id = pointer, .storage = StorageClass::PhysicalStorageBuffer, .name = "an address"}),
        .index = wrapped ? c.declare.u32(0) : 0,
        .scope = c.open.scope});
  });
}

Place Emitter::index(Place place, Operand index) {
  return codegen_->run([&](Codegen& c) {
    const PlaceRecord whole = c.place(place);
    if (whole.needs_descriptor_index) return pick_descriptor(c, whole, index);
    const Computed at = c.resolve(index);
    PlaceRecord part = whole;
    part.type = c.indexed_type(whole.type, at);
    part.layout = layout_of_part(c, whole, part.type, at.bits);
    part.parent = place.index;
    // A struct's index must have 32 bits.
    part.index =
        at.constancy == Constancy::constant && bits_of(at.type.scalar) != 32 ? c.declare.u32(at.bits) : at.id;
    // Both scopes are open, so the later lies within the earlier.
    part.scope = std::max(whole.scope, at.scope);
    return c.publish(part);
  });
}

Value Emitter::load(Operand operand, Type expected) {
  return codegen_->run([&](Codegen& c) {
    if (expected == Type{}) return c.publish(c.resolve(operand));
    c.check_known(expected);
    return c.publish(c.resolve_as(operand, expected, "the value"));
  });
}

void Emitter::store(Place place, Operand value) {
  codegen_->run([&](Codegen& c) {
    const PlaceRecord record = c.place(place);
    check_holds_data(c, record);
    c.store(record, c.resolve_as(value, record.type, "the value stored"));
  });
}

Value Emitter::array_length(Place array) {
  return codegen_->run([&](Codegen& c) {
    const PlaceRecord record = c.place(array);
    const Root& root = c.roots[record.root];
    if (root.block == 0 || record.type.composite == 0 || !c.types[record.type].unsized) {
      refuse(codes::builder_type, "only the runtime array of a storage block has a length to ask for");
    }
    c.touch(record, false, false);
    const BlockRecord& block = c.blocks[root.block];
    Id pointer = root.id;
    if (record.parent != 0) {
      pointer = c.instruction(Spv::AccessChain, block.struct_pointer, root.id, c.places[record.parent].index);
      if (record.non_uniform) c.declare.decorate(pointer, Decoration::NonUniform);
    }
    return c.publish(c.compute(Spv::ArrayLength, {Scalar::u32}, pointer, block.members.size() - 1));
  });
}

}  // namespace kiln::emit
