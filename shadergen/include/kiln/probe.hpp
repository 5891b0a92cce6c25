// What the probe and the NaN finder bring back. <kiln/debug.hpp> runs them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <kiln/reflection.hpp>

namespace kiln {

/// How many runs of one assignment, condition or return a probe records.
inline constexpr std::uint32_t max_probed_runs = 64;

/// A scalar or vector that one place in the source computes.
struct ProbedValue {
  /// Empty and 0 when the module has no lines.
  std::string file;
  std::uint32_t line = 0;
  /// What it was assigned to, "return", "condition", or empty for a part of an expression.
  std::string name;
  BaseType base = BaseType::floating;
  /// The components, for each time that it ran, up to `max_probed_runs`.
  /// A double could not hold every 64-bit integer.
  std::vector<std::vector<long double>> runs;
  std::uint32_t run_count = 0;
};

struct ProbeTrace {
  /// How many invocations ran at the place. Of several fragments the values are the nearest's, else the
  /// last's.
  std::uint32_t invocations = 0;
  /// In the order in which they first ran.
  std::vector<ProbedValue> values;
  /// The trace's buffer filled, so later values are missing.
  bool truncated = false;
};

/// A line that made a NaN, or read one from outside the shader, which was then written.
struct NanSource {
  std::string file;
  std::uint32_t line = 0;
  /// One such pixel or invocation.
  std::array<std::uint32_t, 3> example{};
};

/// "0.5", "true" or "(1, 0.25)".
[[nodiscard]] std::string format_run(const ProbedValue& value, std::size_t run);

}  // namespace kiln
