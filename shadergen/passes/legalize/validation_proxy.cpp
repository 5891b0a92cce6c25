#include "shadergen/passes/legalize/validation_proxy.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "shadergen/spirv/rewriter.hpp"
#include "shadergen/target/usage.hpp"

namespace kiln {
namespace {

using namespace spirv;

/// These change what older instructions may do, in ways that the grammar does not show.
bool lifts_older_rules(Extension extension) {
  using enum Extension;
  constexpr std::array lifting{AMDX_shader_enqueue, EXT_long_vector,       EXT_shader_64bit_indexing,
                               INTEL_int4,          NV_push_constant_bank, NV_shader_atomic_fp16_vector};
  return std::ranges::count(lifting, extension) != 0;
}

/// Whether declaring the capability brings a validation rule of its own, which the proxy would skip.
bool makes_demands(Capability capability, const Module& module) {
  return capability == Capability::GraphARM ||
         (capability == Capability::CooperativeMatrixKHR && !declares(module, Capability::VulkanMemoryModel));
}

/// These give a workgroup size, an offset or a stride, which the validator would miss.
bool replaces_older_operand(const RestrictedUse& use) {
  if (use.kind == OperandKind::ExecutionMode) return use.value == word(ExecutionMode::TileShadingRateQCOM);
  return use.value == word(Decoration::ArrayStrideIdEXT) || use.value == word(Decoration::OffsetIdEXT);
}

class ProxyMaker {
 public:
  ProxyMaker(Module& module, const KnowsDeclaration& knows) : module_(module), knows_(knows) {}

  ValidationProxy run() {
    Code extensions = older_extensions();
    Code capabilities = older_capabilities(extensions);
    if (result_.lacking.empty()) return {};
    drop_new_uses();
    module_[Section::capabilities] = std::move(capabilities);
    module_[Section::extensions] = std::move(extensions);
    result_.words = module_.words();
    result_.proves_legal &= result_.is_in_tables;
    result_.proves_faulty &= result_.is_in_tables;
    return std::move(result_);
  }

 private:
  bool is_known(Capability capability) { return ask(Op::Capability, word(capability), capability); }
  bool is_known(Extension extension) { return ask(Op::Extension, word(extension), name_of(extension)); }

  /// Each question runs the validator, so the answers are kept.
  bool ask(Op op, Word number, const auto& operand) {
    const auto [answer, is_new] = answers_.try_emplace({op, number});
    if (!is_new) return answer->second;
    Code declaration;
    declaration.emit(op, operand);
    return answer->second = knows_(declaration.at(0));
  }

  template <class Declaration>
  bool are_all_new(std::span<const Declaration> choices) {
    return !choices.empty() &&
           std::ranges::none_of(choices, [this](Declaration one) { return this->is_known(one); });
  }

  Code older_extensions() {
    Code kept;
    for (const Instruction declaration : module_[Section::extensions]) {
      if (knows_(declaration)) {
        kept.append(declaration.words());
        continue;
      }
      const std::optional<Extension> extension = find_extension(declaration.string(1));
      result_.lacking.emplace_back(declaration.string(1));
      result_.is_in_tables &= extension.has_value();
      result_.proves_faulty &= extension && !lifts_older_rules(*extension);
    }
    return kept;
  }

  Code older_capabilities(Code& extensions) {
    Code kept;
    for (const Instruction declaration : module_[Section::capabilities]) {
      const auto capability = declaration.as<Capability>(1);
      const EnumerantInfo* info = find_enumerant(OperandKind::Capability, declaration[1]);
      if (is_known(capability)) {
        kept.append(declaration.words());
        if (info != nullptr) add_older_extension(info->availability.extensions(), extensions);
        continue;
      }
      result_.lacking.push_back("the capability " + name_of(OperandKind::Capability, declaration[1]));
      result_.is_in_tables &= info != nullptr;
      result_.proves_legal &= !makes_demands(capability, module_);
      dropped_.insert(capability);
      if (info == nullptr) continue;
      for (const Capability implied : info->availability.capabilities()) {
        if (is_known(implied)) kept.emit(Op::Capability, implied);
      }
    }
    return kept;
  }

  /// `choices` are the extensions that give one capability.
  void add_older_extension(std::span<const Extension> choices, Code& extensions) {
    const auto is_old = [this](Extension choice) { return is_known(choice); };
    const auto older = std::ranges::find_if(choices, is_old);
    const auto was_dropped = [&](Extension choice) { return declares(module_, choice) && !is_old(choice); };
    if (older == choices.end() || std::ranges::none_of(choices, was_dropped)) return;
    extensions.emit(Op::Extension, name_of(*older));
    // The successor may serve more stages: it brings derivatives to mesh and task shaders.
    for (const Instruction entry : module_[Section::entry_points])
      result_.proves_faulty &= entry.as<ExecutionModel>(1) <= ExecutionModel::GLCompute;
  }

  void drop_new_uses() {
    const Index index(module_);
    Rewriter edit(module_, index);
    std::set<const Word*> gone;
    const Usage usage = find_usage(index);
    for (const RestrictedUse& use : usage.uses) {
      if (use.availability == nullptr || gone.contains(use.user.data())) continue;
      const auto capabilities = use.availability->capabilities();
      const bool is_new = are_all_new(capabilities) || (use.availability->first_version == never &&
                                                        are_all_new(use.availability->extensions()));
      if (is_new && drop(use, index, edit)) {
        gone.insert(use.user.data());
        result_.proves_legal = false;
      } else if (is_new ||
                 std::ranges::any_of(capabilities, [&](Capability one) { return dropped_.contains(one); })) {
        result_.proves_faulty = false;
      }
    }
    edit.commit();
  }

  /// Returns false if the rest of the module cannot do without it.
  static bool drop(const RestrictedUse& use, const Index& index, Rewriter& edit) {
    const Instruction user = use.user;
    if (use.kind == OperandKind::ExecutionMode || use.kind == OperandKind::Decoration) {
      if (replaces_older_operand(use)) return false;
      edit.replace(user);
      return true;
    }
    if (!use.is_opcode() || is_terminator(user.op()) || is_constant(user.op())) return false;
    if (const Id result = result_of(user)) {
      const Op scalar = index.scalar_of(result_type_of(user)).op();
      if (scalar != Op::TypeBool && scalar != Op::TypeInt && scalar != Op::TypeFloat) return false;
      edit.replace(user).emit(Op::Undef, result_type_of(user), result);
    } else {
      edit.replace(user);
    }
    return true;
  }

  Module& module_;
  const KnowsDeclaration& knows_;
  ValidationProxy result_;
  std::map<std::pair<Op, Word>, bool> answers_;
  std::set<Capability> dropped_;
};

}  // namespace

ValidationProxy make_validation_proxy(Module module, const KnowsDeclaration& knows) {
  return ProxyMaker(module, knows).run();
}

}  // namespace kiln
