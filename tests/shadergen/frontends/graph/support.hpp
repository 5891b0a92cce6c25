// Writes graphs tersely.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/core.h>

#include <kiln/emitter.hpp>
#include <kiln/graph.hpp>

#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {

/// One node's JSON. In `inputs` and `settings`, a ' stands for a ".
inline std::string node(std::string_view id, std::string_view type, std::string_view inputs = "",
                        std::string_view settings = "") {
  std::string text = fmt::format("{{'id': '{}', 'type': '{}', 'inputs': {{{}}}{}{}}}", id, type, inputs,
                                 settings.empty() ? "" : ", ", settings);
  std::ranges::replace(text, '\'', '"');
  return text;
}

inline std::string formula(std::string_view id, std::string_view text, std::string_view inputs = "") {
  return node(id, "expression", inputs, fmt::format("'formula': '{}'", text));
}

inline std::string output_of(std::string_view link) {
  return node("out", "output", fmt::format("'color': '{}'", link));
}

/// The first node is on line 2, and each has a line.
inline std::string graph_text(const std::vector<std::string>& nodes, std::string_view kind = "fragment",
                              std::string_view settings = "") {
  std::string text = fmt::format(R"({{"version": 1, "kind": "{}", {} "nodes": [)", kind, settings);
  for (const std::string& one : nodes) text += (&one == nodes.data() ? "\n" : ",\n") + one;
  return text + "]}";
}

inline Result<Shader> compile_graph(const std::string& text, MemoryFiles others = {},
                                    const CompileOptions& options = {}) {
  others["main.graph.json"] = text;
  return compile_in_memory("main.graph.json", others, options).shader;
}

}  // namespace kiln::test
