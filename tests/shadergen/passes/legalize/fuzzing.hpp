// What the fuzzer and the tests that replay its finds share.
#pragma once

#include <random>
#include <vector>

#include "shadergen/spirv/instruction.hpp"

namespace kiln::test {

/// Changes one word or one instruction, in a way that stands a fair chance of getting past the parser.
void mutate(std::vector<spirv::Word>& words, std::minstd_rand& random);

/// Parses, then legalizes for targets that between them reach every pass. Returns how many took the module.
int legalize_everywhere(spirv::Words words);

}  // namespace kiln::test
