// GLSL's built-in functions and variables, as the linked glslang declares them.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shadergen/frontends/glsl/glslang.hpp"

namespace kiln::glsl {

/// One overload of a function. Its types are spelt as in GLSL.
struct Signature {
  struct Parameter {
    /// "out", "inout" or empty.
    std::string direction;
    std::string type;
    /// Empty for most built-ins.
    std::string name;
  };

  std::string result;
  std::string name;
  std::vector<Parameter> parameters;
  /// A shader must enable one of these to call it. Empty for the core language.
  std::vector<std::string> extensions;
};

/// As "vec3 modf(vec3, out vec3)".
[[nodiscard]] std::string to_string(const Signature& signature);

/// A name that GLSL declares.
struct BuiltIn {
  std::string name;
  /// A variable's type. Empty for a function.
  std::string type;
  /// A shader must enable one of these to use it. Empty if the core language has it, or any overload of it.
  std::vector<std::string> extensions;
};

class BuiltIns {
 public:
  /// From glslang's listing of its symbol table.
  explicit BuiltIns(std::string_view listing);

  /// Each name once, in order.
  [[nodiscard]] std::span<const BuiltIn> names() const { return names_; }
  [[nodiscard]] const BuiltIn* find(std::string_view name) const;
  /// Those of 32-bit floats come first, and those of other widths last. None if it names no function.
  [[nodiscard]] std::vector<Signature> overloads(std::string_view name) const;

 private:
  std::vector<BuiltIn> names_;
  /// Each function's lines of the listing. They are read on demand, since there are thousands.
  std::map<std::string, std::string, std::less<>> listed_overloads_;
};

/// Those of the stream's version, stage and target. The first call for each of these takes some tens of
/// milliseconds. Any thread may call it, and the answer lasts as long as the process.
[[nodiscard]] const BuiltIns& built_ins(const TokenStream& stream);
[[nodiscard]] const BuiltIns& built_ins(LanguageVersion version, const GlslangSettings& settings);

/// vec3, sampler2D and the other types of GLSL 4.60 for Vulkan, without those of extensions.
[[nodiscard]] std::span<const std::string> built_in_types();

}  // namespace kiln::glsl
