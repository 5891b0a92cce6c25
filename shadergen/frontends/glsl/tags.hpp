// Reads the tags in the text of one comment, such as "How fast it turns. @range(0, 4) @default(1)".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <kiln/shader.hpp>

namespace kiln::glsl {

struct TagFault {
  std::string message;
  /// The member starts as zeros, which its author did not mean it to.
  bool loses_default = false;
};

struct Tags {
  /// It has no name yet. What is no tag makes its description.
  ParameterHint hint;
  /// One of Kiln's tags is there, even if malformed.
  bool has_tag = false;
  /// One for each malformed or misspelt tag.
  std::vector<TagFault> faults;
};

/// Adds what the text says to `tags`. A tag that comes again replaces the earlier one.
void read_tags(std::string_view text, Tags& tags);

/// Takes out an @enum or a @direction that does not suit the member, and adds a fault for it. `type` is as
/// GLSL spells it.
void fit_widget(std::string_view type, std::string_view member, Tags& tags);

/// For a graph's parameter, which has no comment: takes an @enum or a @direction from the hint's description.
[[nodiscard]] std::vector<TagFault> read_described_widget(ParameterHint& hint);

}  // namespace kiln::glsl
