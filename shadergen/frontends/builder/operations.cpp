// Checks an operation's operands against its form, and emits it.
#include <algorithm>
#include <array>

#include "shadergen/frontends/builder/codegen.hpp"

namespace kiln::emit {
namespace {

/// One application of an operation.
class Application {
 public:
  Application(Codegen& codegen, const Operation& operation, std::span<const Operand> operands)
      : c_(codegen), operation_(operation), operands_(operands) {}

  Computed emit() {
    const std::size_t count = operands_.size();
    switch (operation_.form) {
      case Signature::derivative:
        c_.require_stage(in_fragment, "a derivative");
        [[fallthrough]];
      case Signature::same:
        return result(unify(count));
      case Signature::arithmetic:
        return arithmetic();
      case Signature::no_wrap:
        return no_wrap();
      case Signature::to_bools:
        return result(with_scalar(unify(count), Scalar::boolean));
      case Signature::to_ints:
        return result(with_scalar(unify(count), Scalar::i32));
      case Signature::to_scalar:
        return to_scalar();
      case Signature::first_of_pair:
      case Signature::second_of_pair:
      case Signature::first_with_exponent:
      case Signature::exponent:
        return one_of_pair();
      case Signature::with_integers:
        return with_integers();
      case Signature::bitfield:
        return bitfield();
      case Signature::fixed:
        arguments_[0] = c_.resolve_as(operands_[0], operation_.from, operation_.name);
        return emit(operation_.opcodes.real, operation_.to);
      case Signature::select:
        return select();
      case Signature::cross:
        if (unify(count).rows != 3) mismatch();
        return result(arguments_[0].type);
      case Signature::refract:
        arguments_[2] = c_.resolve_as(operands_[2], {unify(2).scalar}, "the ratio of refract");
        return result(arguments_[0].type);
      case Signature::matrix:
        return matrix();
      case Signature::interpolate:
        return interpolate();
      case Signature::non_uniform:
        return non_uniform();
      case Signature::subgroup:
        break;
    }
    return c_.subgroup_operation(operation_, operands_);
  }

 private:
  [[noreturn]] void mismatch() const {
    std::string given;
    for (const Operand& operand : operands_) {
      given +=
          (given.empty() ? "" : ", ") + (is_literal(operand) ? "a number" : c_.name(c_.peek_type(operand)));
    }
    refuse(codes::builder_type, "{} cannot take ({})", operation_.name, given);
  }

  /// Resolves a run of operands. Bare numbers take the component type of the others.
  void resolve(std::size_t begin, std::size_t end) {
    Scalar scalar = Scalar::none;
    for (std::size_t i = begin; i < end; ++i) {
      if (is_literal(operands_[i])) continue;
      arguments_[i] = c_.resolve(operands_[i]);
      scalar = arguments_[i].type.scalar;
    }
    for (std::size_t i = begin; i < end; ++i) {
      if (!is_literal(operands_[i])) continue;
      arguments_[i] = c_.literal(operands_[i], scalar);
      scalar = arguments_[i].type.scalar;
    }
  }

  /// Brings a run of resolved operands to one scalar or vector type, of at least so many rows.
  Type widen(std::size_t begin, std::size_t end, std::uint8_t rows = 1) {
    const std::span<Computed> run = std::span(arguments_).subspan(begin, end - begin);
    for (const Computed& argument : run) rows = std::max(rows, argument.type.rows);
    const Type common{run[0].type.scalar, rows};
    if (!is_scalar_or_vector(common)) mismatch();
    for (Computed& argument : run) {
      if (argument.type == common) continue;
      if (argument.type != Type{common.scalar}) mismatch();
      argument = c_.splat(argument, rows);
    }
    return common;
  }

  Type unify(std::size_t count) {
    resolve(0, count);
    return widen(0, count);
  }

  /// For the first operand's components.
  [[nodiscard]] Opcode opcode() const {
    const Scalar scalar = arguments_[0].type.scalar;
    const Opcode chosen = operation_.opcodes.pick(scalar);
    if (chosen.number == 0 || (bits_of(scalar) & operation_.widths) == 0) mismatch();
    return chosen;
  }

  Id emit_as(Opcode code, Id type) {
    const std::array ids{arguments_[0].id, arguments_[1].id, arguments_[2].id, arguments_[3].id};
    const spirv::Words used(ids.data(), operands_.size());
    if (code.extended) return c_.instruction(Spv::ExtInst, type, c_.glsl_set(), code.number, used);
    return c_.instruction(static_cast<Spv>(code.number), type, used);
  }
  Computed emit(Opcode code, Type type) {
    return {emit_as(code, c_.declare.type(type)), c_.open.scope, type};
  }
  Computed result(Type type) { return emit(opcode(), type); }

  Computed arithmetic() {
    const std::size_t count = operands_.size();
    resolve(0, count);
    const Type left = arguments_[0].type;
    const Type right = arguments_[count - 1].type;
    if (operation_.op == Op::multiply && is_float(left.scalar) && left.scalar == right.scalar) {
      if (is_matrix(left) || is_matrix(right) || (left.rows == 1) != (right.rows == 1))
        return product(left, right);
    }
    if (is_matrix(left) || is_matrix(right)) return by_columns(is_matrix(left) ? left : right);
    const Type type = widen(0, count);
    if (c_.open.record == 0 && count == 2 && (type == Type{Scalar::i32} || type == Type{Scalar::u32})) {
      return specialized(type);
    }
    return result(type);
  }

  Computed product(Type left, Type right) {
    if (left.rows == 1) {
      std::swap(arguments_[0], arguments_[1]);
      std::swap(left, right);
    }
    if (right.rows == 1) return emit(is_matrix(left) ? Spv::MatrixTimesScalar : Spv::VectorTimesScalar, left);
    if ((is_matrix(left) ? left.columns : left.rows) != right.rows) mismatch();
    if (!is_matrix(left)) return emit(Spv::VectorTimesMatrix, {left.scalar, right.columns});
    return emit(is_matrix(right) ? Spv::MatrixTimesMatrix : Spv::MatrixTimesVector,
                {left.scalar, left.rows, right.columns});
  }

  Computed by_columns(Type type) {
    const Type column{type.scalar, type.rows};
    const std::array wholes{arguments_[0], arguments_[1]};
    std::array<Computed, 4> columns;
    for (std::uint32_t at = 0; at < type.columns; ++at) {
      for (std::size_t i = 0; i < operands_.size(); ++i) {
        if (wholes[i].type != type && wholes[i].type != Type{type.scalar}) mismatch();
        arguments_[i] =
            wholes[i].type == type ? c_.part_of(wholes[i], column, at) : c_.splat(wholes[i], type.rows);
      }
      columns[at] = result(column);
    }
    return c_.compose(type, std::span(columns).first(type.columns));
  }

  /// Outside functions the operands are constants. The result's default is kept, to check lengths and sizes.
  Computed specialized(Type type) {
    const std::uint64_t a = arguments_[0].bits;
    const std::uint64_t b = arguments_[1].bits;
    const Op op = operation_.op;
    if (op == Op::divide && b == 0) refuse(codes::builder_range, "a constant is divided by zero");
    const auto low = static_cast<std::uint32_t>(op == Op::add        ? a + b
                                                : op == Op::subtract ? a - b
                                                : op == Op::multiply ? a * b
                                                                     : static_cast<std::int64_t>(a) /
                                                                           static_cast<std::int64_t>(b));
    const Operand number = is_signed(type.scalar) ? Operand(static_cast<std::int32_t>(low)) : Operand(low);
    if (std::min(arguments_[0].constancy, arguments_[1].constancy) == Constancy::constant) {
      return c_.literal(number, type.scalar);
    }
    const Id id = c_.declare.intern(Spv::SpecConstantOp, c_.declare.type(type),
                                    {opcode().number, arguments_[0].id, arguments_[1].id});
    return {.id = id, .type = type, .bits = number.bits, .constancy = Constancy::specialized};
  }

  Computed no_wrap() {
    const Computed value = result(unify(2));
    // Legalizing drops the hint where the target has none.
    c_.declare.decorate(value.id,
                        is_signed(value.type.scalar) ? Decoration::NoSignedWrap : Decoration::NoUnsignedWrap);
    return value;
  }

  Computed to_scalar() {
    const Type type = unify(operands_.size());
    const Opcode code = opcode();
    if (type.rows > 1 || code.extended) return emit(code, {type.scalar});
    return operation_.op == Op::dot ? emit(Spv::FMul, type) : arguments_[0];
  }

  Computed one_of_pair() {
    const Signature form = operation_.form;
    const Type first = unify(operands_.size());
    const bool exponent = form == Signature::first_with_exponent || form == Signature::exponent;
    const Type second = exponent ? with_scalar(first, Scalar::i32) : first;
    const Id pair_type =
        c_.declare.intern(Spv::TypeStruct, 0, {c_.declare.type(first), c_.declare.type(second)});
    const Computed pair{emit_as(opcode(), pair_type)};
    const bool takes_first = form == Signature::first_of_pair || form == Signature::first_with_exponent;
    return takes_first ? c_.part_of(pair, first, 0) : c_.part_of(pair, second, 1);
  }

  Computed with_integers() {
    arguments_[0] = c_.resolve(operands_[0]);
    arguments_[1] = c_.resolve(operands_[1], operation_.op == Op::ldexp ? Scalar::i32 : Scalar::u32);
    if (!is_integer(arguments_[1].type.scalar)) mismatch();
    const std::uint8_t rows = std::max(arguments_[0].type.rows, arguments_[1].type.rows);
    widen(1, 2, rows);
    return result(widen(0, 1, rows));
  }

  Computed bitfield() {
    const std::size_t offset = operands_.size() - 2;
    const Type type = unify(offset);
    arguments_[offset] = c_.resolve_integer(operands_[offset], 1, "a bit field's offset");
    arguments_[offset + 1] = c_.resolve_integer(operands_[offset + 1], 1, "a bit field's size");
    return result(type);
  }

  Computed select() {
    arguments_[0] = c_.resolve(operands_[0]);
    resolve(1, 3);
    const Type condition = arguments_[0].type;
    const Type type = arguments_[1].type;
    if (condition.scalar != Scalar::boolean) mismatch();
    if (is_scalar_or_vector(type)) {
      const Type common = widen(1, 3, condition.rows);
      widen(0, 1, common.rows);
      return emit(Spv::Select, common);
    }
    if (condition.rows != 1 || type != arguments_[2].type) mismatch();
    if (c_.module.version >= Version{1, 4}) return emit(Spv::Select, type);
    // Before 1.4, OpSelect takes no composite, so the condition picks from an array of both.
    PlaceRecord both = c_.add_local({}, c_.types.array(type, 2));
    c_.store(both, c_.compose(both.type, std::span(arguments_).subspan(1, 2)));
    const Id first = c_.declare.u32(0);
    both.index = c_.compute(Spv::Select, {Scalar::u32}, arguments_[0].id, first, c_.declare.u32(1)).id;
    both.type = type;
    return c_.load(both);
  }

  Computed matrix() {
    resolve(0, operands_.size());
    const Type type = arguments_[0].type;
    if (operation_.op == Op::outer_product) {
      const Type row = arguments_[1].type;
      if (!is_vector(type) || !is_vector(row) || type.scalar != row.scalar) mismatch();
      return result({type.scalar, type.rows, row.rows});
    }
    if (!is_matrix(type)) mismatch();
    if (operation_.op == Op::transpose) return result({type.scalar, type.columns, type.rows});
    if (type.rows != type.columns) mismatch();
    return result(operation_.op == Op::determinant ? Type{type.scalar} : type);
  }

  Computed interpolate() {
    c_.require_stage(in_fragment, "an interpolation");
    if (operands_[0].kind != Operand::Kind::place) mismatch();
    const PlaceRecord input = c_.place(as_place(operands_[0]));
    const Root& root = c_.roots[input.root];
    if (root.storage != StorageClass::Input || root.built_in || !is_scalar_or_vector(input.type)) {
      refuse(codes::builder_type, "{} takes a scalar or vector input that has a location", operation_.name);
    }
    c_.touch(input, true, false);
    arguments_[0] = {.id = c_.pointer_to(input), .type = input.type};
    if (operation_.op == Op::interpolate_at_sample)
      arguments_[1] = c_.resolve_integer(operands_[1], 1, "a sample");
    if (operation_.op == Op::interpolate_at_offset) {
      arguments_[1] = c_.resolve_as(operands_[1], {Scalar::f32, 2}, "an offset");
    }
    return result(input.type);
  }

  Computed non_uniform() {
    Computed copy = result(unify(1));
    c_.declare.decorate(copy.id, Decoration::NonUniform);
    copy.non_uniform = true;
    return copy;
  }

  Codegen& c_;
  const Operation& operation_;
  std::span<const Operand> operands_;
  std::array<Computed, 4> arguments_;
};

}  // namespace

Value Emitter::apply(Op op, List<Operand> operands) {
  return codegen_->run([&](Codegen& c) {
    const Operation* operation = find_operation(op);
    if (operation == nullptr) refuse(codes::builder_type, "there is no operation {}", static_cast<int>(op));
    if (operands.size() != operation->arity) {
      refuse(codes::builder_type, "{} takes {} operands, not {}", operation->name, operation->arity,
             operands.size());
    }
    return c.publish(Application(c, *operation, operands).emit());
  });
}

}  // namespace kiln::emit
