// The operators and functions that formulas are built on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shadergen/frontends/graph/terms.hpp"

namespace kiln::graph {

struct Intrinsic {
  /// How operands are checked, and what comes of them.
  enum class Rule : std::uint8_t {
    // Component by component, on floats; on any numbers; on integers; on bools.
    floats,
    numbers,
    bits,
    logic,
    ordering,
    equality,
    derivative,
    to_scalar,
    cross,
    refract,
    any_or_all,
    select,
    construct,
    // The rest are for the standard nodes alone.
    float_bits,
    rgba,
    with_rgb,
    resize_as_declared,
    shader_input,
    in_kind,
    in_thumbnail,
    workgroup,
    action,
  };

  /// One that starts with an underscore is for the standard nodes alone.
  std::string_view name;
  /// 0 for a constructor, which takes one to four.
  std::uint8_t arity = 0;
  Rule rule = Rule::floats;
  /// An Op, a ShaderInput, a Kind or an Action, as the rule calls for.
  std::uint16_t detail = 0;
  TermType shape;
};

/// The one of that name and arity, else any of that name, else null.
[[nodiscard]] const Intrinsic* find_function(std::string_view name, std::size_t arity);
[[nodiscard]] std::vector<std::string> public_function_names();

/// For the rules up to `construct`.
[[nodiscard]] TermId call_function(Terms& terms, const Intrinsic& function, std::span<TermId> operands);

}  // namespace kiln::graph
