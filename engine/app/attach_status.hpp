// What the window of `kiln attach` draws itself, so that it shows even when the program has stopped.
#pragma once

#include "engine/ui/remote/inspectors.hpp"

namespace kiln::app {

/// In ImGui's units.
[[nodiscard]] float status_bar_height();

/// The bar along the bottom, with the choice among devices, and what the window waits for while it has
/// nothing to show. `problem` is the window's own, if it has one.
void draw_attach_status(remote::Inspectors& inspectors, const std::string& program,
                        const std::string& problem);

/// Whether the inspector that is shown has left input unanswered for so long.
[[nodiscard]] bool is_silent_for(const remote::Inspectors& inspectors, std::chrono::seconds time);

}  // namespace kiln::app
