// Derives whatever follows from a module's bodies and its target, so that each Vulkan rule lives in one
// place.
#pragma once

#include <cstdint>
#include <vector>

#include <kiln/finding.hpp>
#include <kiln/target.hpp>

#include "shadergen/spirv/module.hpp"

namespace kiln {

/// Where a module comes from, which decides how much is done to it and how much is said.
enum class Provenance : std::uint8_t {
  /// Kiln's builder, which gives an OpEntryPoint with no interface, a workgroup size, decorations, globals
  /// and bodies. Its version, memory model, capabilities, extensions, other modes and Flat are derived. The
  /// repair passes are skipped, so its bodies must suit generated_version(target).
  built,
  /// glslang, or a pass of Kiln's own. It takes generated_version(target), and is repaired in silence.
  compiled,
  /// Anything else. It keeps its version if it can, and each repair is reported.
  foreign,
};

/// The version that the modules which Kiln makes must have.
[[nodiscard]] inline Version generated_version(const Target& target) {
  return target.spirv.value_or(target.highest_spirv());
}

/// Offline, a shader that Kiln makes has scalar layout only if its author asked for it, and needs no flag.
[[nodiscard]] inline bool implies_scalar_layout(const Target& target, Provenance provenance) {
  return !target.device && provenance != Provenance::foreign;
}

/// Changes the module to suit the target. If any finding is an error with no repair, the module is refused
/// and must not be used. A foreign module with no errors is left as it was.
[[nodiscard]] std::vector<Finding> legalize(spirv::Module& module, const Target& target,
                                            Provenance provenance);

[[nodiscard]] inline bool is_refusal(const Finding& finding) {
  return finding.severity == Severity::error && finding.repair.empty();
}

/// A repaired fault becomes a note.
[[nodiscard]] Diagnostic to_diagnostic(const Finding& finding);

}  // namespace kiln
