// Whole modules from the few instructions that a test is about.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <kiln/target.hpp>

namespace kiln::test {

/// Assembles instructions that are parted by newlines or semicolons, putting each in its section. Those
/// outside any OpFunction make the body of %main, whose first block is %entry. What is left out is supplied:
/// - Shader, the memory model, and a GLCompute entry point of size 1;
/// - %void, %fn, %bool, %true, %uint, %int, %float, %uvec2, %vec4, %u0 to %u3, and %f1;
/// - if %result is mentioned, a storage buffer %io at binding 0. %input is its first word, and the
///   result is stored to its second.
std::vector<std::uint32_t> snippet(const std::string& instructions, Version spirv);

/// With debug names for ids, and no indentation.
std::string text_of(const std::vector<std::uint32_t>& words);

inline Target device_with(Version vulkan, std::vector<std::string> enabled) {
  return {.vulkan = vulkan, .device = DeviceSupport{.enabled = std::move(enabled)}};
}

}  // namespace kiln::test
