// Widgets that edit one value. Each fills the item width, and returns whether it changed the value.
#pragma once

#include <optional>
#include <span>
#include <string>

#include <imgui.h>

#include <kiln/shader.hpp>

namespace kiln::inspector {

/// Its handle runs under the number, and never covers it. `format` is printf's, for a double.
bool slider(const char* id, double& value, ParameterHint::Range range, const char* format,
            ImGuiSliderFlags flags = 0);

bool edit_toggle(std::span<double> value);
/// A matrix gets a row to each column.
bool edit_numbers(const DataType& type, const std::optional<ParameterHint::Range>& range,
                  std::span<double> value);
bool edit_enumeration(std::span<const ParameterHint::Enumerator> enumerators, double& value);
/// A dial for two components, and a ball for the first three of more. Both keep the vector's length.
bool edit_direction(const DataType& type, std::span<double> value);
/// A swatch that opens a picker, and a field of hex digits. Both show `linear_light` encoded, as sRGB.
bool edit_colour(const DataType& type, std::span<double> value, bool linear_light);

/// "#808080", with two more digits for a fourth component. Empty if one lies outside 0 to 1.
[[nodiscard]] std::string hex_of(std::span<const double> colour, bool linear_light);
/// Takes 3, 6 or 8 digits, with or without "#" or "0x". Alpha stays as it is unless they give it.
bool read_hex(std::string_view text, std::span<double> colour, bool linear_light);

/// Turns the vector toward a point of the ball's face, whose rim is 1 from its middle and whose y runs up.
/// Past the rim it goes on round the back.
void aim(std::span<double> direction, double x, double y);

}  // namespace kiln::inspector
