// Faulty and legal modules, a few for each rule. They also seed the fuzzer.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <kiln/target.hpp>

namespace kiln::test {

enum class Outcome : std::uint8_t { clean, repaired, refused };

struct Example {
  std::string name;
  /// The minor version of SPIR-V to assemble for.
  std::uint8_t spirv;
  Target target;
  /// As `snippet` takes them.
  std::string instructions;
  Outcome outcome;
  /// One of the findings.
  std::string code;
  /// Text that the repaired disassembly, or the refusal, must have. With a leading '!', it must not.
  std::vector<std::string> shows;
  /// %result, when %input is 5 and every word of the buffers at bindings 1 and 2 is 10 and 20.
  std::optional<std::uint32_t> result;
};

std::vector<Example> examples();
/// Those of them that are about rules which Debian 12's validator lacks.
std::vector<Example> newer_examples();

}  // namespace kiln::test
