#include "shadergen/frontends/dialects/initial_values.hpp"

#include <bit>

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/spirv/index.hpp"

namespace kiln::glsl {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Op;

class ConstantReader {
 public:
  explicit ConstantReader(const spirv::Module& module) : index_(module) {
    for (const Instruction name : module[spirv::Section::names]) {
      if (name.op() == Op::MemberName) member_names_[{name[1], name[2]}] = name.string(3);
    }
  }

  void read(Id variable, Id value, InitialValues& values) const {
    const Op op = index_.definition(value).op();
    if (op < Op::ConstantTrue || op > Op::ConstantNull) return;
    const std::string name(index_.name(variable));
    add_parts(name, index_.definition(value), values[name]);
  }

 private:
  void add_parts(const std::string& path, Instruction constant, std::vector<ParameterHint>& parts) const {
    const Instruction type = index_.definition(constant[1]);
    if (type.op() != Op::TypeArray && type.op() != Op::TypeStruct)
      return add_components(constant, parts.emplace_back(ParameterHint{path}).default_value);
    for (spirv::Word at = 0; at < constant.words(3).size(); ++at) {
      add_parts(type.op() == Op::TypeArray ? fmt::format("{}[{}]", path, at)
                                           : fmt::format("{}.{}", path, member_names_.at({type[1], at})),
                index_.definition(constant[3 + at]), parts);
    }
  }

  void add_components(Instruction constant, std::vector<double>& components) const {
    if (constant.op() == Op::ConstantComposite) {
      for (const Id part : constant.words(3)) add_components(index_.definition(part), components);
    } else {
      components.push_back(constant.op() == Op::Constant
                               ? number_of(constant)
                               : static_cast<double>(constant.op() == Op::ConstantTrue));
    }
  }

  [[nodiscard]] double number_of(Instruction constant) const {
    const Instruction type = index_.definition(constant[1]);
    const std::uint64_t bits = constant[3] | std::uint64_t{constant[4]} << 32;
    if (type.op() == Op::TypeFloat)
      return type[2] == 64 ? std::bit_cast<double>(bits) : std::bit_cast<float>(constant[3]);
    if (type[3] == 0) return static_cast<double>(bits);
    return static_cast<double>(type[2] == 64 ? static_cast<std::int64_t>(bits)
                                             : static_cast<std::int32_t>(bits));
  }

  spirv::Index index_;
  std::map<std::pair<Id, spirv::Word>, std::string_view> member_names_;
};

}  // namespace

Result<InitialValues> read_initial_values(std::span<const std::uint32_t> words) {
  KILN_TRY(const spirv::Module module, spirv::parse(words));
  const ConstantReader reader(module);
  InitialValues values;
  for (const Instruction global : module[spirv::Section::globals]) {
    if (global.op() == Op::Variable) reader.read(global[2], global[4], values);
  }
  for (const Instruction instruction : module[spirv::Section::functions]) {
    if (instruction.op() == Op::Store) reader.read(instruction[1], instruction[2], values);
  }
  return values;
}

}  // namespace kiln::glsl
