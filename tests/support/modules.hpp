// SPIRV-Tools called directly, as an answer that does not depend on Kiln's own code.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <kiln/target.hpp>

namespace kiln::test {

/// Throws when the text does not assemble.
std::vector<std::uint32_t> assemble(const std::string& text, Version spirv);

testing::AssertionResult is_valid(std::span<const std::uint32_t> words, const Target& target = {});

}  // namespace kiln::test
