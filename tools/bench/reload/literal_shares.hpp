#pragma once

#include <filesystem>
#include <span>

namespace kiln::bench {

/// Edits a sample of each shader's literals, one at a time, and prints how many of the edits need no driver
/// and no compiler. It needs no device.
void print_literal_shares(std::span<const std::filesystem::path> shaders, bool lists_each);

}  // namespace kiln::bench
