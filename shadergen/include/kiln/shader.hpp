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
  /// One of the values that an enumeration offers.
  struct Enumerator {
    std::string name;
    std::int64_t value = 0;

    bool operator==(const Enumerator&) const = default;
  };
  enum class Widget : std::uint8_t { numbers, colour, toggle, enumeration, direction };

  /// A top-level member, as "Block.member". With no block's name and dot, it is of any block. The default of
  /// an array or a struct is given a part at a time, as "Block.lights[2].power".
  std::string name;
  /// Components, column by column. Empty when there is no default.
  std::vector<double> default_value;
  std::optional<Range> range;
  Widget widget = Widget::numbers;
  std::string description;
  std::vector<Enumerator> enumerators;

  bool operator==(const ParameterHint&) const = default;
};

/// What a module cannot say of the OpenGL-style GLSL that it was made from.
struct OpenGlStyle {
  /// The inputs and outputs that had no location, as reflection names them. Stages match them by name.
  std::vector<std::string> unlocated;

  bool operator==(const OpenGlStyle&) const = default;
};

struct Shader {
  std::vector<std::uint32_t> words;
  /// Of the module's first entry point, unless another was asked for.
  Reflection reflection;
  /// Warnings, and notes on what was repaired.
  Diagnostics warnings;
  /// OpenGL's and Shadertoy's origin is bottom-left. Such a shader draws upside down, and the host flips its
  /// picture.
  bool upside_down = false;
  std::vector<ParameterHint> hints;
  /// Absent for every other language.
  std::optional<OpenGlStyle> opengl;
};

/// SPIR-V assembly, with ids named after debug names where there are any.
[[nodiscard]] Result<std::string> disassemble(std::span<const std::uint32_t> words);

}  // namespace kiln
