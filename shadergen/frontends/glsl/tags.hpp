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
  /// One of @range, @default, @colour, @color and @toggle is there.
  bool has_tag = false;
  /// One for each malformed or misspelt tag.
  std::vector<TagFault> faults;
};

/// Adds what the text says to `tags`. A tag that comes again replaces the earlier one.
void read_tags(std::string_view text, Tags& tags);

}  // namespace kiln::glsl
