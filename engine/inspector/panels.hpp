// The inspector's parts. They use only ImGui and Kiln's public headers, so that a host can compile them
// against its own ImGui.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <kiln/runtime.hpp>

namespace kiln::inspector {

/// The lines of each stage's disassembly, made when first shown.
using Listings = std::map<const Shader*, std::vector<std::string>>;

void draw_diagnostics(const Diagnostics& diagnostics);
void draw_reload(const PipelineStatus& status);
void draw_parameters(std::span<const Shader> shaders, Parameters& parameters);
void draw_module(const Shader& shader, Listings& listings);

}  // namespace kiln::inspector
