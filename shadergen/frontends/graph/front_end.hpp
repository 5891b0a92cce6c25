// What compiling and baking a file need of graphs.
#pragma once

#include <kiln/graph.hpp>

#include "shadergen/frontends/draft.hpp"

namespace kiln::graph {

/// Whether the name ends in .graph.json, in any letter case.
[[nodiscard]] bool is_graph_file(const std::filesystem::path& file);

/// These two note every subgraph that they read or miss in `record`.
[[nodiscard]] Result<Draft> translate(const std::filesystem::path& file, std::string_view text,
                                      const CompileOptions& options, Compilation& record);
[[nodiscard]] Result<std::vector<Switch>> switches_of(const std::filesystem::path& file,
                                                      const CompileOptions& options, Compilation& record);

/// `surface_vertex_shader`, with the attributes tangent and uv1 at locations 4 and 5, and points 2 pixels
/// wide.
[[nodiscard]] Result<Shader> mesh_vertex_shader(const Target& target);

}  // namespace kiln::graph
