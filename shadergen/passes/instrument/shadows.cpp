#include "shadergen/passes/instrument/shadows.hpp"

#include <algorithm>

namespace kiln::instrument {
namespace {

using namespace spirv;

bool only_moves_values(Op op) {
  using enum Op;
  constexpr std::array ops{AccessChain,
                           InBoundsAccessChain,
                           PtrAccessChain,
                           Variable,
                           FunctionParameter,
                           Phi,
                           Select,
                           CopyObject,
                           CopyLogical,
                           CompositeConstruct,
                           CompositeExtract,
                           CompositeInsert,
                           VectorShuffle,
                           VectorExtractDynamic,
                           VectorInsertDynamic,
                           Transpose,
                           FConvert,
                           GroupNonUniformBroadcast,
                           GroupNonUniformBroadcastFirst,
                           GroupNonUniformShuffle,
                           GroupNonUniformShuffleXor,
                           GroupNonUniformShuffleUp,
                           GroupNonUniformShuffleDown,
                           GroupNonUniformQuadBroadcast,
                           GroupNonUniformQuadSwap};
  return std::ranges::count(ops, op) != 0;
}

GlslStd450 glsl_function(const Index& index, Instruction instruction) {
  const bool is_glsl =
      instruction.op() == Op::ExtInst && index.definition(instruction[3]).string(2) == "GLSL.std.450";
  return is_glsl ? instruction.as<GlslStd450>(4) : GlslStd450{};
}

/// Whether a component of its result can come from another component of an operand of the result's type.
bool mixes_components(const Index& index, Instruction instruction) {
  using enum GlslStd450;
  return instruction.op() == Op::MatrixTimesVector || instruction.op() == Op::VectorTimesMatrix ||
         find_op(instruction.op())->op_class == OpClass::Image ||
         std::ranges::count(std::array{Cross, Normalize, Reflect, Refract},
                            glsl_function(index, instruction)) != 0;
}

}  // namespace

void Shadows::follow(const Function& function, Instruction instruction) {
  switch (instruction.op()) {
    case Op::Function:
      return widen_signature(instruction);
    case Op::FunctionCall:
      widen_call(instruction, [&](Id argument) { return of(rewriter_.before(instruction), argument); });
      if (covers(instruction[1]))
        rewriter_.after(instruction)
            .emit(Op::Load, instruction[1], id_for(instruction[2]), result_slot(instruction[3]));
      return;
    case Op::ReturnValue:
      if (const Place place = rewriter_.before(instruction); covers(index_.type_of(function.id)))
        place.emit(Op::Store, result_slot(function.id), of(place, instruction[1]));
      return;
    case Op::Store:
    case Op::Load:
      if (covers(index_.type_of(instruction[instruction.op() == Op::Load ? 3 : 1])))
        return repeat(instruction);
      break;
    case Op::CopyMemory:
      if (const Place place = rewriter_.after(instruction); covers(index_.type_of(instruction[1])))
        place.emit(Op::Store, of(place, instruction[1]), behind(place, instruction[2]));
      return;
    default:
      break;
  }
  if (instruction.op() == Op::Undef || !covers(result_type_of(instruction))) return;
  only_moves_values(instruction.op()) ? repeat(instruction) : derive(instruction);
}

void Shadows::mend_foreign_call(Instruction call) { widen_call(call, std::identity()); }

Id Shadows::of(const Place& place, Id value) {
  const Instruction definition = index_.definition(value);
  const Id type = result_type_of(definition);
  if (!covers(type) || definition.op() == Op::Undef) return value;
  if (!is_constant(definition.op())) return id_for(value);
  // A compiler may have folded 0.0 / 0.0 already.
  return index_.pointee_of(value) != 0 ? value : filled(place, type, mark_here());
}

Id Shadows::behind(const Place& place, Id pointer) {
  const Id type = index_.pointee_of(pointer);
  return covers(index_.type_of(pointer)) ? place.value(Op::Load, type, of(place, pointer))
                                         : filled(place, type, mark_here());
}

/// By the bits, since a driver may take OpIsNan to be false.
Id Shadows::is_nan(const Place& place, Id value, Id type) {
  const Id words = shaped_like(type, rewriter_.type(Op::TypeInt, {32, 0}));
  const auto each = [&](Word bits) {
    const Id constant = rewriter_.uint_constant(bits);
    const Instruction vector = index_.definition(type);
    if (vector.op() != Op::TypeVector) return constant;
    return place.value(Op::CompositeConstruct, words, std::vector(vector[3], constant));
  };
  const Id bits = place.value(Op::Bitcast, words, as_float32(place, value, type));
  const Id magnitude = place.value(Op::BitwiseAnd, words, bits, each(0x7FFFFFFF));
  const Id booleans = shaped_like(type, bool_type_);
  return place.value(Op::UGreaterThan, booleans, magnitude, each(0x7F800000));
}

Id Shadows::as_float32(const Place& place, Id value, Id type) {
  return index_.scalar_of(type)[2] == 32 ? value
                                         : place.value(Op::FConvert, shaped_like(type, float_type_), value);
}

bool Shadows::covers(Id type) {
  if (const auto known = covered_.find(type); known != covered_.end()) return known->second;
  const Instruction definition = index_.definition(type);
  bool is_covered = index_.scalar_of(type).op() == Op::TypeFloat;
  if (definition.op() == Op::TypeArray) is_covered = covers(definition[2]);
  if (definition.op() == Op::TypeStruct)
    is_covered = std::ranges::any_of(definition.words(2), [&](Id member) { return covers(member); });
  if (definition.op() == Op::TypePointer) {
    const auto storage = definition.as<StorageClass>(2);
    is_covered =
        (storage == StorageClass::Function || storage == StorageClass::Private ||
         storage == StorageClass::Output || (storage == StorageClass::Workgroup && in_shared_memory_)) &&
        covers(definition[3]);
  }
  return covered_[type] = is_covered;
}

void Shadows::repeat(Instruction instruction) {
  std::vector<Word> words(instruction.words().begin(), instruction.words().end());
  const OpInfo& info = *find_op(instruction.op());
  if (info.has_result) {
    words[1] = type_for(instruction[1]);
    words[2] = id_for(instruction[2]);
  }
  // A variable keeps its initializer, since no code may come before it.
  if (instruction.op() != Op::Variable) {
    index_.for_each_id(instruction, [&](std::uint32_t at) {
      if (at >= info.first_operand()) words[at] = of(rewriter_.before_use(instruction, at), instruction[at]);
    });
  }
  rewriter_.after(instruction).emit(instruction.op(), Words(words).subspan(1));
}

/// A NaN in the result comes from the first operand that has one, and otherwise starts here.
void Shadows::derive(Instruction instruction) {
  const Place place = rewriter_.after(instruction);
  const Id type = instruction[1];
  const auto is_plain = [&](Id candidate) { return index_.scalar_of(candidate).op() == Op::TypeFloat; };
  const bool by_component = is_plain(type) && index_.definition(type).op() != Op::TypeMatrix &&
                            !mixes_components(index_, instruction);
  std::vector<Id> operands;
  index_.for_each_id(instruction, [&](std::uint32_t at) {
    if (at > 2 && is_plain(index_.type_of(instruction[at])) &&
        !is_constant(index_.definition(instruction[at]).op()))
      operands.insert(operands.begin(), instruction[at]);
  });
  const auto lines_up = [&](Id operand) { return by_component && index_.type_of(operand) == type; };

  Id mark = mark_here();
  for (const Id operand : operands) {
    if (!lines_up(operand))
      mark = first_origin(place, operand, of(place, operand), index_.type_of(operand), mark);
  }
  Id shadow = filled(place, type, mark);
  for (const Id operand : operands) {
    if (lines_up(operand))
      shadow = place.value(Op::Select, type, is_nan(place, operand, type), of(place, operand), shadow);
  }
  place.emit(Op::CopyObject, type, id_for(instruction[2]), shadow);
  if (glsl_function(index_, instruction) == GlslStd450::Modf && covers(index_.type_of(instruction[6])))
    place.emit(Op::Store, of(place, instruction[6]), shadow);
}

/// Each parameter is followed by its shadow.
void Shadows::widen_signature(Instruction function) {
  std::vector<Id> signature{function[1]};
  for (const Id parameter : index_.definition(function[4]).words(3))
    signature.insert(signature.end(), covers(parameter) ? 2 : 1, parameter);
  rewriter_.set_word(function, 4, rewriter_.type(Op::TypeFunction, signature));
}

void Shadows::widen_call(Instruction call, const std::function<Id(Id)>& shadow) {
  std::vector<Id> arguments;
  for (const Id argument : call.words(4)) {
    arguments.push_back(argument);
    if (covers(index_.type_of(argument))) arguments.push_back(shadow(argument));
  }
  rewriter_.replace(call).emit(Op::FunctionCall, call[1], call[2], call[3], arguments);
}

/// An OpPhi may ask for it ahead of its definition. A global variable's is defined at the first asking.
Id Shadows::id_for(Id value) {
  const auto [entry, is_new] = ids_.try_emplace(value);
  if (!is_new) return entry->second;
  entry->second = rewriter_.new_id();
  const Instruction variable = index_.definition(value);
  if (variable.op() == Op::Variable && variable.as<StorageClass>(3) != StorageClass::Function) {
    const Id pointer = type_for(variable[1]);
    const bool is_shared = variable.as<StorageClass>(3) == StorageClass::Workgroup;
    rewriter_.append(Section::globals)
        .emit(Op::Variable, pointer, entry->second,
              is_shared ? StorageClass::Workgroup : StorageClass::Private, variable.words(4));
  }
  return entry->second;
}

/// An output's shadow must be no output.
Id Shadows::type_for(Id type) {
  const Instruction pointer = index_.definition(type);
  return pointer.op() == Op::TypePointer && pointer.as<StorageClass>(2) == StorageClass::Output
             ? rewriter_.pointer_type(StorageClass::Private, pointer[3])
             : type;
}

/// One is enough, since functions cannot recurse.
Id Shadows::result_slot(Id function) {
  const auto [entry, is_new] = ids_.try_emplace(function);
  if (is_new) {
    const Id pointer = rewriter_.pointer_type(StorageClass::Private, index_.type_of(function));
    entry->second = rewriter_.new_id();
    rewriter_.append(Section::globals).emit(Op::Variable, pointer, entry->second, StorageClass::Private);
  }
  return entry->second;
}

Id Shadows::mark_here() { return rewriter_.constant(float_type_, Mark::bits(line_here_())); }

/// A value of the type with the mark in each of its floats.
Id Shadows::filled(const Place& place, Id type, Id mark) {
  const Instruction definition = index_.definition(type);
  const Op op = definition.op();
  if (!covers(type) || op == Op::TypePointer) return rewriter_.undefined(type);
  if (op == Op::TypeFloat || op == Op::TypeVector) {
    // Converted last, since that may be all that the module is allowed to do with 16-bit floats.
    const Id wide = shaped_like(type, float_type_);
    if (op == Op::TypeVector)
      mark = place.value(Op::CompositeConstruct, wide, std::vector(definition[3], mark));
    return wide == type ? mark : place.value(Op::FConvert, type, mark);
  }
  std::vector<Id> parts;
  if (op == Op::TypeStruct) {
    for (const Id member : definition.words(2)) parts.push_back(filled(place, member, mark));
  } else {
    constexpr std::uint64_t most_elements = 4096;
    const std::uint64_t count =
        op == Op::TypeMatrix ? definition[3] : index_.constant_value(definition[3]).value_or(UINT64_MAX);
    if (count > most_elements) return rewriter_.null(type);
    parts.assign(count, filled(place, definition[2], mark));
  }
  return place.value(Op::CompositeConstruct, type, parts);
}

/// The mark of the first NaN in a scalar, vector or matrix.
Id Shadows::first_origin(const Place& place, Id value, Id shadow, Id type, Id otherwise) {
  const Instruction definition = index_.definition(type);
  if (definition.op() == Op::TypeFloat)
    return place.value(Op::Select, float_type_, is_nan(place, value, type), as_float32(place, shadow, type),
                       otherwise);
  for (Word part = definition[3]; part-- > 0;) {
    const Id value_part = place.value(Op::CompositeExtract, definition[2], value, part);
    const Id shadow_part = place.value(Op::CompositeExtract, definition[2], shadow, part);
    otherwise = first_origin(place, value_part, shadow_part, definition[2], otherwise);
  }
  return otherwise;
}

Id Shadows::shaped_like(Id type, Id scalar) {
  const Instruction definition = index_.definition(type);
  return definition.op() == Op::TypeVector ? rewriter_.type(Op::TypeVector, {scalar, definition[3]}) : scalar;
}

}  // namespace kiln::instrument
