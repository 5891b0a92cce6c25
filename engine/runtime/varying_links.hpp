// OpenGL matches one stage's outputs with the next one's inputs by name, and Vulkan by location. Stages are
// compiled apart, so it is only in a pipeline that an input can get the location of its output.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <kiln/shader.hpp>

namespace kiln::runtime {

/// From the location that an input was compiled with to the one that it must have.
using InputMoves = std::map<std::uint32_t, std::uint32_t>;

/// Moves the inputs of each shader, in its words and its reflection, and returns those moves. The shaders are
/// in pipeline order. Fails with "pipeline-interface" for an input without a location that no output is
/// named like.
[[nodiscard]] Result<std::vector<InputMoves>> link_varyings(std::span<Shader> shaders);

/// For another module of the same source, such as its twin.
[[nodiscard]] std::vector<std::uint32_t> with_inputs_moved(std::span<const std::uint32_t> words,
                                                           const InputMoves& moves);

}  // namespace kiln::runtime
