// What the probe and the NaN finder bring back. <kiln/debug.hpp> runs them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/reflection.hpp>

namespace kiln {

/// How many runs of one assignment, condition or return a probe records.
inline constexpr std::uint32_t max_probed_runs = 64;

/// Names one of a shader's values, whichever invocation computes it.
struct ValuePlace {
  std::string file;
  std::uint32_t line = 0;
  std::string name;
  std::uint32_t occurrence = 0;

  bool operator==(const ValuePlace&) const = default;
};

/// A scalar or vector that one place in the source computes.
struct ProbedValue {
  /// Empty and 0 for an input, and when the module has no lines.
  std::string file;
  std::uint32_t line = 0;
  /// What it was assigned to, "return", "condition", or empty for a part of an expression.
  std::string name;
  BaseType base = BaseType::floating;
  /// The components, for each time that it ran, up to `max_probed_runs`.
  /// A double could not hold every 64-bit integer.
  std::vector<std::vector<long double>> runs;
  std::uint32_t run_count = 0;
  /// How many earlier values of its line have the same name.
  std::uint32_t occurrence = 0;

  [[nodiscard]] ValuePlace place() const { return {file, line, name, occurrence}; }
};

/// What became of a fragment.
enum class Fate : std::uint8_t {
  /// It is not a fragment, or ProbeTrace::caveat says why there is no telling.
  unknown,
  /// It is the last that the pixel took, in at least one sample.
  seen,
  /// The pixel took it, and then blended another over it.
  blended,
  /// It was the last that the pixel took from its pass, and a later pass has drawn over it.
  overdrawn,
  /// It failed the depth test, or another took its place.
  hidden,
  discarded,
};

/// The enumerator's own spelling.
[[nodiscard]] std::string_view to_string(Fate fate);

/// One of the invocations that ran at the probed place.
struct ProbedInvocation {
  Fate fate = Fate::unknown;
  /// How many of ProbeTrace::samples it is the last in.
  std::uint32_t samples = 0;
  bool wrote_nan = false;
  /// A fragment's, after any gl_FragDepth, and what it wrote to its first colour output, before blending.
  /// Past the 65,536th, neither is recorded.
  std::optional<float> depth;
  std::optional<std::array<float, 4>> colour;
};

struct ProbeTrace {
  /// How many invocations ran at the place.
  std::uint32_t invocations = 0;
  /// Those of the chosen invocation, in the order in which they first ran.
  std::vector<ProbedValue> values;
  /// The trace's buffer filled, so later values are missing.
  bool truncated = false;
  /// The chosen invocation's varyings or attributes, and built-ins.
  std::vector<ProbedValue> inputs;

  Stage stage = Stage::fragment;
  /// Each invocation, in the order in which they ran.
  std::vector<ProbedInvocation> all;
  /// The chosen one's position there, from 1. It is 0 if none ran.
  std::uint32_t chosen = 0;
  /// Of the pixel, as far as Kiln can see them. Each face of a cube counts.
  std::uint32_t samples = 1;
  /// Sentences on what Kiln could not find out about the fragments. It may be empty.
  std::string caveat;
};

/// A line that made a NaN, or read one from outside the shader, which was then written.
struct NanSource {
  std::string file;
  std::uint32_t line = 0;
  /// One such invocation, as a place for a Watch. For a fragment it is a pixel, and then a tag that leads the
  /// probe to that very fragment, or 0 if it is the one that is seen.
  std::array<std::uint32_t, 3> example{};
};

/// "0.5", "true" or "(1, 0.25)", with every digit.
[[nodiscard]] std::string format_run(const ProbedValue& value, std::size_t run);
/// The same with floats rounded to so many significant digits.
[[nodiscard]] std::string format_run(const ProbedValue& value, std::size_t run, int digits);
/// Short enough to stand at the end of a line: "d = 1 | 0.5 | 0.3333 ... (40 runs)".
[[nodiscard]] std::string summarize(const ProbedValue& value);
/// The red, green and blue of a run, if the value's name or else its range suggests a colour.
[[nodiscard]] std::optional<std::array<double, 3>> as_colour(const ProbedValue& value, std::size_t run);
/// Says what ran, and whose the values are: "12 fragments ran there. This is number 12, which is seen."
[[nodiscard]] std::string describe_choice(const ProbeTrace& trace);

}  // namespace kiln
