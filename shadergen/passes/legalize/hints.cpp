// Hints tell a compiler something that it may ignore, so one that the target cannot take can simply go.
#include <algorithm>

#include "shadergen/passes/legalize/passes.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::passes {
namespace {

constexpr const char* capability_vuid = "VUID-VkShaderModuleCreateInfo-pCode-08739";
constexpr Rule kernel_hint{codes::kernel_hint, capability_vuid, "drop the hint"};
constexpr Rule unavailable_hint{codes::hint_unavailable, "SPIR-V: Unified Specification", "drop the hint"};

bool is_hint_opcode(Op op) {
  using enum Op;
  constexpr std::array hints{ModuleProcessed,      LifetimeStart,       LifetimeStop,
                             AssumeTrueKHR,        ExpectKHR,           LoopControlINTEL,
                             AliasDomainDeclINTEL, AliasScopeDeclINTEL, AliasScopeListDeclINTEL};
  return std::ranges::find(hints, op) != hints.end();
}

bool is_hint_decoration(Decoration decoration) {
  using enum Decoration;
  constexpr std::array hints{CPacked,
                             Alignment,
                             AlignmentId,
                             Constant,
                             MaxByteOffset,
                             MaxByteOffsetId,
                             FuncParamAttr,
                             FPFastMathMode,
                             NoSignedWrap,
                             NoUnsignedWrap,
                             UniformId,
                             UserSemantic,
                             CounterBuffer,
                             UserTypeGOOGLE,
                             AliasScopeINTEL,
                             NoAliasINTEL,
                             CacheControlLoadINTEL,
                             CacheControlStoreINTEL};
  return std::ranges::find(hints, decoration) != hints.end();
}

/// These say how to build a circuit, and never what it computes.
bool is_for_fpgas(const Availability& availability) {
  const auto capabilities = availability.capabilities();
  return !capabilities.empty() && name_of(OperandKind::Capability, word(capabilities[0])).starts_with("FPGA");
}

bool is_hint(const RestrictedUse& use) {
  switch (use.kind) {
    case OperandKind::Opaque:
      return is_hint_opcode(use.user.op());
    case OperandKind::Decoration:
      return is_hint_decoration(static_cast<Decoration>(use.value)) || is_for_fpgas(*use.availability);
    case OperandKind::ExecutionMode:
      return use.value == word(ExecutionMode::LocalSizeHint) ||
             use.value == word(ExecutionMode::LocalSizeHintId) ||
             use.value == word(ExecutionMode::VecTypeHint);
    case OperandKind::FunctionControl:
    case OperandKind::LoopControl:
      return true;
    case OperandKind::ImageOperands:
      return use.value == word(ImageOperands::Nontemporal);
    case OperandKind::MemoryAccess:
      return use.value == word(MemoryAccess::AliasScopeINTELMask) ||
             use.value == word(MemoryAccess::NoAliasINTELMask);
    default:
      return false;
  }
}

/// A hint is not worth a new declaration, so it stays only if the module already has what it needs.
bool can_stay(const Legalizer& legalizer, const Availability& availability) {
  const auto in_force = [&](auto declaration) {
    return declares(legalizer.module, declaration) && allows(legalizer.target, declaration);
  };
  const auto capabilities = availability.capabilities();
  const auto extensions = availability.extensions();
  if (!capabilities.empty() && std::ranges::none_of(capabilities, in_force)) return false;
  if (!legalizer.below(availability.first_version)) return true;
  return extensions.empty() ? availability.first_version == never : std::ranges::any_of(extensions, in_force);
}

void report_hint(Legalizer& legalizer, const RestrictedUse& use) {
  const auto capabilities = use.availability->capabilities();
  if (!capabilities.empty() &&
      (capabilities[0] == Capability::Kernel || capabilities[0] == Capability::Addresses)) {
    legalizer.report(kernel_hint, use.user, "{0} is a hint for OpenCL kernels");
  } else {
    legalizer.report(unavailable_hint, use.user, "{0}{1} is a hint that SPIR-V {2} lacks on this target",
                     is_mask(use.kind) ? ": " + use.name() : "", to_string(legalizer.module.version));
  }
}

}  // namespace

std::vector<Word> without_mask_bits(Instruction instruction, OperandKind kind, Word bits) {
  std::vector<Word> kept;
  std::uint32_t copied = 1;
  const auto copy_until = [&](std::size_t end) {
    for (; copied < end; ++copied) kept.push_back(instruction[copied]);
  };
  OperandReader reader(instruction);
  while (const std::optional<Operand> operand = reader.next()) {
    if (operand->kind != kind) continue;
    copy_until(operand->at + 1);
    kept.back() &= ~bits;
    for (Word rest = instruction[operand->at]; rest != 0; rest &= rest - 1) {
      const EnumerantInfo* bit = find_enumerant(kind, rest & -rest);
      if (bit == nullptr) break;
      if ((bit->value & bits) != 0) {
        copied += word(bit->parameters().size());
      } else {
        copy_until(std::min<std::size_t>(copied + bit->parameters().size(), instruction.size()));
      }
    }
  }
  copy_until(instruction.size());
  return kept;
}

void drop_hints(Legalizer& legalizer) {
  // An instruction's uses are adjacent, and its mask must be rewritten once for them all.
  const RestrictedUse* masked = nullptr;
  Word bits = 0;
  const auto rewrite_mask = [&] {
    if (masked == nullptr) return;
    legalizer.edit()
        .replace(masked->user)
        .emit(masked->user.op(), without_mask_bits(masked->user, masked->kind, bits));
    bits = 0;
  };

  Instruction removed;
  for (const RestrictedUse& use : legalizer.usage().uses) {
    if (use.availability == nullptr || use.user == removed || !is_hint(use) ||
        can_stay(legalizer, *use.availability))
      continue;
    report_hint(legalizer, use);
    if (is_mask(use.kind)) {
      if (masked != nullptr && masked->user != use.user) rewrite_mask();
      masked = &use;
      bits |= use.value;
    } else if (use.user.op() == Op::ExpectKHR) {
      legalizer.edit().replace(use.user).emit(Op::CopyObject, use.user.words(1).first(3));
    } else {
      legalizer.edit().remove(use.user);
      removed = use.user;
    }
  }
  rewrite_mask();
}

}  // namespace kiln::passes
