#pragma once

#include <cstdint>
#include <vector>

#include <kiln/result.hpp>
#include <kiln/target.hpp>

namespace kiln::test {

/// Makes seeded calls to an emitter with no regard for its rules, keeps those that it accepts, and returns
/// their module unvalidated.
Result<std::vector<std::uint32_t>> random_calls(std::uint32_t seed, const Target& target);

}  // namespace kiln::test
