#include "shadergen/passes/instrument/canonical.hpp"

#include "shadergen/base/error.hpp"
#include "shadergen/spirv/index.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

bool is_plain_constant(Instruction instruction) {
  const Op op = instruction.op();
  return op == Op::Constant || op == Op::ConstantTrue || op == Op::ConstantFalse ||
         op == Op::ConstantComposite;
}

bool is_line(Instruction instruction) {
  return instruction.op() == Op::Line || instruction.op() == Op::NoLine;
}

class Canonicalizer {
 public:
  explicit Canonicalizer(const Module& module)
      : module_(module), index_(module), new_ids_(module.bound), placed_(module.bound) {
    result_.version = module.version;
  }

  Result<Module> run(bool keep_names) {
    for (const Section section :
         {Section::globals, Section::functions, Section::capabilities, Section::extensions, Section::imports,
          Section::memory_model, Section::entry_points, Section::execution_modes, Section::annotations}) {
      result_[section].reserve(module_[section].size());
      for (const Instruction instruction : module_[section]) {
        if (!is_line(instruction) && !is_plain_constant(instruction)) copy(instruction, section);
      }
    }
    for (const Instruction name : module_[Section::names]) {
      if (keep_names && new_ids_[name[1]] != 0) copy(name, Section::names);
    }
    if (unknown_)
      return fail(codes::instrument_unknown,
                  name_of(unknown_.op()) + " has operands that Kiln does not know");
    return std::move(result_);
  }

 private:
  /// Constants and strings are not copied where they stand, but just ahead of their first user.
  void place_operands_of(Instruction instruction) {
    index_.for_each_id(instruction, [&](std::uint32_t at) {
      const Instruction definition = index_.definition(instruction[at]);
      const bool is_string = definition.op() == Op::String;
      if (definition == instruction || !(is_string || is_plain_constant(definition))) return;
      if (placed_[instruction[at]]) return;
      placed_[instruction[at]] = true;
      copy(definition, is_string ? Section::sources : Section::globals);
    });
  }

  void copy(Instruction instruction, Section section) {
    place_operands_of(instruction);
    Code& code = result_[section];
    const std::size_t start = code.size();
    code.append(instruction.words());
    const bool known = index_.for_each_id(instruction, [&](std::uint32_t at) {
      Id& id = new_ids_[instruction[at]];
      if (id == 0) id = result_.new_id();
      code.words()[start + at] = id;
    });
    if (!known) unknown_ = instruction;
  }

  const Module& module_;
  const Index index_;
  Module result_;
  std::vector<Id> new_ids_;
  std::vector<bool> placed_;
  Instruction unknown_;
};

}  // namespace

Result<Module> canonical(const Module& module, bool keep_names) {
  return Canonicalizer(module).run(keep_names);
}

}  // namespace kiln::instrument
