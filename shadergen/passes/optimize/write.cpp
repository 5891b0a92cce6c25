// From nodes and blocks back to flat words.
#include <algorithm>

#include "shadergen/base/error.hpp"
#include "shadergen/passes/optimize/program.hpp"
#include "shadergen/spirv/grammar.hpp"

namespace kiln::ssa {
namespace {

using spirv::Code;
using spirv::Section;

class ProgramWriter {
 public:
  explicit ProgramWriter(const Program& program)
      : program_(program), globals_(program.globals), global_ids_(globals_.bound()) {
    for (const spirv::Instruction name : program.input[Section::names]) names_.push_back(name);
    std::ranges::sort(names_, {}, [](spirv::Instruction name) { return std::pair(name[1], name.data()); });
  }

  Result<std::vector<Word>> write() {
    out_.version = program_.input.version;
    out_.generator = program_.input.generator;
    for (const Section section :
         {Section::capabilities, Section::extensions, Section::memory_model, Section::processes})
      out_[section] = program_.input[section];
    write_globals();
    write_entry_points();
    for (const Node& mode : program_.execution_modes) write(out_[Section::execution_modes], 0, mode);
    for (const Node& source : program_.sources) write(out_[Section::sources], 0, source);
    for (const std::unique_ptr<Function>& function : program_.functions) write_function(*function);
    if (!fits_ || out_.bound > spirv::max_id_bound)
      return fail("optimizer", "the result would pass a limit of SPIR-V");
    return out_.words();
  }

 private:
  static Id named_id(spirv::Instruction name) { return name[1]; }

  [[nodiscard]] Id id_of(Id id) const { return is_local(id) ? local_ids_[id ^ local_bit] : global_ids_[id]; }
  [[nodiscard]] Id label_of(Label label) const { return first_label_ + label; }

  /// Emits the words that `leading` gives and then the node's operands.
  void write_operands(Code& code, const Node& node, Words leading) {
    const std::size_t size = 1 + leading.size() + node.operands.size();
    fits_ &= size <= spirv::max_instruction_words;
    Word* out = code.extend(size);
    *out++ = spirv::first_word(node.op, size);
    out = std::ranges::copy(leading, out).out;
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      const Word operand = node.operands[at];
      out[at] = node.is_literal(at) ? operand + (node.op == Op::Phi ? first_label_ : 0) : id_of(operand);
    }
  }

  void write(Code& code, Id id, const Node& node) {
    const spirv::OpInfo& info = *spirv::find_op(node.op);
    const std::array head{id_of(node.type), id_of(id)};
    write_operands(code, node, Words(head).subspan(info.has_type ? 0 : 1, info.first_operand() - 1));
    if (!info.has_result) return;
    for (const Node& decoration : globals_.decorations(node))
      write_operands(out_[Section::annotations], decoration, Words(head).last(1));
    if (node.original == 0 || names_.empty()) return;
    for (const spirv::Instruction name : std::ranges::equal_range(names_, node.original, {}, named_id))
      out_[Section::names].emit(name.op(), head[1], name.words(2));
  }

  void move_to_line(Code& code, std::uint32_t line) {
    const std::array<Word, 3>& place = program_.lines[line];
    if (place == program_.lines[line_]) return;
    line_ = line;
    if (line == 0) return code.emit(Op::NoLine);
    code.emit(Op::Line, id_of(place[0]), place[1], place[2]);
  }

  void write_globals() {
    const std::vector<bool> live = find_live_globals(program_);
    for (const Id id : globals_.in_order()) {
      if (live[id] && spirv::find_op(globals_[id].op)->has_result) global_ids_[id] = out_.new_id();
    }
    for (const std::unique_ptr<Function>& function : program_.functions)
      global_ids_[function->id] = out_.new_id();
    for (const Id id : globals_.in_order()) {
      if (!live[id]) continue;
      const Node& node = globals_[id];
      if (node.op == Op::ExtInstImport || node.op == Op::String) {
        write(out_[node.op == Op::String ? Section::sources : Section::imports], id, node);
      } else {
        move_to_line(out_[Section::globals], node.line);
        write(out_[Section::globals], id, node);
      }
    }
  }

  void write_entry_points() {
    for (const Entry& entry : program_.entries) {
      std::vector<Id> interface;
      for (const Id variable : entry.interface) {
        if (id_of(variable) != 0) interface.push_back(id_of(variable));
      }
      out_[Section::entry_points].emit(Op::EntryPoint, entry.model, id_of(entry.function), entry.name,
                                       interface);
    }
  }

  void write_function(const Function& function) {
    first_label_ = out_.bound;
    out_.bound += function.block_count();
    local_ids_.assign(function.node_count(), 0);
    function.for_each_node([&](Id id, const Node& node) {
      if (spirv::find_op(node.op)->has_result) local_ids_[id ^ local_bit] = out_.new_id();
    });

    Code& code = out_[Section::functions];
    const auto write_all = [&](const std::vector<Id>& nodes) {
      for (const Id id : nodes) {
        move_to_line(code, function[id].line);
        write(code, id, function[id]);
      }
    };
    write_all({function.id});
    for (const Id parameter : function.parameters) write(code, parameter, function[parameter]);
    for (Label label = 0; label < function.block_count(); ++label) {
      const Block& block = function.blocks[label];
      code.emit(Op::Label, label_of(label));
      if (label == 0) write_all(function.variables);
      write_all(block.phis);
      write_all(block.code);
      write_exit(code, block, function[block.terminator]);
    }
    code.emit(Op::FunctionEnd);
  }

  void write_exit(Code& code, const Block& block, const Node& terminator) {
    move_to_line(code, terminator.line);
    line_ = 0;
    if (block.is_loop_header()) {
      code.emit(Op::LoopMerge, label_of(block.merge), label_of(block.continue_target), block.control);
    } else if (block.is_header()) {
      code.emit(Op::SelectionMerge, label_of(block.merge), block.hints());
    }
    if (block.targets.empty()) return write(code, 0, terminator);
    const Id first = label_of(block.targets[0]);
    if (terminator.op == Op::Branch) return code.emit(Op::Branch, first);
    if (terminator.op == Op::BranchConditional)
      return code.emit(terminator.op, id_of(terminator[0]), first, label_of(block.targets[1]),
                       terminator.from(1));

    std::vector<Word> cases;
    for (std::size_t target = 1; target < block.targets.size(); ++target) {
      const Words literal = case_literal(terminator, block, target);
      cases.insert(cases.end(), literal.begin(), literal.end());
      cases.push_back(label_of(block.targets[target]));
    }
    code.emit(Op::Switch, id_of(terminator[0]), first, cases);
  }

  const Program& program_;
  const Globals& globals_;
  spirv::Module out_;
  /// The input's, by target.
  std::vector<spirv::Instruction> names_;
  std::vector<Id> global_ids_;
  std::vector<Id> local_ids_;
  Id first_label_ = 0;
  std::uint32_t line_ = 0;
  bool fits_ = true;
};

}  // namespace

Result<std::vector<Word>> write(const Program& program) { return ProgramWriter(program).write(); }

}  // namespace kiln::ssa
