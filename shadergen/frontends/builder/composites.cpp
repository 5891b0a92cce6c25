// Making types, and building, taking apart and converting their values.
#include <algorithm>
#include <array>

#include "shadergen/frontends/builder/codegen.hpp"

namespace kiln::emit {
namespace {

Type within_limits(const Codegen& c, Type type) {
  check_limit(c.types[type].depth, max_type_depth, "levels of arrays and structs");
  check_limit(c.types[type].distinct_parts, 4 * max_parts, "members in a type, counting nested ones");
  return type;
}

Computed construct_vector(Codegen& c, Type type, std::span<const Operand> operands) {
  std::array<Computed, 4> parts;
  std::size_t components = 0;
  for (std::size_t i = 0; i < operands.size() && components <= type.rows; ++i) {
    const Computed part = c.resolve(operands[i], type.scalar);
    if (part.type.scalar != type.scalar || is_matrix(part.type)) {
      refuse(codes::builder_type, "{} cannot be a part of {}; convert it first", c.name(part.type),
             c.name(type));
    }
    components += part.type.rows;
    if (components <= type.rows) parts[i] = part;
  }
  if (operands.size() == 1 && components == 1) return c.splat(parts[0], type.rows);
  if (components != type.rows) refuse(codes::builder_type, "{} takes {} components", c.name(type), type.rows);
  return operands.size() == 1 ? parts[0] : c.compose(type, std::span(parts).first(operands.size()));
}

/// The cell of a matrix made from one operand: a scalar for the diagonal, or a matrix laid over the identity.
Computed cell_from(Codegen& c, const Computed& source, std::uint32_t column, std::uint32_t row) {
  const Scalar scalar = source.type.scalar;
  if (!is_matrix(source.type)) return column == row ? source : c.zero({scalar});
  if (column >= source.type.columns || row >= source.type.rows)
    return c.literal(column == row ? 1 : 0, scalar);
  return c.compute(Spv::CompositeExtract, {scalar}, source.id, column, row);
}

Computed construct_matrix(Codegen& c, Type type, std::span<const Operand> operands) {
  const Type column_type{type.scalar, type.rows};
  Computed source;
  if (operands.size() == 1) {
    source = c.resolve(operands[0], type.scalar);
    if (source.type.scalar != type.scalar || is_vector(source.type)) {
      refuse(codes::builder_type, "{} cannot be made from one {}", c.name(type), c.name(source.type));
    }
  } else if (operands.size() != type.columns && operands.size() != std::size_t{type.columns} * type.rows) {
    refuse(codes::builder_type, "{} takes {} columns or {} scalars", c.name(type), type.columns,
           type.columns * type.rows);
  }
  std::array<Computed, 4> columns;
  for (std::uint32_t column = 0; column < type.columns; ++column) {
    if (operands.size() == type.columns) {
      columns[column] = c.resolve_as(operands[column], column_type, "a column");
      continue;
    }
    std::array<Computed, 4> cells;
    for (std::uint32_t row = 0; row < type.rows; ++row) {
      cells[row] = source.id != 0 ? cell_from(c, source, column, row)
                                  : c.resolve_as(operands[column * type.rows + row], {type.scalar}, "a cell");
    }
    columns[column] = c.compose(column_type, std::span(cells).first(type.rows));
  }
  return c.compose(type, std::span(columns).first(type.columns));
}

Computed construct_composite(Codegen& c, Type type, std::span<const Operand> operands) {
  const Composite& composite = c.types[type];
  if (composite.length_constant != 0) {
    refuse(codes::builder_type,
           "an array whose length is a specialization constant cannot be made from parts");
  }
  const std::size_t count = composite.is_array() ? composite.length : composite.fields.size();
  if (operands.size() != count) {
    refuse(codes::builder_type, "{} takes {} parts, not {}", c.name(type), count, operands.size());
  }
  check_limit(count, max_parts, "parts in a constructed value");
  std::vector<Computed> parts(count);
  for (std::size_t i = 0; i < count; ++i) {
    parts[i] = composite.is_array()
                   ? c.resolve_as(operands[i], composite.element, "an element")
                   : c.resolve_as(operands[i], composite.fields[i].type, composite.fields[i].name);
  }
  return c.compose(type, parts);
}

std::array<Word, 4> picked_components(const Codegen& c, Type type, std::string_view components) {
  const std::string_view letters = components.find_first_of("rgba") == 0 ? "rgba" : "xyzw";
  std::array<Word, 4> picks{};
  bool valid = is_scalar_or_vector(type) && !components.empty() && components.size() <= picks.size();
  for (std::size_t i = 0; valid && i < components.size(); ++i) {
    picks[i] = static_cast<Word>(letters.find(components[i]));
    valid = picks[i] < type.rows;
  }
  if (!valid) refuse(codes::builder_type, "{} has no components '{}'", c.name(type), components);
  return picks;
}

Computed convert_integer(Codegen& c, const Computed& value, Type to) {
  if (bits_of(value.type.scalar) == bits_of(to.scalar)) return c.compute(Spv::Bitcast, to, value.id);
  if (is_signed(value.type.scalar)) return c.compute(Spv::SConvert, to, value.id);
  if (!is_signed(to.scalar)) return c.compute(Spv::UConvert, to, value.id);
  // OpUConvert can only give an unsigned type.
  constexpr int to_unsigned = static_cast<int>(Scalar::u8) - static_cast<int>(Scalar::i8);
  const Type resized = with_scalar(to, static_cast<Scalar>(static_cast<int>(to.scalar) + to_unsigned));
  return c.compute(Spv::Bitcast, to, c.compute(Spv::UConvert, resized, value.id).id);
}

Computed convert_components(Codegen& c, const Computed& value, Scalar scalar) {
  const Scalar from = value.type.scalar;
  const Type to = with_scalar(value.type, scalar);
  if (from == scalar) return value;
  if (scalar == Scalar::boolean) {
    return c.compute(is_float(from) ? Spv::FUnordNotEqual : Spv::INotEqual, to, value.id,
                     c.zero(value.type).id);
  }
  if (from == Scalar::boolean) {
    const Id one = c.splat(c.literal(1, scalar), to.rows).id;
    return c.compute(Spv::Select, to, value.id, one, c.zero(to).id);
  }
  if (is_integer(from) && is_integer(scalar)) return convert_integer(c, value, to);
  if (is_integer(from)) return c.compute(is_signed(from) ? Spv::ConvertSToF : Spv::ConvertUToF, to, value.id);
  return c.compute(is_float(scalar)    ? Spv::FConvert
                   : is_signed(scalar) ? Spv::ConvertFToS
                                       : Spv::ConvertFToU,
                   to, value.id);
}

}  // namespace

Computed Codegen::splat(const Computed& scalar, std::uint8_t rows) {
  if (rows == 1) return scalar;
  const std::array parts{scalar, scalar, scalar, scalar};
  return compose({scalar.type.scalar, rows}, std::span(parts).first(rows));
}

Computed Codegen::compose(Type type, std::span<const Computed> parts) {
  const Id type_id = declare.type(type);
  // A constant vector lists scalars, where OpCompositeConstruct also joins shorter vectors.
  Constancy constancy =
      is_vector(type) && parts.size() != type.rows ? Constancy::varying : Constancy::constant;
  scratch.clear();
  for (const Computed& part : parts) {
    scratch.push_back(part.id);
    constancy = std::min(constancy, part.constancy);
  }
  if (constancy == Constancy::varying) return compute(Spv::CompositeConstruct, type, spirv::Words(scratch));
  const Spv op = constancy == Constancy::constant ? Spv::ConstantComposite : Spv::SpecConstantComposite;
  return {.id = declare.intern(op, type_id, scratch), .type = type, .constancy = constancy};
}

Type Codegen::indexed_type(Type whole, const Computed& index) const {
  if (!is_integer(index.type.scalar) || index.type.rows != 1) {
    refuse(codes::builder_type, "an index must be an integer, not {}", name(index.type));
  }
  if (whole.composite == 0 && whole.rows == 1)
    refuse(codes::builder_type, "{} has no parts to index", name(whole));
  const bool fixed = index.constancy == Constancy::constant;
  const auto check_below = [&](std::uint64_t length) {
    if (fixed && index.bits >= length) {
      refuse(codes::builder_range, "{} has no index {}", name(whole), static_cast<std::int64_t>(index.bits));
    }
  };
  if (whole.composite == 0) {
    check_below(is_matrix(whole) ? whole.columns : whole.rows);
    return {whole.scalar, is_matrix(whole) ? whole.rows : std::uint8_t{1}};
  }
  const Composite& composite = types[whole];
  if (composite.is_array()) {
    check_below(composite.length == 0 || composite.length_constant != 0 ? 1U << 31 : composite.length);
    return composite.element;
  }
  if (!fixed) refuse(codes::builder_type, "a member of {} must be picked by a constant", name(whole));
  check_below(composite.fields.size());
  return composite.fields[index.bits].type;
}

Type Emitter::array(Type element, std::uint32_t length) {
  return codegen_->run([&](Codegen& c) {
    c.check_sized(element);
    check_limit(length, (1U << 31) - 1, "elements in an array");
    return within_limits(c, c.types.array(element, length));
  });
}

Type Emitter::array(Type element, Value length) {
  return codegen_->run([&](Codegen& c) {
    c.check_sized(element);
    const Computed count = c.resolve_integer(length, 1, "an array's length");
    if (count.constancy == Constancy::varying)
      refuse(codes::builder_type, "an array's length must be constant");
    if (count.bits - 1 >= (1U << 31) - 1) {
      refuse(codes::builder_range, "an array cannot have {} elements", static_cast<std::int64_t>(count.bits));
    }
    const Id constant = count.constancy == Constancy::specialized ? count.id : 0;
    return within_limits(c, c.types.array(element, static_cast<std::uint32_t>(count.bits), constant));
  });
}

Type Emitter::structure(std::string_view name, List<Field> fields, Packing packing) {
  return codegen_->run([&](Codegen& c) {
    check_name(name);
    if (fields.empty()) refuse(codes::builder_declaration, "struct '{}' has no members", name);
    check_limit(fields.size(), max_parts, "members in a struct");
    for (const Field& field : fields) {
      check_name(field.name);
      c.check_known(field.type);
      const bool may_be_unsized =
          &field == &fields.back() && field.type.composite != 0 && c.types[field.type].is_array();
      if (!may_be_unsized) c.check_sized(field.type);
    }
    return within_limits(c, c.types.structure(name, fields, packing));
  });
}

Value Emitter::construct(Type type, List<Operand> parts) {
  return codegen_->run([&](Codegen& c) {
    c.check_sized(type);
    if (type.composite != 0) return c.publish(construct_composite(c, type, parts));
    return c.publish(is_matrix(type) ? construct_matrix(c, type, parts) : construct_vector(c, type, parts));
  });
}

Value Emitter::extract(Operand composite, Operand index) {
  if (composite.kind == Operand::Kind::place) return load(this->index(as_place(composite), index));
  return codegen_->run([&](Codegen& c) {
    const Computed whole = c.resolve(composite);
    // A plain number becomes a literal of the instruction, and so needs no constant.
    const bool plain =
        index.kind == Operand::Kind::signed_integer || index.kind == Operand::Kind::unsigned_integer;
    Computed at = plain
                      ? Computed{.type = {Scalar::i32}, .bits = index.bits, .constancy = Constancy::constant}
                      : c.resolve(index);
    const Type part = c.indexed_type(whole.type, at);
    const bool open_length = whole.type.composite != 0 && c.types[whole.type].length_constant != 0;
    if (at.constancy == Constancy::constant && !open_length) {
      return c.publish(c.part_of(whole, part, static_cast<std::uint32_t>(at.bits)));
    }
    if (at.id == 0) at.id = c.declare.u32(at.bits);
    if (is_vector(whole.type)) return c.publish(c.compute(Spv::VectorExtractDynamic, part, whole.id, at.id));
    // Only memory can be indexed by a value.
    PlaceRecord copy = c.add_local({}, whole.type);
    c.store(copy, whole);
    copy.type = part;
    copy.index = at.id;
    return c.publish(c.load(copy));
  });
}

Value Emitter::swizzle(Operand vector, std::string_view components) {
  return codegen_->run([&](Codegen& c) {
    const Computed whole = c.resolve(vector);
    const std::array<Word, 4> picks = picked_components(c, whole.type, components);
    const Type type{whole.type.scalar, static_cast<std::uint8_t>(components.size())};
    if (whole.type.rows == 1) return c.publish(c.splat(whole, type.rows));
    if (type.rows == 1) return c.publish(c.part_of(whole, type, picks[0]));
    return c.publish(
        c.compute(Spv::VectorShuffle, type, whole.id, whole.id, spirv::Words(picks).first(type.rows)));
  });
}

void Emitter::store_components(Place vector, std::string_view components, Operand value) {
  codegen_->run([&](Codegen& c) {
    const Type whole = c.place(vector).type;
    const std::array<Word, 4> picks = picked_components(c, whole, components);
    const auto count = static_cast<std::uint8_t>(components.size());
    const Value parts = c.publish(c.resolve_as(value, {whole.scalar, count}, "the value stored"));
    for (std::uint32_t i = 0; i < count; ++i) {
      if (components.find(components[i]) != i)
        refuse(codes::builder_type, "'{}' stores to a component twice", components);
      store(index(vector, picks[i]), count == 1 ? parts : extract(parts, i));
    }
  });
}

Value Emitter::convert(Scalar to, Operand value) {
  return codegen_->run([&](Codegen& c) {
    const Computed from = c.resolve(value);
    const Type type = with_scalar(from.type, to);
    if (from.type.composite != 0 || from.type.scalar == Scalar::address || to == Scalar::address ||
        !c.types.knows(type)) {
      refuse(codes::builder_type, "the components of {} cannot be converted to {}", c.name(from.type),
             c.name({to}));
    }
    if (!is_matrix(type)) return c.publish(convert_components(c, from, to));
    std::array<Computed, 4> columns;
    for (std::uint32_t i = 0; i < type.columns; ++i) {
      columns[i] = convert_components(c, c.part_of(from, {from.type.scalar, type.rows}, i), to);
    }
    return c.publish(c.compose(type, std::span(columns).first(type.columns)));
  });
}

Value Emitter::bit_cast(Type to, Operand value) {
  return codegen_->run([&](Codegen& c) {
    c.check_known(to);
    Computed from = c.resolve(value);
    const auto size = [](Type type) {
      return type.scalar == Scalar::boolean || is_matrix(type) ? 0 : bits_of(type.scalar) * type.rows;
    };
    if (size(to) == 0 || size(to) != size(from.type)) {
      refuse(codes::builder_type, "the bits of {} cannot be read as {}", c.name(from.type), c.name(to));
    }
    if (c.declare.type(to) != c.declare.type(from.type))
      return c.publish(c.compute(Spv::Bitcast, to, from.id));
    from.type = to;
    return c.publish(from);
  });
}

}  // namespace kiln::emit
