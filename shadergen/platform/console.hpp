// The standard streams of a command. No call leaves a setting of the terminal changed.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shadergen/platform/expected.hpp"

namespace kiln::platform {

enum class Stream : std::uint8_t { output, error };

/// A terminal takes UTF-8 and ANSI's escape sequences. A file or a pipe gets the bytes as they are.
Expected<void> write_stream(Stream stream, std::string_view bytes);

/// Returns how many bytes it read, unaltered, which is 0 only at the end.
[[nodiscard]] std::size_t read_standard_input(std::span<char> bytes);

}  // namespace kiln::platform
