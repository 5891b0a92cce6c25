#pragma once

#include <string>
#include <string_view>

namespace kiln::scene {

/// In quotes, and on one line.
[[nodiscard]] std::string toml_string(std::string_view text);

}  // namespace kiln::scene
