// Probed values, as the Probe tab and the code both draw them.
#pragma once

#include "panels.hpp"

namespace kiln::inspector {

/// "sky.frag:12"
[[nodiscard]] std::string place_in_source(const std::string& file, std::uint32_t line);

/// Draws a square of the run's colour, as high as text, if it looks like one. Returns the width that it took.
float draw_swatch(const View& view, const ProbedValue& value, std::size_t run, ImVec2 corner);

/// Each run of some values, with every digit.
void draw_runs(std::span<const ProbedValue* const> values);

/// The fragments or invocations at the probed place, and the values of the chosen one.
void draw_trace(const View& view, const ProbeTrace& trace);

/// A vertex's values have no pixels to go to.
[[nodiscard]] bool can_paint(const View& view);
[[nodiscard]] bool is_painted(const View& view, const ProbedValue& value);
/// Shows the value over the whole picture, or the shader's own colours again if it is shown already.
void toggle_painting(const View& view, const ProbedValue& value);

}  // namespace kiln::inspector
