// A SPIR-V module as flat words, a buffer to a section.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>
#include <kiln/target.hpp>

#include "shadergen/spirv/instruction.hpp"

namespace kiln::spirv {

inline constexpr Word magic_number = 0x07230203;
inline constexpr std::size_t header_words = 5;
/// The specification's universal limit.
inline constexpr Id max_id_bound = 0x3FFFFF;
/// These two bound every recursive walk over a type, ours and the libraries'.
inline constexpr std::uint32_t max_type_depth = 256;
inline constexpr std::uint32_t max_type_nodes = 1 << 18;
/// Capabilities, extensions, imports, entry points and execution modes together. Passes compare them in
/// pairs.
inline constexpr std::size_t max_leading_instructions = 8192;

/// In the order of the specification's logical layout.
enum class Section : std::uint8_t {
  capabilities,
  extensions,
  imports,
  memory_model,
  entry_points,
  execution_modes,
  /// OpString and OpSource, with their kin.
  sources,
  names,
  /// OpModuleProcessed.
  processes,
  annotations,
  /// Types, constants and global variables.
  globals,
  functions,
};
inline constexpr std::size_t section_count = static_cast<std::size_t>(Section::functions) + 1;

struct Module {
  Version version;
  Word generator = 0;
  /// Every id is below it.
  Id bound = 1;
  std::array<Code, section_count> sections;

  Id new_id() { return bound++; }

  Code& operator[](Section section) { return sections[static_cast<std::size_t>(section)]; }
  const Code& operator[](Section section) const { return sections[static_cast<std::size_t>(section)]; }

  /// The binary form, with its header.
  [[nodiscard]] std::vector<Word> words() const;
};

/// Takes any words, in either byte order. In the result, every known instruction has the operands that the
/// grammar asks for, ids are in bounds and defined once, types are acyclic and within the limits above,
/// and functions consist of terminated blocks. Whether the module makes sense is left to the validator.
[[nodiscard]] Result<Module> parse(Words words);

/// The words of a .spv file. Fails unless the bytes start with the magic number and make whole words.
[[nodiscard]] Result<std::vector<Word>> to_words(std::string_view bytes);

/// All that follows the header of a binary that `parse` would take.
[[nodiscard]] inline Instructions instructions_of(Words binary) { return {binary.subspan(header_words)}; }

[[nodiscard]] inline std::string_view to_bytes(Words words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace kiln::spirv
