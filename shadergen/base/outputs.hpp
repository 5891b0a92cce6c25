// The rule on what a command may write over. docs/outputs.md states it for users.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string_view>

#include <kiln/result.hpp>

namespace kiln {

enum class OutputFormat : std::uint8_t {
  spirv,
  spirv_assembly,
  /// SPIR-V as numbers for a C initializer.
  word_list,
  glsl,
  hlsl,
  msl,
  cpp_header,
  pack,
  depfile,
  png,
  exr,
  hdr,
  mp4,
  webm,
  gif,
  junit,
  html,
};

/// Heads the C++, GLSL ES, HLSL and Metal that Kiln writes, by which it knows them again.
inline constexpr std::string_view generated_notice = "// Written by Kiln. Edit the shaders instead.\n";

/// Knows what one command reads and writes. Claim every output before writing any, so that a refusal leaves
/// all files as they were.
class OutputGuard {
 public:
  OutputGuard() = default;
  explicit OutputGuard(std::span<const std::filesystem::path> inputs) { protect(inputs); }

  /// Adds files that the command reads. Absent ones and folders are passed over.
  void protect(std::span<const std::filesystem::path> inputs);

  /// Fails with "output-refused" if the path leads to an input, to an output claimed before, or to an
  /// existing file of another kind, or if its extension names another format. Devices and pipes always pass.
  /// "-" never does, so a command that can write to standard output must not claim it.
  [[nodiscard]] Result<void> claim(const std::filesystem::path& output, OutputFormat format);

 private:
  [[nodiscard]] bool is_input(const std::filesystem::path& file, std::uintmax_t size) const;

  /// By size, which any two names of a file share.
  std::multimap<std::uintmax_t, std::filesystem::path> inputs_;
  std::set<std::string> claimed_;
};

}  // namespace kiln
