// Names the usual reasons why a file that was edited by hand cannot be read.
#pragma once

#include <cstddef>
#include <string_view>

#include <kiln/result.hpp>

namespace kiln {

inline constexpr std::size_t max_json_depth = 32;
inline constexpr std::size_t max_json_values = std::size_t{1} << 21;

/// Fails with "source-encoding", naming no file.
[[nodiscard]] Result<void> refuse_utf16(std::string_view bytes);

/// Fails with `code`, naming no file, if parsing the text could exhaust the stack or the memory.
[[nodiscard]] Result<void> check_json_size(std::string_view text, const char* code);

/// Ends the message of a JSON parser that gave up after reading `read` bytes. It may be empty.
[[nodiscard]] std::string_view json_advice(std::string_view text, std::size_t read);

}  // namespace kiln
