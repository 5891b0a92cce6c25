// Entry-point interfaces, and what follows from a fragment shader's inputs and outputs.
#include <algorithm>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* spirv_entry_point = "SPIR-V: OpEntryPoint";
constexpr Rule interface_missing{codes::interface_missing, spirv_entry_point, "list it"};
constexpr Rule interface_repeated{codes::interface_repeated, spirv_entry_point, "list it once"};
constexpr Rule interface_extra{codes::interface_extra, spirv_entry_point, "take it off the list"};
constexpr Rule interface_too_long{codes::interface_too_long, "SPIR-V: Universal Limits"};
constexpr Rule flat_missing{codes::flat_missing, "VUID-StandaloneSpirv-Flat-04744", "add Flat"};
constexpr Rule depth_replacing{codes::depth_replacing_missing, "VUID-FragDepth-FragDepth-04216",
                               "add DepthReplacing"};

class InterfaceSettler {
 public:
  explicit InterfaceSettler(Legalizer& legalizer)
      : legalizer_(legalizer), index_(legalizer.index()), marks_(legalizer.module.bound) {
    for (const Instruction global : legalizer.module[Section::globals]) {
      if (!is_variable(global.op())) continue;
      const auto storage = global.as<StorageClass>(3);
      const bool belongs =
          !legalizer.below(4) || storage == StorageClass::Input || storage == StorageClass::Output;
      marks_[global[2]] = belongs ? global_mark | belongs_mark : global_mark;
    }
    used_.reserve(16);
    interface_.reserve(16);
  }

  void settle(Instruction instruction, Code& out) {
    if (instruction.op() != Op::EntryPoint) return out.append(instruction.words());
    const EntryPoint entry(instruction);
    find_used_globals(entry.function);
    list_interface(entry);
    if (entry.model == ExecutionModel::Fragment) {
      for (const Id variable : interface_) require_flat(variable);
      if (std::ranges::any_of(used_, [&](Id variable) { return is_frag_depth(variable); }))
        require_depth_replacing(entry);
    }
    if (3 + string_words(entry.name) + interface_.size() > max_instruction_words) {
      legalizer_.report(interface_too_long, entry, "{0} uses {1} globals, more than an instruction can list",
                        interface_.size());
    } else {
      out.emit(Op::EntryPoint, entry.model, entry.function, entry.name, interface_);
    }
    for (const Id id : used_) marks_[id] &= ~used_mark;
    for (const Id id : interface_) marks_[id] &= ~listed_mark;
  }

 private:
  enum Mark : std::uint8_t {
    global_mark = 1,
    belongs_mark = 2,
    used_mark = 4,
    listed_mark = 8,
    flat_mark = 16
  };

  [[nodiscard]] bool marked(Id id, Mark mark) const { return (marks_[id] & mark) != 0; }

  void reach(Id id) {
    // A variable's initializer may be another variable.
    while (marked(id, global_mark) && !marked(id, used_mark)) {
      marks_[id] |= used_mark;
      used_.push_back(id);
      const Instruction variable = index_.definition(id);
      id = variable[variable.op() == Op::Variable ? 4 : 5];
    }
  }

  void find_used_globals(Id root) {
    used_.clear();
    for (const Function* function : index_.call_tree(root)) {
      // Few words even look like a global that is yet to be reached, so few instructions need decoding.
      InstructionIterator instruction = function->code.begin();
      for (const Word& candidate : function->code.words) {
        if (candidate >= marks_.size() || (marks_[candidate] & (global_mark | used_mark)) != global_mark)
          continue;
        while ((*instruction).data() + (*instruction).size() <= &candidate) ++instruction;
        index_.for_each_id(*instruction, [&](std::uint32_t at) { reach((*instruction)[at]); });
      }
    }
  }

  void list_interface(const EntryPoint& entry) {
    interface_.clear();
    const auto list = [&](Id id) {
      marks_[id] |= listed_mark;
      interface_.push_back(id);
    };
    for (const Id id : entry.interface) {
      if (marked(id, listed_mark)) {
        legalizer_.report(interface_repeated, id, "entry point '{1}' lists {0} more than once", entry.name);
      } else if (marked(id, belongs_mark) || is_from_unknown_instruction(id)) {
        list(id);
      } else {
        legalizer_.report(interface_extra, id, "entry point '{1}' lists {0}, {2}", entry.name,
                          marked(id, global_mark)
                              ? "but below SPIR-V 1.4 only inputs and outputs belong there"
                              : "which is not a global variable");
      }
    }
    for (const Id id : used_) {
      if (marked(id, listed_mark) || !marked(id, belongs_mark)) continue;
      legalizer_.report(interface_missing, id, "entry point '{1}' uses {0} but does not list it", entry.name);
      list(id);
    }
  }

  bool is_from_unknown_instruction(Id id) {
    if (index_.definition(id)) return false;
    for (const Instruction global : legalizer_.module[Section::globals]) {
      if (find_op(global.op()) == nullptr) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_interpolated(Id target, Word member) const {
    return !index_.has_decoration(target, Decoration::Flat, member) &&
           !index_.has_decoration(target, Decoration::PerVertexKHR, member) &&
           !index_.has_decoration(target, Decoration::ExplicitInterpAMD, member);
  }

  [[nodiscard]] bool cannot_interpolate(Id type) const {
    const Instruction scalar = index_.scalar_of(type);
    return scalar.op() == Op::TypeInt || (scalar.op() == Op::TypeFloat && scalar[2] == 64);
  }

  /// True the first time only, as entry points and variables share their types.
  bool first_flat_visit(Id id) {
    const bool first = !marked(id, flat_mark);
    marks_[id] |= flat_mark;
    return first;
  }

  void make_flat(Id target, Word member) {
    // An input has one kind of interpolation.
    if (const Annotation* other = index_.find_annotation(target, Decoration::NoPerspective, member))
      legalizer_.edit().remove(other->instruction);
    legalizer_.edit().decorate(target, Decoration::Flat, member);
  }

  /// Member by member, since Flat on the whole would stop its floats from being interpolated.
  void require_flat_members(Id variable, Id structure) {
    const Instruction type = index_.definition(structure);
    if (type.op() != Op::TypeStruct || !first_flat_visit(structure)) return;
    for (Word member = 0; member < type.size() - 2; ++member) {
      if (!is_interpolated(structure, member)) continue;
      const Id part = index_.without_arrays(type[2 + member]);
      require_flat_members(variable, part);
      if (!cannot_interpolate(part)) continue;
      legalizer_.report(flat_missing, variable,
                        "member {1} of fragment input {0} holds integers or doubles, but is not Flat",
                        member);
      make_flat(structure, member);
    }
  }

  void require_flat(Id variable) {
    if (index_.definition(variable).as<StorageClass>(3) != StorageClass::Input) return;
    if (!first_flat_visit(variable) || !is_interpolated(variable, no_member)) return;
    const Id type = index_.without_arrays(index_.pointee_of(variable));
    require_flat_members(variable, type);
    if (!cannot_interpolate(type)) return;
    legalizer_.report(flat_missing, variable,
                      "fragment input {0} holds integers or doubles, but is not Flat");
    make_flat(variable, no_member);
  }

  [[nodiscard]] bool is_frag_depth(Id variable) const {
    if (index_.definition(variable).as<StorageClass>(3) != StorageClass::Output) return false;
    bool found = false;
    for (const Id target : {variable, index_.pointee_of(variable)}) {
      index_.for_each_annotation(target, [&](const Annotation& annotation) {
        found |= annotation.decoration == Decoration::BuiltIn &&
                 annotation.parameters.front() == word(BuiltIn::FragDepth);
      });
    }
    return found;
  }

  void require_depth_replacing(const EntryPoint& entry) {
    if (find_mode(legalizer_.module[Section::execution_modes], entry.function, ExecutionMode::DepthReplacing))
      return;
    legalizer_.report(depth_replacing, entry, "{0} writes FragDepth without DepthReplacing");
    legalizer_.overwrite(Section::execution_modes)
        .emit(Op::ExecutionMode, entry.function, ExecutionMode::DepthReplacing);
  }

  Legalizer& legalizer_;
  const Index& index_;
  /// Mark bits by id.
  std::vector<std::uint8_t> marks_;
  std::vector<Id> used_;
  std::vector<Id> interface_;
};

}  // namespace

void settle_interfaces(Legalizer& legalizer) {
  InterfaceSettler settler(legalizer);
  Code settled;
  for (const Instruction entry : legalizer.module[Section::entry_points]) settler.settle(entry, settled);
  legalizer.overwrite(Section::entry_points) = std::move(settled);
}

}  // namespace kiln::passes
