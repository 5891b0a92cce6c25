// From flat words to nodes and blocks.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "shadergen/base/error.hpp"
#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/program.hpp"
#include "shadergen/spirv/index.hpp"

namespace kiln::ssa {
namespace {

using spirv::Instruction;
using spirv::Section;

bool is_line_marker(Instruction instruction) {
  return instruction.op() == Op::Line || instruction.op() == Op::NoLine;
}

class ProgramReader {
 public:
  explicit ProgramReader(Program& program)
      : program_(program), globals_(program.globals), index_(program.input), ids_(program.input.bound) {}

  /// Returns what is wrong, or nothing.
  std::string read() {
    read_declarations();
    read_globals();
    read_entry_points();
    read_between_functions();
    // Reading a function may add to the list.
    const std::size_t roots = pending_.size();
    for (std::size_t at = 0; at < pending_.size() && fault_.empty(); ++at)
      read_function(*pending_[at], at < roots);
    for (Id id = 1; id < globals_.bound(); ++id) require(globals_[id].op != Op::Nop, "an id is out of scope");
    if (fault_.empty()) require(order_functions(program_), "a function calls itself");
    return fault_;
  }

 private:
  bool require(bool condition, std::string_view fault) {
    if (!condition && fault_.empty()) fault_ = fault;
    return condition;
  }

  /// What an id of the input has become. A global may be named before it is defined.
  Id id_of(Id original) {
    if (original >= ids_.size()) return 0;
    if (ids_[original] != 0) return ids_[original];
    if (const spirv::Function* function = index_.function(original)) pending_.push_back(function);
    return ids_[original] = globals_.reserve();
  }

  /// Takes the operands from word `first` on.
  Node operands_of(Instruction instruction, std::uint32_t first) {
    Node node{.op = instruction.op(), .operands = globals_.keep(instruction.words(first)), .literals = ~0U};
    std::size_t ids = 0;
    bool is_known = index_.for_each_id(instruction, [&](std::uint32_t at) {
      if (at < first) return;
      if (at - first < 32) node.literals &= ~(1U << (at - first));
      node.operands[at - first] = id_of(instruction[at]);
      ++ids;
    });
    if (node.operands.size() > 32) {
      node.for_each_id([&](Id) { --ids; });
      is_known &= ids == 0;
    }
    if (!is_known) require(false, "Kiln does not know all the operands of " + name_of(node.op));
    return node;
  }

  Node node_of(Instruction instruction) {
    const spirv::OpInfo* info = spirv::find_op(instruction.op());
    Node node = operands_of(instruction, info != nullptr ? info->first_operand() : 1);
    require(info != nullptr, "an instruction is newer than Kiln's tables");
    describe(node, instruction);
    return node;
  }

  void describe(Node& node, Instruction instruction) {
    if (const Id type = spirv::result_type_of(instruction)) node.type = id_of(type);
    require(!is_local(node.type), "a value stands for a type");
    node.line = line_;
    node.original = spirv::result_of(instruction);
    if (node.original != 0) node.decorations = decorations_of(node.original);
  }

  std::uint32_t decorations_of(Id target) {
    std::vector<Node> list;
    index_.for_each_annotation(target, [&](const spirv::Annotation& annotation) {
      Node& node = list.emplace_back(operands_of(annotation.instruction, 2));
      if (annotation.member == spirv::no_member || node.op != Op::Decorate) return;
      // It came to the member through a group.
      std::vector<Word> operands{annotation.member};
      operands.insert(operands.end(), node.operands.begin(), node.operands.end());
      node = {.op = Op::MemberDecorate, .operands = globals_.keep(operands), .literals = ~0U};
    });
    std::ranges::reverse(list);
    if (const auto found = member_ids_.find(target); found != member_ids_.end()) {
      for (const Instruction instruction : found->second) list.push_back(operands_of(instruction, 2));
    }
    for (const Node& node : list)
      node.for_each_id([&](Id id) { require(!is_local(id), "a decoration names a local value"); });
    return globals_.add_decorations(list);
  }

  void follow_line(Instruction marker) {
    line_ = marker.op() == Op::Line ? word(program_.lines.size()) : 0;
    if (line_ != 0) program_.lines.push_back({id_of(marker[1]), marker[2], marker[3]});
    require(!is_local(program_.lines.back()[0]), "a line names no file");
  }

  void read_declarations() {
    globals_.version = program_.input.version;
    for (const Instruction instruction : program_.input[Section::capabilities]) {
      const auto capability = instruction.as<spirv::Capability>(1);
      globals_.has_float_controls |= capability == spirv::Capability::RoundingModeRTZ ||
                                     capability == spirv::Capability::DenormFlushToZero;
    }
    for (const Instruction instruction : program_.input[Section::annotations]) {
      if (instruction.op() == Op::MemberDecorateIdEXT) member_ids_[instruction[1]].push_back(instruction);
      require(spirv::find_op(instruction.op()) != nullptr, "a decoration is newer than Kiln's tables");
    }
    for (const Instruction instruction : program_.input[Section::imports]) {
      read_global(instruction);
      if (instruction.string(2) == "GLSL.std.450") globals_.glsl_set = id_of(instruction[1]);
    }
    for (const Instruction instruction : program_.input[Section::sources]) {
      if (instruction.op() == Op::String) {
        read_global(instruction);
      } else {
        program_.sources.push_back(node_of(instruction));
      }
    }
  }

  void read_global(Instruction instruction) {
    const Node node = node_of(instruction);
    if (node.original == 0) return globals_.define(globals_.reserve(), node);
    // Equal constants become one, so that ids can be compared. Pointer types may differ only in their ids.
    if (node.type != 0 && node.decorations == 0 && ids_[node.original] == 0) {
      ids_[node.original] = globals_.find(node.op, node.type, node.operands);
      if (ids_[node.original] != 0) return;
    }
    globals_.define(id_of(node.original), node);
  }

  void read_globals() {
    for (const Instruction instruction : program_.input[Section::globals]) {
      if (is_line_marker(instruction)) {
        follow_line(instruction);
      } else {
        read_global(instruction);
      }
    }
  }

  void read_entry_points() {
    for (const Instruction instruction : program_.input[Section::entry_points]) {
      if (!require(instruction.op() == Op::EntryPoint, "an entry point is of an unknown kind")) return;
      const spirv::EntryPoint entry(instruction);
      program_.entries.push_back({entry.model, id_of(entry.function), entry.name, {}});
      for (const Id variable : entry.interface) program_.entries.back().interface.push_back(id_of(variable));
    }
    for (const Instruction instruction : program_.input[Section::execution_modes])
      program_.execution_modes.push_back(node_of(instruction));
  }

  void read_between_functions() {
    bool is_inside = false;
    for (const Instruction instruction : program_.input[Section::functions]) {
      if (instruction.op() == Op::Function) {
        is_inside = true;
        if (line_ != 0) first_lines_[instruction[2]] = std::exchange(line_, 0);
      } else if (is_inside) {
        is_inside = instruction.op() != Op::FunctionEnd;
      } else if (require(is_line_marker(instruction), "an instruction stands between functions")) {
        follow_line(instruction);
      }
    }
  }

  void read_function(const spirv::Function& input, bool is_root) {
    if (!require(!input.blocks.empty(), "a function has no body")) return;
    const auto first_line = first_lines_.find(input.id);
    line_ = first_line != first_lines_.end() ? first_line->second : 0;
    globals_[id_of(input.id)] = node_of(index_.definition(input.id));
    function_ = program_.functions.emplace_back(std::make_unique<Function>(globals_, id_of(input.id))).get();
    function_->is_root = is_root;
    function_->is_entry_point = is_root && std::ranges::find(program_.entries, function_->id,
                                                             &Entry::function) != program_.entries.end();
    function_->blocks.resize(input.blocks.size());
    input_blocks_ = input.blocks;

    for_each_result(input, [&](Instruction instruction, Id result) {
      require(ids_[result] == 0, "an id is out of scope");
      const bool is_undefined = instruction.op() == Op::Undef && !is_local(id_of(instruction[1]));
      ids_[result] = is_undefined ? globals_.undefined(id_of(instruction[1])) : function_->add({});
    });
    read_body(input);
    for_each_result(input, [&](Instruction, Id result) { ids_[result] = 0; });

    if (!fault_.empty()) return;
    analyze_control_flow(*function_);
    require(is_well_formed(*function_), "the control flow of a function is not structured");
  }

  template <class Visit>
  static void for_each_result(const spirv::Function& input, const Visit& visit) {
    for (const Instruction instruction : input.code) {
      const Id result = spirv::result_of(instruction);
      if (result != 0 && instruction.op() != Op::Label && instruction.op() != Op::Function)
        visit(instruction, result);
    }
  }

  Label label_of(Id original) {
    const spirv::Block* block = index_.block(original);
    const bool is_own = block != nullptr && block >= &input_blocks_.front() && block <= &input_blocks_.back();
    return require(is_own, "a branch leads out of its function") ? word(block - input_blocks_.data()) : 0;
  }

  Id place(const Node& node) {
    if (node.original == 0) return function_->add(node);
    (*function_)[ids_[node.original]] = node;
    return ids_[node.original];
  }

  void read_body(const spirv::Function& input) {
    Block* block = nullptr;
    for (const Instruction instruction : input.code) {
      const Op op = instruction.op();
      if (!fault_.empty()) return;
      if (op == Op::Function || op == Op::FunctionEnd || op == Op::Nop || op == Op::Undef) continue;
      if (is_line_marker(instruction)) {
        follow_line(instruction);
      } else if (op == Op::FunctionParameter) {
        function_->parameters.push_back(place(node_of(instruction)));
      } else if (op == Op::Label) {
        require(block == nullptr, "a block has no terminator");
        block = &function_->blocks[label_of(instruction[1])];
      } else if (require(block != nullptr, "an instruction is in no block")) {
        read_into(*block, instruction);
        if (spirv::is_terminator(op)) block = nullptr;
      }
    }
    require(block == nullptr, "a block has no terminator");
  }

  void read_into(Block& block, Instruction instruction) {
    const Op op = instruction.op();
    if (op == Op::SelectionMerge || op == Op::LoopMerge) {
      block.merge = label_of(instruction[1]);
      if (op == Op::LoopMerge) block.continue_target = label_of(instruction[2]);
      block.control = instruction.words(op == Op::LoopMerge ? 3 : 2);
    } else if (op == Op::Phi) {
      block.phis.push_back(place(phi_of(instruction)));
    } else if (spirv::is_variable(op)) {
      function_->variables.push_back(place(node_of(instruction)));
    } else if (spirv::is_terminator(op)) {
      block.terminator = place(terminator_of(block, instruction));
      line_ = 0;
    } else {
      block.code.push_back(place(node_of(instruction)));
    }
  }

  Node phi_of(Instruction instruction) {
    Node phi{
        .op = Op::Phi, .operands = globals_.keep(instruction.words(3)), .literals = literals_of(Op::Phi)};
    for (std::size_t at = 0; at < phi.operands.size(); ++at)
      phi.operands[at] = at % 2 == 0 ? id_of(phi[at]) : label_of(phi[at]);
    describe(phi, instruction);
    return phi;
  }

  Node terminator_of(Block& block, Instruction instruction) {
    const Op op = instruction.op();
    if (op != Op::Branch && op != Op::BranchConditional && op != Op::Switch) return node_of(instruction);
    std::vector<Word> operands;
    std::uint32_t next = 1;
    index_.for_each_id(instruction, [&](std::uint32_t at) {
      for (; next < at; ++next) operands.push_back(instruction[next]);
      ++next;
      if (at == 1 && op != Op::Branch) return operands.push_back(id_of(instruction[at]));
      block.targets.push_back(label_of(instruction[at]));
    });
    for (; next < instruction.size(); ++next) operands.push_back(instruction[next]);
    return {.op = op, .operands = globals_.keep(operands), .literals = ~1U, .line = line_};
  }

  Program& program_;
  Globals& globals_;
  const spirv::Index index_;
  /// By id of the input. Those of a function are here only while it is read.
  std::vector<Id> ids_;
  /// OpMemberDecorateIdEXT by target, which the index leaves out.
  std::unordered_map<Id, std::vector<Instruction>> member_ids_;
  std::unordered_map<Id, std::uint32_t> first_lines_;
  std::vector<const spirv::Function*> pending_;
  Function* function_ = nullptr;
  std::span<const spirv::Block> input_blocks_;
  std::uint32_t line_ = 0;
  std::string fault_;
};

}  // namespace

Result<void> read(Program& program) {
  std::string fault = ProgramReader(program).read();
  if (!fault.empty()) return fail("optimizer", std::move(fault));
  return {};
}

}  // namespace kiln::ssa
