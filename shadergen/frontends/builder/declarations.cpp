#include "shadergen/frontends/builder/declarations.hpp"

#include <algorithm>
#include <utility>

namespace kiln::emit {

Id Declarations::intern(Spv op, Id result_type, spirv::Words operands) {
  if (interned_ * 2 >= table_.size()) grow_table();
  std::uint64_t mixed = spirv::word(op) + (std::uint64_t{result_type} << 16);
  for (const Word operand : operands) mixed = ((mixed ^ mixed >> 29) + operand) * 0x9E37'79B9'7F4A'7C15;
  const auto hash = static_cast<Word>(mixed >> 32 ^ mixed);

  spirv::Code& globals = module_[Section::globals];
  const std::size_t mask = table_.size() - 1;
  std::size_t slot = hash & mask;
  for (; table_[slot].id != 0; slot = (slot + 1) & mask) {
    if (table_[slot].hash != hash) continue;
    const spirv::Instruction known = globals.at(table_[slot].offset);
    if (known.op() == op && (result_type == 0 || known[1] == result_type) &&
        std::ranges::equal(known.words(result_type == 0 ? 2 : 3), operands)) {
      return table_[slot].id;
    }
  }
  const Id id = module_.new_id();
  table_[slot] = {hash, id, static_cast<Word>(globals.size())};
  ++interned_;
  if (result_type == 0) {
    globals.emit(op, id, operands);
  } else {
    globals.emit(op, result_type, id, operands);
  }
  return id;
}

void Declarations::grow_table() {
  const std::vector<Interned> old =
      std::exchange(table_, std::vector<Interned>(std::max<std::size_t>(table_.size() * 4, 64)));
  const std::size_t mask = table_.size() - 1;
  for (const Interned& entry : old) {
    if (entry.id == 0) continue;
    std::size_t slot = entry.hash & mask;
    while (table_[slot].id != 0) slot = (slot + 1) & mask;
    table_[slot] = entry;
  }
}

Id Declarations::scalar_constant(Scalar scalar, std::uint64_t bits) {
  const Id id = type({scalar});
  if (scalar == Scalar::boolean) return intern(bits != 0 ? Spv::ConstantTrue : Spv::ConstantFalse, id, {});
  const Word words[] = {static_cast<Word>(bits), static_cast<Word>(bits >> 32)};
  return intern(Spv::Constant, id, spirv::Words(words, bits_of(scalar) == 64 ? 2 : 1));
}

Id Declarations::declare_numeric(Type of) {
  if (of.scalar == Scalar::address) return type({Scalar::u32, 2});
  const Id part = of.rows == 1 ? 0 : type({of.scalar, of.columns > 1 ? of.rows : std::uint8_t{1}});
  const Id id = module_.new_id();
  spirv::Code& globals = module_[Section::globals];
  if (of.columns > 1) {
    globals.emit(Spv::TypeMatrix, id, part, of.columns);
  } else if (of.rows > 1) {
    globals.emit(Spv::TypeVector, id, part, of.rows);
  } else if (is_float(of.scalar)) {
    globals.emit(Spv::TypeFloat, id, bits_of(of.scalar));
  } else if (is_integer(of.scalar)) {
    globals.emit(Spv::TypeInt, id, bits_of(of.scalar), is_signed(of.scalar));
  } else {
    globals.emit(of.scalar == Scalar::boolean ? Spv::TypeBool : Spv::TypeVoid, id);
  }
  return id;
}

Id Declarations::declare_array(const Composite& array, Id element) {
  const Id id = module_.new_id();
  if (array.length == 0) {
    module_[Section::globals].emit(Spv::TypeRuntimeArray, id, element);
  } else {
    const Id length = array.length_constant != 0 ? array.length_constant : u32(array.length);
    module_[Section::globals].emit(Spv::TypeArray, id, element, length);
  }
  return id;
}

Id Declarations::declare(Type of) {
  if (of.composite == 0) return numeric_ids_[numeric_slot(of)] = declare_numeric(of);
  composite_ids_.resize(layouts_.types().size() + 1);
  if (composite_ids_[of.composite] != 0) return composite_ids_[of.composite];

  const Composite& composite = layouts_.types()[of];
  if (composite.is_array())
    return composite_ids_[of.composite] = declare_array(composite, type(composite.element));
  std::vector<Id> members;
  members.reserve(composite.fields.size());
  for (const StructField& field : composite.fields) members.push_back(type(field.type));
  const Id id = module_.new_id();
  module_[Section::globals].emit(Spv::TypeStruct, id, spirv::Words(members));
  name_struct(id, composite);
  return composite_ids_[of.composite] = id;
}

Id Declarations::laid_out(LayoutId layout_id) {
  const TypeLayout& layout = layouts_[layout_id];
  const Type of = layout.type;
  if (of.scalar == Scalar::boolean) return type(with_scalar(of, Scalar::u32));
  if (of.scalar == Scalar::address)
    return pointer(spirv::StorageClass::PhysicalStorageBuffer, type({Scalar::u32}));
  if (of.composite == 0) return type(of);

  if (laid_out_ids_.size() <= layout_id) laid_out_ids_.resize(layout_id + 1);
  if (laid_out_ids_[layout_id] != 0) return laid_out_ids_[layout_id];
  const Composite& composite = layouts_.types()[of];
  const Id id = composite.is_array() ? declare_array(composite, laid_out(layout.element)) : module_.new_id();
  if (composite.is_array()) {
    decorate(id, Decoration::ArrayStride, layout.array_stride);
  } else {
    declare_struct(id, layout.members);
    name_struct(id, composite);
    // Vulkan lets only a block end in a runtime array.
    if (composite.unsized) decorate(id, Decoration::Block);
  }
  return laid_out_ids_[layout_id] = id;
}

void Declarations::declare_struct(Id id, std::span<const MemberPlacement> members) {
  std::vector<Id> member_types(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    member_types[i] = laid_out(members[i].layout);
    decorate_member(id, i, Decoration::Offset, members[i].offset);
    if (const TypeLayout& layout = layouts_[members[i].layout]; layout.matrix_stride != 0) {
      decorate_member(id, i, layout.row_major ? Decoration::RowMajor : Decoration::ColMajor);
      decorate_member(id, i, Decoration::MatrixStride, layout.matrix_stride);
    }
  }
  module_[Section::globals].emit(Spv::TypeStruct, id, spirv::Words(member_types));
}

void Declarations::name_struct(Id id, const Composite& structure) {
  name(id, structure.name);
  for (std::size_t i = 0; i < structure.fields.size(); ++i) name_member(id, i, structure.fields[i].name);
}

void Declarations::name(Id id, std::string_view text) {
  if (keep_names_ && !text.empty()) module_[Section::names].emit(Spv::Name, id, text);
}

void Declarations::name_member(Id id, std::size_t member, std::string_view text) {
  if (keep_names_ && !text.empty()) module_[Section::names].emit(Spv::MemberName, id, member, text);
}

}  // namespace kiln::emit
