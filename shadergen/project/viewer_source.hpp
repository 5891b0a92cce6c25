// What the text of a shader for glslViewer, glslCanvas or GLSL Sandbox asks of its host.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::project {

/// A pass that draws the same file to an image, with a macro defined.
struct ViewerBuffer {
  std::string macro;
  std::string image;
};

/// It is read from one file, whatever #if says, so that it holds still while a line is half typed.
struct ViewerSource {
  /// BUFFER_0 to u_buffer0 and so on, and then DOUBLE_BUFFER_0 to u_doubleBuffer0 and so on.
  [[nodiscard]] std::vector<ViewerBuffer> buffers() const;

  /// The macros that an #if, #ifdef or #elif tests and that the file does not define.
  std::set<std::string, std::less<>> tested;
  /// Each sampler2D, with the comment that ends its line.
  std::map<std::string, std::string, std::less<>> samplers;
  bool has_surface_position = false;
};

[[nodiscard]] ViewerSource read_viewer_source(std::string_view text);

}  // namespace kiln::project
