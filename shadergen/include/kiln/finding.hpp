// What checking a SPIR-V module finds. <kiln/check.hpp> runs the check.
#pragma once

#include <cstdint>
#include <string>

#include <kiln/result.hpp>

namespace kiln {

struct Finding {
  /// An error is a fault. A warning says what went unchecked, or what may go wrong later.
  Severity severity = Severity::error;
  /// Stable across releases. docs/diagnostics.md lists them.
  std::string code;
  /// The VUID, or else the part of a specification.
  std::string rule;
  /// What is at fault, such as "'colour' (%12)" or an extension's name. Empty for the whole module.
  std::string object;
  std::string message;
  /// What `fix` does about it. Empty when it cannot be repaired.
  std::string repair;
  /// The place in a GLSL source that Kiln compiled. Empty and 0 for any other module.
  std::string file;
  std::uint32_t line = 0;

  bool operator==(const Finding&) const = default;
};

enum class Verdict : std::uint8_t {
  legal,
  /// No fault was found, but the module is newer than Kiln's tables or its SPIRV-Tools, so it may have one.
  /// A warning says which newer library would tell.
  unchecked,
  faulty,
};

}  // namespace kiln
