// Value numbering: each id gets a hash of how it is computed. A vector's is made from its components', so a
// swizzle, a constructor and an access chain that name the same components come to the same.
#include "engine/layer/sources/fingerprint.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "engine/layer/sources/algebra.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/passes/optimize/optimize.hpp"
#include "shadergen/passes/optimize/strip.hpp"
#include "shadergen/spirv/stages.hpp"

namespace kiln::layer {
namespace {

using spirv::Decoration;
using spirv::Instruction;
using spirv::Op;
using spirv::Section;
using spirv::Word;

/// The instructions of GLSL.std.450 that matter here.
enum class Standard : Word {
  sin = 13,
  cos = 14,
  pow = 26,
  exp = 27,
  log = 28,
  exp2 = 29,
  log2 = 30,
  sqrt = 31,
  mix = 46,
  fma = 50,
  /// Each one below this works on components.
  pack_snorm_4x8 = 54,
};

std::optional<double> folded(Standard function, double x, double y) {
  // clang-format off
  switch (function) {
    case Standard::sin: return std::sin(x);
    case Standard::cos: return std::cos(x);
    case Standard::pow: return std::pow(x, y);
    case Standard::exp: return std::exp(x);
    case Standard::log: return std::log(x);
    case Standard::exp2: return std::exp2(x);
    case Standard::log2: return std::log2(x);
    case Standard::sqrt: return std::sqrt(x);
    default: return std::nullopt;
  }
  // clang-format on
}

constexpr Hash undefined = mix(Op::Undef);

constexpr std::array telling_decorations{Decoration::Location,      Decoration::Component,
                                         Decoration::Index,         Decoration::Binding,
                                         Decoration::DescriptorSet, Decoration::InputAttachmentIndex,
                                         Decoration::BuiltIn,       Decoration::SpecId,
                                         Decoration::Offset,        Decoration::NoPerspective};

/// Those that glslang makes up.
constexpr std::array<std::string_view, 6> invented_names{"main",    "param", "indexable",
                                                         "ResType", "arg",   "TempStruct"};

class ValueNumbering {
 public:
  ValueNumbering(const spirv::Index& index, Likeness likeness)
      : index_(index), is_loose_(likeness == Likeness::loose), values_(index.module().bound) {}

  Fingerprint run(spirv::Id entry) {
    for (const Instruction instruction : index_.module()[Section::globals]) number_global(instruction);
    for (const Instruction mode : index_.module()[Section::execution_modes]) {
      if (mode[1] == entry) add_mode(mode);
    }
    const std::vector<const spirv::Function*> functions = index_.call_tree(entry);
    print_.looks_optimized = functions.size() == 1;
    for (const spirv::Function* function : functions) number_function(*function);
    for (Features* features : {&print_.interface_items, &print_.effects, &print_.traits}) {
      std::ranges::sort(*features);
      if (is_loose_) features->erase(std::ranges::unique(*features).begin(), features->end());
    }
    return std::move(print_);
  }

 private:
  [[nodiscard]] Hash decorations_of(spirv::Id id) const {
    using enum spirv::StorageClass;
    // Only some releases of glslang keep a payload's location, which means nothing in SPIR-V.
    constexpr std::array of_rays{RayPayloadKHR, IncomingRayPayloadKHR, CallableDataKHR,
                                 IncomingCallableDataKHR};
    if (spirv::is_variable(index_.definition(id).op()) &&
        std::ranges::count(of_rays, index_.storage_of(id)) != 0)
      return 0;
    Hash sum = 0;
    index_.for_each_annotation(id, [&](const spirv::Annotation& annotation) {
      if (std::ranges::count(telling_decorations, annotation.decoration) != 0)
        sum += mix(annotation.decoration, annotation.member,
                   annotation.parameters.empty() ? 0 : annotation.parameters[0]);
    });
    return sum;
  }

  /// The words from `first` on, with each id's hash in its place.
  Hashes operands_of(Instruction instruction, std::uint32_t first) {
    const spirv::Words words = instruction.words(first);
    Hashes operands(words.begin(), words.end());
    index_.for_each_id(instruction, [&](std::uint32_t at) {
      if (at >= first)
        operands[at - first] = is_in_function_ ? use(instruction[at]) : values_[instruction[at]];
    });
    return operands;
  }

  static Hash operation(Op op, Hashes operands) {
    const bool commutes =
        op == Op::FAdd || op == Op::FMul || op == Op::IAdd || op == Op::IMul || op == Op::Dot;
    if (commutes) std::ranges::sort(operands);
    // glslang has changed its mind about `!=`.
    Hash hash = mix(op == Op::FOrdNotEqual ? Op::FUnordNotEqual : op);
    for (const Hash operand : operands) hash = mix(hash, operand);
    return hash;
  }

  Hash compose(Hashes parts) {
    const Hash hash = operation(Op::CompositeConstruct, parts);
    composites_.try_emplace(hash, std::move(parts));
    return hash;
  }

  [[nodiscard]] Hash part(Hash whole, Hash at) const {
    const auto known = composites_.find(whole);
    if (whole == undefined) return undefined;
    return known != composites_.end() && at < known->second.size() ? known->second[at] : mix(whole, at);
  }

  /// A vector's components or a matrix's columns. 0 for any other type.
  [[nodiscard]] Word part_count(spirv::Id type) const {
    constexpr Word most = 16;
    const Instruction definition = index_.definition(type);
    return definition.op() == Op::TypeVector || definition.op() == Op::TypeMatrix
               ? std::min(definition[3], most)
               : 0;
  }

  Hash in_parts(Hash whole, spirv::Id type) {
    Hashes parts(part_count(type));
    for (Word at = 0; at < parts.size(); ++at)
      parts[at] = in_parts(part(whole, at), index_.part_type(type, at));
    return parts.empty() ? whole : compose(std::move(parts));
  }

  [[nodiscard]] bool is_algebraic(spirv::Id type) const {
    const Instruction scalar = index_.definition(type);
    return is_loose_ && (scalar.op() == Op::TypeFloat || scalar.op() == Op::TypeInt) && scalar[2] == 32;
  }

  Hash zero_of(spirv::Id type) {
    const Word count = part_count(type);
    if (count != 0) return compose(Hashes(count, zero_of(index_.part_type(type, 0))));
    return is_algebraic(type) ? algebra_.constant(0) : operation(Op::Constant, {values_[type], 0});
  }

  /// A large integer is a seed or a mask, of which every bit counts.
  Hash number(Word bits, bool is_float) {
    const auto integer = static_cast<std::int32_t>(bits);
    if (!is_float && (integer > 0xFFFF || integer < -0xFFFF)) return mix(Op::Constant, bits);
    return algebra_.constant(is_float ? std::bit_cast<float>(bits) : static_cast<double>(integer));
  }

  void number_global(Instruction instruction) {
    const spirv::Id id = spirv::result_of(instruction);
    const spirv::Id type = spirv::result_type_of(instruction);
    const Op op = instruction.op();
    if (id == 0) return;
    Hashes operands = operands_of(instruction, type != 0 ? 3 : 2);
    if (op == Op::ConstantComposite || op == Op::SpecConstantComposite) {
      values_[id] = compose(std::move(operands));
    } else if (op == Op::Undef) {
      values_[id] = undefined;
    } else if (op == Op::Constant && is_algebraic(type)) {
      values_[id] = number(instruction[3], index_.definition(type).op() == Op::TypeFloat);
    } else if (op == Op::ConstantNull) {
      values_[id] = zero_of(type);
    } else if (op == Op::TypeStruct && index_.has_decoration(id, Decoration::BuiltIn, 0)) {
      // Compilers differ in which of gl_PerVertex's members they declare.
      values_[id] = mix(op);
    } else {
      if (type != 0) operands.insert(operands.begin(), values_[type]);
      values_[id] = operation(op, std::move(operands)) + decorations_of(id);
    }
  }

  void add_mode(Instruction mode) {
    Hashes operands(mode.words(2).begin(), mode.words(2).end());
    if (mode.as<spirv::ExecutionMode>(2) == spirv::ExecutionMode::LocalSizeId) {
      operands[0] = spirv::word(spirv::ExecutionMode::LocalSize);
      for (std::size_t at = 1; at < operands.size(); ++at) operands[at] = index_.definition(mode[2 + at])[3];
    } else if (mode.op() == Op::ExecutionModeId) {
      operands.resize(1);
    }
    for (std::size_t at = 0; at < operands.size(); ++at) {
      print_.interface_items.push_back(mix(operands[0], at, operands[at]));
      if (at != 0) add_literal(std::to_string(operands[at]));
    }
  }

  /// A function refers to an id.
  Hash use(spirv::Id id) {
    const Instruction definition = index_.definition(id);
    if (!definition) return id;
    const bool is_variable = spirv::is_variable(definition.op());
    if ((!is_variable && !spirv::is_constant(definition.op())) || !used_.insert(id).second)
      return values_[id];
    if (!is_variable) {
      note_constant(definition);
    } else if (const auto storage = definition.as<spirv::StorageClass>(3);
               storage == spirv::StorageClass::Function || storage == spirv::StorageClass::Private ||
               storage == spirv::StorageClass::Workgroup) {
      // Only its turn tells one of these from another of its type.
      values_[id] = mix(values_[id], ++variable_counts_[values_[id]]);
      note_lengths(index_.pointee_of(id));
    } else {
      print_.interface_items.push_back(values_[id]);
      note_lengths(index_.pointee_of(id));
    }
    return values_[id];
  }

  /// A define often gives an array's length.
  void note_lengths(spirv::Id type) {
    const Instruction definition = index_.definition(type);
    if (!used_.insert(type).second) return;
    if (definition.op() == Op::TypeArray) add_literal(literal_of(index_.definition(definition[3])));
    if (spirv::is_array(definition.op())) note_lengths(definition[2]);
    if (definition.op() != Op::TypeStruct) return;
    for (const spirv::Id member : definition.words(2)) note_lengths(member);
  }

  void note_constant(Instruction constant) {
    print_.traits.push_back(values_[constant[2]]);
    add_literal(literal_of(constant));
    if (constant.op() != Op::ConstantComposite) return;
    for (const spirv::Id member : constant.words(3)) use(member);
  }

  /// Empty unless it is a 32-bit number, or a vector of them.
  [[nodiscard]] std::string literal_of(Instruction constant) const {
    const Instruction type = index_.definition(constant[1]);
    if (constant.op() == Op::ConstantComposite && type.op() == Op::TypeVector) {
      std::vector<std::string> parts;
      for (const spirv::Id member : constant.words(3)) parts.push_back(literal_of(index_.definition(member)));
      const bool is_float = index_.definition(type[2]).op() == Op::TypeFloat;
      return fmt::format("{}vec{}({})", is_float ? "" : "i", parts.size(), fmt::join(parts, ","));
    }
    if (constant.op() != Op::Constant || type[2] != 32) return {};
    if (type.op() == Op::TypeInt) return std::to_string(static_cast<std::int32_t>(constant[3]));
    const auto number = std::bit_cast<float>(constant[3]);
    if (!std::isfinite(number)) return {};
    const std::string text = fmt::format("{}", number);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
  }

  void add_literal(std::string text) {
    constexpr std::size_t most = 512;
    if (!text.empty() && print_.literals.size() < most && std::ranges::count(print_.literals, text) == 0)
      print_.literals.push_back(std::move(text));
  }

  void number_function(const spirv::Function& function) {
    is_in_function_ = true;
    Word parameters = 0;
    for (const Instruction instruction : function.code) {
      if (instruction.op() == Op::FunctionParameter)
        values_[instruction[2]] = in_parts(mix(values_[instruction[1]], parameters++), instruction[1]);
    }
    if (function.blocks.empty()) return;
    conditions_[function.blocks.front().label] = 0;
    std::vector<Instruction> phis;
    for (const spirv::Block& block : function.blocks) {
      // Old compilers keep the code after a return.
      const auto condition = conditions_.find(block.label);
      if (condition == conditions_.end()) continue;
      condition_ = condition->second;
      for (const Instruction instruction : block.code) {
        if (instruction.op() == Op::Phi) phis.push_back(instruction);
        number_instruction(instruction);
      }
      pass_conditions(block);
      numbered_.insert(block.label);
    }
    // Only now are the values known that come round a loop.
    for (const Instruction phi : phis) {
      if (!is_loose_) print_.effects.push_back(merged(phi));
    }
    for (const auto& [phi, start] : std::exchange(loop_variables_, {}))
      add_store(start, chosen(incoming_values(phi), phi[1]), phi[1]);
  }

  /// A block is known by the nearest branch that decides whether it runs.
  void pass_conditions(const spirv::Block& block) {
    const Instruction branch = block.terminator;
    if (block.merge) conditions_.try_emplace(block.merge[1], condition_);
    if (branch.op() == Op::Branch) conditions_.try_emplace(branch[1], condition_);
    if (branch.op() != Op::BranchConditional && branch.op() != Op::Switch) return;
    const Hash selector = use(branch[1]);
    if (!is_loose_) add_effect(mix(branch.op(), selector));
    index_.for_each_id(branch, [&](std::uint32_t at) {
      const Word outcome = branch.op() == Op::Switch && at > 2 ? branch[at - 1] : ~at;
      if (at > 1) conditions_.try_emplace(branch[at], mix(selector, outcome));
    });
  }

  void add_effect(Hash effect) { print_.effects.push_back(mix(is_loose_ ? 0 : condition_, effect)); }

  /// A write to some components may be a write to all, in which the others keep their values.
  void add_store(Hash place, Hash value, spirv::Id type) {
    const Word count = part_count(type);
    for (Word at = 0; at < count; ++at)
      add_store(mix(place, at), part(value, at), index_.part_type(type, at));
    if (count == 0 && value != place) add_effect(mix(Op::Store, place, value));
  }

  [[nodiscard]] bool is_debug_information(Instruction instruction) const {
    if (!spirv::calls_instruction_set(instruction.op())) return false;
    return index_.definition(instruction[3]).string(2).find("DebugInfo") != std::string_view::npos;
  }

  void number_instruction(Instruction instruction) {
    const Op op = instruction.op();
    const spirv::Id id = spirv::result_of(instruction);
    const spirv::Id type = spirv::result_type_of(instruction);
    if (op == Op::Variable) {
      values_[id] = mix(values_[type], values_[instruction[4]]);
      const Op held = index_.definition(index_.pointee_of(id)).op();
      print_.looks_optimized &=
          held == Op::TypeArray || held == Op::TypeStruct || held == Op::TypeRayQueryKHR;
    } else if (op == Op::Store) {
      const Hash value = use(instruction[2]);
      add_store(use(instruction[1]), value, index_.type_of(instruction[2]));
    } else if (op == Op::Kill || op == Op::TerminateInvocation || op == Op::DemoteToHelperInvocation) {
      add_effect(mix(Op::Kill));
    } else if (is_debug_information(instruction)) {
      return;
    } else if (type != 0) {
      values_[id] = in_parts(value_of(instruction), type);
      const spirv::OpInfo* info = spirv::find_op(op);
      const bool is_void = index_.definition(type).op() == Op::TypeVoid;
      if (is_void || op == Op::FunctionCall || info->op_class == spirv::OpClass::Atomic)
        add_effect(values_[id]);
    } else if (has_effect(op)) {
      add_effect(operation(op, operands_of(instruction, 1)));
    }
  }

  static bool has_effect(Op op) {
    constexpr std::array without{Op::Label,     Op::Line,   Op::NoLine,         Op::Nop,
                                 Op::LoopMerge, Op::Branch, Op::SelectionMerge, Op::BranchConditional,
                                 Op::Switch,    Op::Return, Op::Unreachable};
    return std::ranges::count(without, op) == 0;
  }

  Hash value_of(Instruction instruction) {
    switch (instruction.op()) {
      case Op::Load:
      case Op::CopyObject:
      case Op::CopyLogical:
        return use(instruction[3]);
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
        return place_of(instruction);
      case Op::CompositeExtract: {
        Hash value = use(instruction[3]);
        for (const Word at : instruction.words(4)) value = part(value, at);
        return value;
      }
      case Op::CompositeInsert:
        return inserted(use(instruction[4]), instruction[1], instruction.words(5), use(instruction[3]));
      case Op::CompositeConstruct:
        return constructed(instruction);
      case Op::VectorShuffle:
        return shuffled(instruction);
      case Op::Phi:
        return is_loose_ ? loosely_merged(instruction) : merged(instruction);
      case Op::Undef:
        return undefined;
      default:
        return is_loose_ ? loosely_computed(instruction) : computed(instruction);
    }
  }

  Hash place_of(Instruction chain) {
    Hash place = use(chain[3]);
    for (const spirv::Id at : chain.words(4)) {
      const std::optional<std::uint64_t> fixed = index_.constant_value(at);
      place = mix(place, fixed ? *fixed : use(at));
    }
    return place;
  }

  Hash inserted(Hash whole, spirv::Id type, spirv::Words path, Hash value) {
    if (path.empty()) return value;
    const Hash changed =
        inserted(part(whole, path[0]), index_.part_type(type, path[0]), path.subspan(1), value);
    Hashes parts(part_count(type));
    for (Word at = 0; at < parts.size(); ++at) parts[at] = at == path[0] ? changed : part(whole, at);
    return parts.empty() ? mix(whole, path[0], changed) : compose(std::move(parts));
  }

  void append_components(spirv::Id value, Hashes& components) {
    const Hash whole = use(value);
    const Word count = part_count(index_.type_of(value));
    for (Word at = 0; at < count; ++at) components.push_back(part(whole, at));
    if (count == 0) components.push_back(whole);
  }

  Hash constructed(Instruction instruction) {
    if (index_.definition(instruction[1]).op() != Op::TypeVector) return compose(operands_of(instruction, 3));
    Hashes components;
    for (const spirv::Id value : instruction.words(3)) append_components(value, components);
    return compose(std::move(components));
  }

  Hash shuffled(Instruction instruction) {
    Hashes both;
    append_components(instruction[3], both);
    append_components(instruction[4], both);
    Hashes chosen;
    for (const Word at : instruction.words(5)) chosen.push_back(at < both.size() ? both[at] : 0);
    return compose(std::move(chosen));
  }

  Hash merged(Instruction phi) {
    Hash sum = mix(Op::Phi);
    for (std::uint32_t at = 3; at + 1 < phi.size(); at += 2) {
      const auto condition = conditions_.find(phi[at + 1]);
      if (condition != conditions_.end()) sum += mix(condition->second, use(phi[at]));
    }
    return sum;
  }

  Hash computed(Instruction instruction) {
    const Op op = instruction.op();
    Hashes operands = operands_of(instruction, 3);
    print_.traits.push_back(mix(op, op == Op::ExtInst ? instruction[4] : 0));
    if (op == Op::FunctionCall) operands[0] = values_[index_.definition(instruction[3])[4]];
    return operation(op, std::move(operands));
  }

  /// Which values it may be, whatever decides among them: a branch, a nest of branches or a select.
  Hash chosen(const Hashes& values, spirv::Id type) {
    Hashes parts(part_count(type));
    for (Word at = 0; at < parts.size(); ++at) {
      Hashes of_part;
      for (const Hash value : values) of_part.push_back(part(value, at));
      parts[at] = chosen(of_part, index_.part_type(type, at));
    }
    if (!parts.empty()) return compose(std::move(parts));
    std::set<Hash> choices;
    for (const Hash value : values) {
      const auto inner = choices_.find(value);
      if (inner != choices_.end()) choices.insert(inner->second.begin(), inner->second.end());
      if (inner == choices_.end() && value != undefined) choices.insert(value);
    }
    if (choices.size() < 2) return choices.empty() ? undefined : *choices.begin();
    constexpr std::size_t most_kept = 64;
    const Hash hash = operation(Op::Select, {choices.begin(), choices.end()});
    if (choices.size() <= most_kept) choices_.try_emplace(hash, std::move(choices));
    return hash;
  }

  /// From the blocks that have been numbered.
  Hashes incoming_values(Instruction phi) {
    Hashes values;
    for (std::uint32_t at = 3; at + 1 < phi.size(); at += 2) {
      if (numbered_.contains(phi[at + 1])) values.push_back(use(phi[at]));
    }
    return values;
  }

  Hash loosely_merged(Instruction phi) {
    const Hashes values = incoming_values(phi);
    const Hash start = chosen(values, phi[1]);
    const bool is_flag = index_.definition(phi[1]).op() == Op::TypeBool;
    if (values.size() == (phi.size() - 3) / 2 || is_flag || start == in_parts(undefined, phi[1]))
      return start;
    loop_variables_.emplace_back(phi, mix(Op::Phi, start));
    return mix(Op::Phi, start);
  }

  [[nodiscard]] bool works_on_components(Instruction instruction) const {
    using spirv::OpClass;
    if (instruction.op() == Op::ExtInst) {
      return index_.definition(instruction[3]).string(2) == "GLSL.std.450" &&
             instruction.as<Standard>(4) < Standard::pack_snorm_4x8;
    }
    const OpClass kind = spirv::find_op(instruction.op())->op_class;
    return (instruction.op() < Op::MatrixTimesScalar || instruction.op() > Op::Dot) &&
           instruction.op() != Op::Any && instruction.op() != Op::All &&
           (kind == OpClass::Arithmetic || kind == OpClass::Conversion || kind == OpClass::Bit ||
            kind == OpClass::RelationalAndLogical);
  }

  Hash loosely_computed(Instruction instruction) {
    const spirv::Id type = instruction[1];
    if (instruction.op() == Op::Select) return chosen({use(instruction[4]), use(instruction[5])}, type);
    if (instruction.op() == Op::Dot) {
      Hash sum = algebra_.constant(0);
      for (Word at = 0; at < part_count(index_.type_of(instruction[3])); ++at)
        sum = algebra_.add(sum,
                           algebra_.multiply(part(use(instruction[3]), at), part(use(instruction[4]), at)));
      return sum;
    }
    if (!works_on_components(instruction)) return computed(instruction);

    const spirv::Words arguments = instruction.words(instruction.op() == Op::ExtInst ? 5 : 3);
    Hashes results(std::max(part_count(type), 1U));
    for (Word at = 0; at < results.size(); ++at) {
      Hashes operands;
      for (const spirv::Id argument : arguments) {
        const bool has_parts = part_count(index_.type_of(argument)) == results.size();
        operands.push_back(has_parts ? part(use(argument), at) : use(argument));
      }
      results[at] = scalar_result(instruction, std::move(operands));
      // With branches out of sight, comparisons stand for them.
      const bool compares = index_.scalar_of(type).op() == Op::TypeBool && !arguments.empty() &&
                            index_.scalar_of(index_.type_of(arguments[0])).op() != Op::TypeBool;
      if (compares) add_effect(results[at]);
    }
    return part_count(type) == 0 ? results[0] : compose(std::move(results));
  }

  Hash scalar_result(Instruction instruction, Hashes x) {
    const Op op = instruction.op();
    x.resize(std::max<std::size_t>(x.size(), 3));
    if (op == Op::FAdd || op == Op::IAdd) return algebra_.add(x[0], x[1]);
    if (op == Op::FSub || op == Op::ISub) return algebra_.add(x[0], algebra_.negate(x[1]));
    if (op == Op::FMul || op == Op::IMul || op == Op::VectorTimesScalar) return algebra_.multiply(x[0], x[1]);
    if (op == Op::FDiv) return algebra_.multiply(x[0], algebra_.invert(x[1]));
    if (op == Op::FNegate || op == Op::SNegate) return algebra_.negate(x[0]);
    const auto function = op == Op::ExtInst ? instruction.as<Standard>(4) : Standard();
    if (function == Standard::fma) return algebra_.add(algebra_.multiply(x[0], x[1]), x[2]);
    if (function == Standard::mix)
      return algebra_.add(x[0], algebra_.multiply(x[2], algebra_.add(x[1], algebra_.negate(x[0]))));
    const std::optional<double> first = algebra_.value_of(x[0]);
    const std::optional<double> second = algebra_.value_of(x[1]);
    if (const auto value = first && second ? folded(function, *first, *second) : std::nullopt)
      return algebra_.constant(*value);
    print_.traits.push_back(mix(op, function));
    x.push_back(spirv::word(function));
    return operation(op, std::move(x));
  }

  const spirv::Index& index_;
  const bool is_loose_;
  Algebra algebra_;
  std::unordered_map<Hash, std::set<Hash>> choices_;
  /// Each phi that a later block feeds, with the hash that it was given.
  std::vector<std::pair<Instruction, Hash>> loop_variables_;
  /// The labels of the blocks that are done.
  std::set<spirv::Id> numbered_;
  Hashes values_;
  std::unordered_map<Hash, Hashes> composites_;
  std::set<spirv::Id> used_;
  std::unordered_map<Hash, Word> variable_counts_;
  /// By label, for each block that has been reached.
  std::unordered_map<spirv::Id, Hash> conditions_;
  Hash condition_ = 0;
  bool is_in_function_ = false;
  Fingerprint print_;
};

std::vector<std::string> spelt_names(const spirv::Module& module) {
  std::set<std::string_view> names;
  for (const Instruction instruction : module[Section::names]) {
    std::string_view name = instruction.string(instruction.op() == Op::MemberName ? 3 : 2);
    // A function's name goes on with its signature.
    name = name.substr(0, name.find('('));
    if (!name.empty() && !name.starts_with("gl_") && std::ranges::all_of(name, is_word_character) &&
        std::ranges::count(invented_names, name) == 0)
      names.insert(name);
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::optional<Fingerprint> fingerprint_of(spirv::Words words, Stage stage, Likeness likeness,
                                          std::string_view entry_point) {
  Result<spirv::Module> module = spirv::parse(words);
  // Kiln's optimizer inlines calls and turns variables into values, as any other will have done.
  if (module && likeness == Likeness::loose)
    module = spirv::parse(without_debug_text(words)).and_then(optimize).and_then(spirv::parse);
  if (!module) return std::nullopt;
  for (const Instruction instruction : (*module)[Section::entry_points]) {
    const spirv::EntryPoint entry(instruction);
    if (spirv::stage_of_model(entry.model) != stage || (!entry_point.empty() && entry.name != entry_point))
      continue;
    const spirv::Index index(*module);
    Fingerprint print = ValueNumbering(index, likeness).run(entry.function);
    print.names = spelt_names(*module);
    return print;
  }
  return std::nullopt;
}

std::size_t count_shared(const Features& one, const Features& other) {
  Features shared;
  std::ranges::set_intersection(one, other, std::back_inserter(shared));
  return shared.size();
}

std::size_t distance_between(const Fingerprint& one, const Fingerprint& other) {
  if (one.has_same_code(other)) return 0;
  const auto unshared = [&](Features Fingerprint::* features) {
    return (one.*features).size() + (other.*features).size() -
           2 * count_shared(one.*features, other.*features);
  };
  // One change can alter every effect that depends on it, so those count least.
  return 8 * unshared(&Fingerprint::interface_items) + 4 * unshared(&Fingerprint::traits) +
         unshared(&Fingerprint::effects);
}

}  // namespace kiln::layer
