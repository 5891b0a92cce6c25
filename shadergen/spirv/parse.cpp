// The only door for words from outside. Everything behind it relies on what `parse` promises.
#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/spirv/grammar.hpp"
#include "shadergen/spirv/index.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::spirv {
namespace {

constexpr Word byte_swapped(Word value) {
  return value << 24 | (value & 0xFF00) << 8 | (value >> 8 & 0xFF00) | value >> 24;
}

tl::unexpected<Diagnostics> wrong_magic(Word found) {
  return fail(codes::spirv_magic,
              fmt::format("not a SPIR-V module: it starts with {:#010x}, not the magic number {:#010x}",
                          found, magic_number));
}

/// Nothing for an instruction that may stand both among the globals and in functions.
std::optional<Section> home_section(const OpInfo& info) {
  switch (info.op) {
    case Op::Capability:
    case Op::ConditionalCapabilityINTEL:
      return Section::capabilities;
    case Op::Extension:
    case Op::ConditionalExtensionINTEL:
      return Section::extensions;
    case Op::ExtInstImport:
      return Section::imports;
    case Op::MemoryModel:
    case Op::SamplerImageAddressingModeNV:
      return Section::memory_model;
    case Op::EntryPoint:
    case Op::ConditionalEntryPointINTEL:
      return Section::entry_points;
    case Op::ExecutionMode:
    case Op::ExecutionModeId:
      return Section::execution_modes;
    case Op::String:
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension:
      return Section::sources;
    case Op::Name:
    case Op::MemberName:
      return Section::names;
    case Op::ModuleProcessed:
      return Section::processes;
    case Op::Function:
      return Section::functions;
    default:
      if (info.op_class == OpClass::Annotation) return Section::annotations;
      if (info.op_class == OpClass::TypeDeclaration) return Section::globals;
      return std::nullopt;
  }
}

class ModuleParser {
 public:
  explicit ModuleParser(Words words) : words_(words), ids_(words[3]) {}

  Result<void> read_into(Module& module) {
    std::size_t section_start = header_words;
    for (at_ = header_words; at_ < words_.size(); at_ += instruction_.size()) {
      instruction_ = Instruction(&words_[at_]);
      const Section before = section_;
      if (!read_instruction()) return errors_of(error_);
      if (section_ != before) {
        module[before].append(words_.subspan(section_start, at_ - section_start));
        section_start = at_;
      }
    }
    module[section_].append(words_.subspan(section_start));

    if (place_ != Place::outside)
      return fail(codes::spirv_truncated, "the module is cut short, inside a function");
    if (module[Section::memory_model].empty()) {
      return fail(codes::spirv_truncated, "the module has no OpMemoryModel, and may be cut short");
    }
    if (undefined_ != 0 && !saw_unknown_) {
      const auto id = std::ranges::find(ids_, State::used, &IdInfo::state) - ids_.begin();
      return fail(codes::spirv_id_undefined,
                  fmt::format("%{} is used but never defined; the module may be cut short", id));
    }
    return {};
  }

 private:
  enum class State : std::uint8_t { unseen, used, forward_pointer, defined };
  enum class Place : std::uint8_t { outside, between_blocks, in_block, after_unknown };

  struct IdInfo {
    State state = State::unseen;
    /// Of a type or value: a 64-bit integer. Of an instruction set: one with literal arguments.
    bool special = false;
    std::uint16_t depth = 0;
    std::uint32_t nodes = 0;
  };

  bool refuse(DiagnosticCode code, const std::string& cause) {
    error_ = fail(code, fmt::format("{} at word {} {}", name_of(instruction_.op()), at_, cause));
    return false;
  }

  bool read_instruction() {
    if (instruction_.size() == 0) return refuse(codes::spirv_instruction_size, "has a length of zero");
    if (instruction_.size() > words_.size() - at_) {
      return refuse(codes::spirv_truncated, "runs past the end; the module is cut short");
    }
    const OpInfo* info = find_op(instruction_.op());
    if (info == nullptr) {
      // It may define an id, or end a block.
      saw_unknown_ = true;
      if (place_ == Place::in_block) place_ = Place::after_unknown;
      return true;
    }
    const Section home = home_section(*info).value_or(std::max(section_, Section::globals));
    if (home < section_) return refuse(codes::spirv_layout, "is out of the order that SPIR-V prescribes");
    section_ = home;
    if (home <= Section::execution_modes && ++leading_instructions_ > max_leading_instructions) {
      return refuse(codes::spirv_limit,
                    fmt::format("passes the limit of {} declarations, entry points and modes",
                                max_leading_instructions));
    }
    return read_operands(*info) && read_structure(*info) && read_definition(*info);
  }

  bool use(Id id) {
    if (id == 0 || id >= ids_.size()) {
      return refuse(codes::spirv_id_range,
                    fmt::format("names %{}, but ids run from 1 to {}", id, ids_.size() - 1));
    }
    if (ids_[id].state == State::unseen) {
      ids_[id].state = State::used;
      ++undefined_;
    }
    return true;
  }

  [[nodiscard]] bool is_special(Id id) const { return id < ids_.size() && ids_[id].special; }

  bool read_operands(const OpInfo& info) {
    const std::uint32_t count = instruction_.size() - 1;
    if (count <= info.leading_ids && count >= info.required_operands && info.op != Op::Phi) {
      return std::ranges::all_of(instruction_.words(1), [&](Id id) { return use(id); });
    }
    OperandReader reader(instruction_,
                         {.wide_literals = info.op == Op::Switch && is_special(instruction_[1]),
                          .opaque_arguments = info.op == Op::ExtInst && is_special(instruction_[3])});
    while (const std::optional<Operand> operand = reader.next()) {
      if (is_id(operand->kind) && !use(instruction_[operand->at])) return false;
    }
    if (reader.lacks_operands())
      return refuse(codes::spirv_operands, "lacks an operand, or the end of a string");
    // Compilers have shipped these, and legalize cuts them.
    const bool is_origin =
        info.op == Op::ExecutionMode && instruction_.as<ExecutionMode>(2) == ExecutionMode::OriginUpperLeft;
    return !reader.has_stray_words() || is_origin || refuse(codes::spirv_operands, "has too many operands");
  }

  bool read_structure(const OpInfo& info) {
    const auto move = [&](Place from, Place to) {
      const bool allowed = place_ == from || (place_ == Place::after_unknown && from != Place::outside);
      place_ = to;
      return allowed ||
             refuse(codes::spirv_layout,
                    "is misplaced: a function is made of blocks, each from a label to a terminator");
    };
    switch (info.op) {
      case Op::Function:
        return move(Place::outside, Place::between_blocks);
      case Op::FunctionParameter:
        return move(Place::between_blocks, Place::between_blocks);
      case Op::FunctionEnd:
        return move(Place::between_blocks, Place::outside);
      case Op::Label:
        return move(Place::between_blocks, Place::in_block);
      case Op::FunctionCall:
      case Op::Phi:
      case Op::SelectionMerge:
      case Op::LoopMerge:
        return move(Place::in_block, Place::in_block);
      default:
        return !is_terminator(info.op) || move(Place::in_block, Place::between_blocks);
    }
  }

  bool read_definition(const OpInfo& info) {
    if (info.op == Op::TypeForwardPointer && ids_[instruction_[1]].state == State::used) {
      ids_[instruction_[1]].state = State::forward_pointer;
    }
    if (!info.has_result) return true;
    const Id result = instruction_[info.has_type ? 2 : 1];
    IdInfo& known = ids_[result];
    if (known.state == State::defined)
      return refuse(codes::spirv_id_repeated, fmt::format("defines %{} again", result));
    if (known.state == State::forward_pointer && info.op != Op::TypePointer &&
        info.op != Op::TypeUntypedPointerKHR) {
      return refuse(codes::spirv_type_cycle,
                    fmt::format("defines %{}, which was declared as a pointer", result));
    }
    if (info.op_class == OpClass::TypeDeclaration && !measure_type(known)) return false;
    known.state = State::defined;
    --undefined_;
    if (info.has_type) known.special = ids_[instruction_[1]].special;
    if (info.op == Op::TypeInt) known.special = instruction_[2] > 32;
    if (info.op == Op::ExtInstImport) known.special = has_literal_arguments(instruction_.string(2));
    return true;
  }

  bool measure_type(IdInfo& known) {
    std::uint32_t depth = 0;
    std::uint64_t nodes = 1;
    Id early = 0;
    for_each_id(instruction_, {}, [&](std::uint32_t at) {
      if (at == 1) return;
      const IdInfo& part = ids_[instruction_[at]];
      if (part.state == State::used) early = instruction_[at];
      depth = std::max<std::uint32_t>(depth, part.depth);
      nodes += part.nodes;
    });
    // An unknown instruction may have defined it. Then nothing known may define it later.
    if (early != 0 && !(saw_unknown_ && adopt_unknown_parts())) {
      return refuse(codes::spirv_type_cycle, fmt::format("uses %{} before its definition", early));
    }
    if (depth > max_type_depth) {
      return refuse(codes::spirv_type_depth, fmt::format("nests types more than {} deep", max_type_depth));
    }
    if (nodes > max_type_nodes) {
      return refuse(codes::spirv_type_depth, fmt::format("has more than {} nested members", max_type_nodes));
    }
    known.depth = static_cast<std::uint16_t>(depth + 1);
    known.nodes = instruction_.op() == Op::TypePointer ? 1 : word(nodes);
    return true;
  }

  bool adopt_unknown_parts() {
    for_each_id(instruction_, {}, [&](std::uint32_t at) {
      if (at != 1 && ids_[instruction_[at]].state == State::used)
        ids_[instruction_[at]].state = State::defined;
    });
    return ids_[instruction_[1]].state != State::defined;
  }

  Words words_;
  std::vector<IdInfo> ids_;
  std::size_t at_ = 0;
  Instruction instruction_;
  Section section_ = Section::capabilities;
  Place place_ = Place::outside;
  std::size_t undefined_ = 0;
  std::size_t leading_instructions_ = 0;
  bool saw_unknown_ = false;
  Result<void> error_;
};

}  // namespace

Result<Module> parse(Words words) {
  if (!words.empty() && words[0] == byte_swapped(magic_number)) {
    std::vector<Word> native(words.size());
    std::ranges::transform(words, native.begin(), byte_swapped);
    return parse(native);
  }
  if (!words.empty() && words[0] != magic_number) return wrong_magic(words[0]);
  if (words.size() < header_words)
    return fail(codes::spirv_truncated, "the module is cut short, inside its header");

  Module module{
      .version = {static_cast<std::uint8_t>(words[1] >> 16), static_cast<std::uint8_t>(words[1] >> 8)},
      .generator = words[2],
      .bound = words[3]};
  if ((words[1] & 0xFF0000FF) != 0 || module.version.major != 1) {
    return fail(codes::spirv_version,
                fmt::format("the header's version word, {:#010x}, is not that of SPIR-V 1", words[1]));
  }
  if (module.bound == 0 || module.bound > max_id_bound) {
    return fail(codes::spirv_id_bound, fmt::format("the header's id bound is {}, and must be from 1 to {}",
                                                   module.bound, max_id_bound));
  }
  if (Result<void> read = ModuleParser(words).read_into(module); !read) return errors_of(read);
  return module;
}

Result<std::vector<Word>> to_words(std::string_view bytes) {
  if (bytes.empty()) return fail(codes::spirv_truncated, "the file is empty");
  std::vector<Word> words(std::max<std::size_t>(bytes.size() / 4, 1));
  bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * 4);
  if (words[0] != magic_number && words[0] != byte_swapped(magic_number)) return wrong_magic(words[0]);
  if (bytes.size() % 4 != 0) {
    return fail(codes::spirv_truncated,
                fmt::format("{} bytes do not make whole words; the module may be cut short", bytes.size()));
  }
  return words;
}

}  // namespace kiln::spirv
