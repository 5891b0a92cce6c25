// A stack of triangles that each cover the picture, and have their number as their red.
#pragma once

#include <algorithm>

#include <kiln/debug.hpp>

namespace kiln::test {

/// `depth` and `corner` may use `layer`, the instance.
inline std::string layer_vertices(const std::string& depth, const std::string& corner = "corner") {
  return "#version 450\nlayout(location = 0) flat out int layer;\nvoid main() {\n"
         "  layer = gl_InstanceIndex;\n"
         "  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;\n"
         "  gl_Position = vec4(" +
         corner + ", " + depth + ", 1);\n}\n";
}

/// Red and green are the low and the high byte of the layer. `statements` are on line 6.
inline std::string layer_fragments(const std::string& statements = "", const std::string& declarations = "") {
  return "#version 450\nlayout(location = 0) flat in int layer;\nlayout(location = 0) out vec4 colour;" +
         declarations + "\nvoid main() {\n  colour = vec4(layer % 256, layer / 256, 255, 255) / 255.0;\n" +
         statements + "\n}\n";
}

inline const ProbedValue& value_named(const std::vector<ProbedValue>& values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &ProbedValue::name);
  if (found == values.end()) throw std::runtime_error("there is no value " + std::string(name));
  return *found;
}

inline int probed_layer(const ProbeTrace& trace) {
  return static_cast<int>(value_named(trace.inputs, "layer").runs.at(0).at(0));
}

inline Fate chosen_fate(const ProbeTrace& trace) { return trace.all.at(trace.chosen - 1).fate; }

/// The first letter of each: "hhsd".
inline std::string fate_initials(const ProbeTrace& trace) {
  std::string letters;
  for (const ProbedInvocation& fragment : trace.all) letters += to_string(fragment.fate)[0];
  return letters;
}

}  // namespace kiln::test
