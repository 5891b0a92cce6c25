// Capabilities and extensions. What is used gets declared; what the target cannot take is dropped if nothing
// uses it, and refused otherwise.
#include <algorithm>

#include "shadergen/passes/legalize/passes.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln::passes {
namespace {

constexpr const char* capability_vuids = "VUID-VkShaderModuleCreateInfo-pCode-08739, 08740";
constexpr const char* extension_vuids = "VUID-VkShaderModuleCreateInfo-pCode-08741, 08742";
constexpr const char* spirv_versions = "SPIR-V: Unified Specification";
constexpr Rule capability_missing{codes::capability_missing, "SPIR-V: Capabilities", "declare it"};
constexpr Rule capability_unused{codes::capability_unused, capability_vuids, "drop it"};
constexpr Rule capability_replaced{codes::capability_replaced, spirv_versions,
                                   "declare ShaderViewportIndexLayerEXT instead"};
constexpr Rule capability_forbidden{codes::capability_forbidden, capability_vuids};
constexpr Rule capability_unsupported{codes::capability_unsupported, capability_vuids};
constexpr Rule extension_missing{codes::extension_missing, spirv_versions, "declare it"};
constexpr Rule extension_unused{codes::extension_unused, extension_vuids, "drop it"};
constexpr Rule extension_forbidden{codes::extension_forbidden, extension_vuids};
constexpr Rule extension_unsupported{codes::extension_unsupported, extension_vuids};
constexpr Rule version_too_low{codes::version_too_low, spirv_versions};
constexpr Rule newer_than_tables{codes::unchecked_by_kiln, spirv_versions, "", Severity::warning};

template <class Range, class Value>
bool holds(const Range& range, const Value& value) {
  return std::ranges::find(range, value) != std::ranges::end(range);
}

const Availability* availability_of(Capability capability) {
  const EnumerantInfo* info = find_enumerant(OperandKind::Capability, word(capability));
  return info != nullptr ? &info->availability : nullptr;
}

std::string capability_name(Capability capability) {
  return name_of(OperandKind::Capability, word(capability));
}

bool implies(Capability declared, Capability wanted) {
  if (declared == wanted) return true;
  const Availability* availability = availability_of(declared);
  return availability != nullptr && std::ranges::any_of(availability->capabilities(), [&](Capability next) {
           return implies(next, wanted);
         });
}

/// Whether Usage sees every use of a capability that Vulkan lists. If not, it can never be called unused.
bool uses_are_visible(Capability capability) {
  using enum Capability;
  constexpr std::array visible{Float16,         Float64,        Int8,      Int16,
                               Int64,           Int64Atomics,   Groups,    Geometry,
                               Tessellation,    DrawParameters, MultiView, DemoteToHelperInvocation,
                               ExpectAssumeKHR, RayQueryKHR};
  return holds(visible, capability) || (capability >= GroupNonUniform && capability <= ShaderViewportIndex);
}

class DeclarationSettler {
 public:
  explicit DeclarationSettler(Legalizer& legalizer) : legalizer_(legalizer), usage_(legalizer.usage()) {
    capabilities_.reserve(8);
  }

  void settle() {
    warn_of_unknowns();
    sort_capabilities();
    add_missing_capabilities();
    settle_rejected_capabilities();
    sort_extensions();
    add_missing_extensions();
    for (const std::string_view name : rejected_extensions_) {
      if (holds(blamed_extensions_, name)) continue;
      legalizer_.report(extension_unused, name, "{0} is declared but not needed, and {1}",
                        why_not(find_extension(name)));
    }

    // A fixed order makes the builder's output reproducible whatever it emitted first.
    if (legalizer_.provenance == Provenance::built) std::ranges::sort(capabilities_);
    Code capabilities;
    for (const Capability capability : capabilities_) capabilities.emit(Op::Capability, capability);
    Code extensions;
    for (const std::string_view name : extensions_) extensions.emit(Op::Extension, name);
    legalizer_.module[Section::capabilities] = std::move(capabilities);
    legalizer_.module[Section::extensions] = std::move(extensions);
  }

 private:
  struct RejectedCapability {
    Capability capability;
    /// Its first use, if it has one.
    Instruction user;
  };

  void warn_of_unknown(std::string_view name) {
    legalizer_.report(
        newer_than_tables, name,
        "{0} is newer than Kiln's tables; it is kept unchecked, and takes a newer Kiln to check");
  }

  void warn_of_unknowns() {
    std::vector<std::string> names;
    const auto warn = [&](const std::string& name) {
      if (holds(names, name) || names.size() == 8) return;
      warn_of_unknown(name);
      names.push_back(name);
    };
    for (const Instruction declaration : legalizer_.module[Section::capabilities]) {
      if (availability_of(declaration.as<Capability>(1)) == nullptr)
        warn(fmt::format("Capability {}", declaration[1]));
    }
    for (const RestrictedUse& use : usage_.uses) {
      if (use.availability == nullptr) warn(use.name());
    }
    has_unknowns_ = !names.empty();
  }

  /// The lowest version that an extension can be used with, where the grammar does not say.
  [[nodiscard]] std::uint8_t first_version_for(Extension extension) const {
    switch (extension) {
      case Extension::KHR_vulkan_memory_model:
        return 3;
      case Extension::EXT_mesh_shader:
      case Extension::KHR_workgroup_memory_explicit_layout:
      case Extension::NV_shader_invocation_reorder:
      case Extension::EXT_shader_invocation_reorder:
      case Extension::NV_cluster_acceleration_structure:
      case Extension::NV_linear_swept_spheres:
      case Extension::QCOM_image_processing:
      case Extension::QCOM_image_processing2:
        return 4;
      case Extension::KHR_ray_tracing:
        // Its specification says 1.4, but validators and drivers take older modules. Make no more of them.
        return std::min<std::uint8_t>(4, legalizer_.original_version.minor);
      default:
        return 0;
    }
  }

  [[nodiscard]] bool is_usable(Extension extension) const {
    return !legalizer_.below(first_version_for(extension)) && allows(legalizer_.target, extension);
  }

  /// The registry does not list Groups, though the operations of SPV_AMD_shader_ballot need it.
  [[nodiscard]] Enables ways_to_enable(Capability capability) const {
    const bool is_ballot =
        capability == Capability::Groups && declares(legalizer_.module, Extension::AMD_shader_ballot);
    return is_ballot ? enables_of(Extension::AMD_shader_ballot) : enables_of(capability);
  }

  [[nodiscard]] bool is_allowed(Capability capability) const {
    return cheapest(ways_to_enable(capability), legalizer_.target) != nullptr;
  }

  [[nodiscard]] bool is_usable(Capability capability) const {
    const Availability* availability = availability_of(capability);
    if (availability == nullptr) return true;
    return is_allowed(capability) &&
           (!legalizer_.below(availability->first_version) || !availability->extensions().empty());
  }

  [[nodiscard]] std::string lacking(Enables enables) const {
    if (enables.empty()) return "Vulkan does not allow it";
    return "the target lacks " + describe(enables, legalizer_.target);
  }

  [[nodiscard]] std::string why_not(Capability capability) const {
    if (!is_allowed(capability)) return lacking(ways_to_enable(capability));
    return fmt::format("that needs SPIR-V 1.{}", availability_of(capability)->first_version);
  }

  [[nodiscard]] std::string why_not(std::optional<Extension> extension) const {
    if (!extension) return lacking({});
    if (!allows(legalizer_.target, *extension)) return lacking(enables_of(*extension));
    return fmt::format("that needs SPIR-V 1.{}", first_version_for(*extension));
  }

  [[nodiscard]] bool has(Capability wanted) const {
    return std::ranges::any_of(capabilities_, [&](Capability declared) { return implies(declared, wanted); });
  }

  void sort_capabilities() {
    for (const Instruction declaration : legalizer_.module[Section::capabilities]) {
      const auto capability = declaration.as<Capability>(1);
      if ((capability == Capability::ShaderLayer || capability == Capability::ShaderViewportIndex) &&
          legalizer_.below(5)) {
        legalizer_.report(capability_replaced, std::string_view(capability_name(capability)),
                          "the capability {0} needs SPIR-V 1.5");
        if (!has(Capability::ShaderViewportIndexLayerEXT)) admit(Capability::ShaderViewportIndexLayerEXT, {});
        // The extension is a part of this repair, and no second fault.
        constexpr Extension extension = Extension::EXT_shader_viewport_index_layer;
        if (is_usable(extension) && !declares(legalizer_.module, extension) && extensions_.empty())
          extensions_.push_back(name_of(extension));
      } else {
        admit(capability, {});
      }
    }
  }

  void admit(Capability capability, Instruction user) {
    if (is_usable(capability)) {
      capabilities_.push_back(capability);
    } else if (std::ranges::find(rejected_, capability, &RejectedCapability::capability) == rejected_.end()) {
      rejected_.push_back({capability, user});
    }
  }

  /// Marks as used the rejected capabilities that give one of these. Returns whether there was any.
  bool blame_rejected(std::span<const Capability> choices, Instruction user) {
    bool found = false;
    for (RejectedCapability& rejected : rejected_) {
      // A capability that merely implies a usable one can be swapped for it.
      const auto gives = [&](Capability choice) {
        return !is_usable(choice) && implies(rejected.capability, choice);
      };
      if (std::ranges::none_of(choices, gives)) continue;
      if (!rejected.user) rejected.user = user;
      found = true;
    }
    return found;
  }

  void require_one_of(std::span<const Capability> choices, Instruction user) {
    if (std::ranges::any_of(choices, [&](Capability choice) { return has(choice); })) return;
    if (blame_rejected(choices, user)) return;
    auto choice = std::ranges::find_if(choices, [&](Capability one) { return is_usable(one); });
    if (choice != choices.end()) {
      legalizer_.report(capability_missing, user, "{0} needs the capability {1}", capability_name(*choice));
    } else {
      choice = std::ranges::find_if(choices, [](Capability one) { return !enables_of(one).empty(); });
    }
    admit(choice != choices.end() ? *choice : choices.front(), user);
  }

  void add_missing_capabilities() {
    if (!has(Capability::Shader)) {
      legalizer_.report(capability_missing, std::string_view("Shader"),
                        "every Vulkan module needs the capability {0}");
      capabilities_.push_back(Capability::Shader);
    }
    // Other compilers often leave the implied ones out, and no validator minds.
    for (const auto& [user, capability] : usage_.implied) {
      if (legalizer_.provenance == Provenance::built) {
        require_one_of({&capability, 1}, user);
      } else if (!has(capability)) {
        blame_rejected({&capability, 1}, user);
        // OpenCL's way to declare the type.
        if (capability == Capability::Float16) blame_rejected(std::array{Capability::Float16Buffer}, user);
      }
    }
    // Uses that leave no choice go first, since they may settle those that do.
    for (const bool with_choice : {false, true}) {
      for (const RestrictedUse& use : usage_.uses) {
        if (use.availability == nullptr) continue;
        // SPV_AMD_shader_ballot brings reductions and scans to Vulkan 1.0, which the grammar does not say.
        if (use.kind == OperandKind::GroupOperation && has(Capability::Groups)) continue;
        const auto choices = use.availability->capabilities();
        if (with_choice ? choices.size() > 1 : choices.size() == 1) require_one_of(choices, use.user);
      }
    }
  }

  void settle_rejected_capabilities() {
    for (const auto& [capability, user] : rejected_) {
      const std::string name = capability_name(capability);
      const bool listed = !ways_to_enable(capability).empty();
      const Rule& refusal = listed ? capability_unsupported : capability_forbidden;
      if (user) {
        legalizer_.report(refusal, user, "{0} needs the capability {1}, but {2}", name, why_not(capability));
      } else if (has_unknowns_ || (listed && !uses_are_visible(capability))) {
        legalizer_.report(refusal, std::string_view(name), "the module declares the capability {0}, but {1}",
                          why_not(capability));
      } else {
        legalizer_.report(capability_unused, std::string_view(name),
                          "the capability {0} is declared but not needed, and {1}", why_not(capability));
        continue;
      }
      for (const Extension extension : availability_of(capability)->extensions())
        blamed_extensions_.push_back(name_of(extension));
    }
  }

  [[nodiscard]] bool imports(std::string_view prefix) const {
    for (const Instruction set : legalizer_.module[Section::imports]) {
      if (set.string(2).starts_with(prefix)) return true;
    }
    return false;
  }

  void sort_extensions() {
    for (const Instruction declaration : legalizer_.module[Section::extensions]) {
      const std::string_view name = declaration.string(1);
      const std::optional<Extension> extension = find_extension(name);
      const bool has_set = name.starts_with("SPV_") && imports(name);
      if (extension && is_usable(*extension)) {
        extensions_.push_back(name);
      } else if (!extension && (has_unknowns_ || has_set)) {
        warn_of_unknown(name);
        extensions_.push_back(name);
      } else if (has_set) {
        legalizer_.report(extension_unsupported, name, "the module imports {0}, but {1}", why_not(extension));
      } else {
        rejected_extensions_.push_back(name);
      }
    }
  }

  template <class Name>
  void require_one_of(std::span<const Extension> choices, const Subject& user, const Name& name_of_use) {
    if (std::ranges::any_of(choices, [&](Extension choice) { return holds(extensions_, name_of(choice)); }))
      return;
    // Of equal extensions, the Khronos one is the most widely supported.
    const auto rank = [&](Extension choice) {
      return (is_usable(choice) ? 0 : 2) + (name_of(choice).starts_with("SPV_KHR") ? 0 : 1);
    };
    const auto is_blamed = [&](Extension choice) { return holds(blamed_extensions_, name_of(choice)); };
    const Extension choice = *std::ranges::min_element(choices, {}, rank);
    const std::string_view name = name_of(choice);
    if (is_usable(choice)) {
      legalizer_.report(extension_missing, user, "{1} needs {2} in SPIR-V {3}", name_of_use(), name,
                        to_string(legalizer_.module.version));
      extensions_.push_back(name);
    } else if (std::ranges::none_of(choices, is_blamed)) {
      legalizer_.report(enables_of(choice).empty() ? extension_forbidden : extension_unsupported, user,
                        "{1} needs {2}, but {3}", name_of_use(), name, why_not(choice));
      blamed_extensions_.push_back(name);
    }
  }

  void require_version(const RestrictedUse& use) {
    const Availability& availability = *use.availability;
    if (!legalizer_.below(availability.first_version)) return;
    const auto capabilities = availability.capabilities();
    // An opcode that comes with a capability of its own is enabled by whatever enables that.
    const bool through_capability =
        use.is_opcode() && !capabilities.empty() && capabilities[0] != Capability::Shader;
    if (!availability.extensions().empty()) {
      if (!through_capability)
        require_one_of(availability.extensions(), use.user, [&] { return use.name(); });
    } else if (availability.first_version != never && use.user.op() != Op::DemoteToHelperInvocation) {
      legalizer_.report(version_too_low, use.user, "{0}: {1} needs SPIR-V 1.{2}, and has no form in {3}",
                        use.name(), availability.first_version, to_string(legalizer_.module.version));
    }
  }

  void add_missing_extensions() {
    for (const Capability capability : capabilities_) {
      const Availability* availability = availability_of(capability);
      if (availability == nullptr || !legalizer_.below(availability->first_version)) continue;
      const std::string name = capability_name(capability);
      require_one_of(availability->extensions(), std::string_view(name),
                     [&] { return "the capability " + name; });
    }
    for (const RestrictedUse& use : usage_.uses) {
      if (use.availability != nullptr) require_version(use);
    }
    if (legalizer_.below(6) && imports("NonSemantic.")) {
      require_one_of(std::array{Extension::KHR_non_semantic_info}, {},
                     [] { return "a NonSemantic instruction set"; });
    }
  }

  Legalizer& legalizer_;
  const Usage& usage_;
  bool has_unknowns_ = false;
  std::vector<Capability> capabilities_;
  std::vector<RejectedCapability> rejected_;
  std::vector<std::string_view> extensions_;
  std::vector<std::string_view> rejected_extensions_;
  /// Those that a refusal has already accounted for.
  std::vector<std::string_view> blamed_extensions_;
};

}  // namespace

void settle_declarations(Legalizer& legalizer) { DeclarationSettler(legalizer).settle(); }

}  // namespace kiln::passes
