// What every front end ends with: a legal module and its reflection.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <kiln/reflection.hpp>
#include <kiln/result.hpp>

namespace kiln {

/// What a shader's source says of one uniform or push-constant member, beyond its type.
struct ParameterHint {
  struct Range {
    double least = 0;
    double most = 1;

    bool operator==(const Range&) const = default;
  };
  enum class Widget : std::uint8_t { numbers, colour, toggle };

  /// A top-level member, as "Block.member". With no block's name and dot, it is of any block.
  std::string name;
  /// Components, column by column. Empty when there is no default.
  std::vector<double> default_value;
  std::optional<Range> range;
  Widget widget = Widget::numbers;
  std::string description;

  bool operator==(const ParameterHint&) const = default;
};

struct Shader {
  std::vector<std::uint32_t> words;
  /// Of the module's first entry point, unless another was asked for.
  Reflection reflection;
  /// Warnings, and notes on what was repaired.
  Diagnostics warnings;
  /// Shadertoy's origin is bottom-left. Such a shader draws upside down, and the host flips its picture.
  bool upside_down = false;
  std::vector<ParameterHint> hints;
};

/// SPIR-V assembly, with ids named after debug names where there are any.
[[nodiscard]] Result<std::string> disassemble(std::span<const std::uint32_t> words);

}  // namespace kiln
