// The transfer function of sRGB. It is installed, since hosts compile the inspector and the editor.
#pragma once

#include <cmath>

namespace kiln::detail {

/// From linear light to what a display takes. Both functions go on past 0 and 1.
[[nodiscard]] inline double encode_srgb(double light) {
  return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

[[nodiscard]] inline double decode_srgb(double coded) {
  return coded <= 0.04045 ? coded / 12.92 : std::pow((coded + 0.055) / 1.055, 2.4);
}

}  // namespace kiln::detail
