// What one [[tests]] table says, as plain values. docs/testing.md is the manual.
#pragma once

#include <algorithm>
#include <bitset>
#include <optional>

#include <kiln/utf8_path.hpp>

#include "shadergen/project/staging.hpp"

namespace kiln::project {

struct RegionCheck {
  std::uint32_t line = 0;
  std::string image{picture_name};
  /// From the top left. Absent for the whole image.
  std::optional<std::array<double, 2>> at;
  std::array<double, 2> size{1, 1};
  /// Each has a number for the first few channels, or none.
  std::vector<double> value;
  std::vector<double> mean;
  std::vector<double> min;
  std::vector<double> max;
  /// A little over one step of 8 bits.
  double within = 0.005;
};

struct ReflectionCheck {
  std::uint32_t line = 0;
  /// As in "bindings.Frame.size".
  std::string path;
  std::vector<std::string> value;
};

/// What is empty, or 0, matches anything.
struct ErrorCheck {
  std::string text;
  std::string code;
  std::string file;
  std::uint32_t line = 0;
};

/// A macro, and the values that a test runs it with.
struct TestedMacro {
  std::string name;
  std::uint32_t line = 0;
  std::vector<std::string> values;
};

struct TestSpec {
  /// With an error here, there is no test to run.
  Diagnostics faults;
  std::string name;
  std::filesystem::path file;
  std::uint32_t line = 0;

  /// A scene's, a model's or a shader's file.
  std::filesystem::path input;
  /// For a test of a shader, what the manifest calls it: its name from the manifest's folder, or its file.
  std::optional<std::filesystem::path> shader;
  Staging staging;
  std::array<double, 2> size{128, 128};
  double time = 0;
  double frames_per_second = 60;
  std::uint32_t frames = 1;
  std::optional<std::array<double, 2>> mouse;
  std::bitset<key_codes> keys;
  std::optional<CountSpec> threads;
  std::vector<ParameterSpec> parameters;
  std::vector<TestedMacro> variants;
  bool sweeps_variants = false;
  bool sweeps_spirv = false;
  /// In seconds. 0 if it states none.
  double timeout = 0;

  std::filesystem::path reference;
  /// As the members of kiln::Tolerance. Absent for its defaults.
  std::optional<double> pixel_tolerance;
  std::optional<double> outlier_tolerance;
  std::optional<double> perceptual_tolerance;
  double buffer_tolerance = 1e-4;
  std::vector<RegionCheck> regions;
  std::vector<ParameterSpec> buffers;
  bool finite = false;
  std::vector<ReflectionCheck> reflection;
  std::optional<ErrorCheck> error;

  [[nodiscard]] bool checks_drawing() const {
    return !reference.empty() || !regions.empty() || !buffers.empty() || finite;
  }
  [[nodiscard]] bool checks_picture() const {
    return !reference.empty() || std::ranges::count(regions, picture_name, &RegionCheck::image) != 0;
  }
  [[nodiscard]] bool draws() const { return !shader || checks_drawing() || (reflection.empty() && !error); }
  [[nodiscard]] Diagnostic failure(std::string code, std::string message, std::uint32_t at = 0) const {
    return {Severity::error, std::move(code), std::move(message), to_utf8(file), at != 0 ? at : line};
  }
  [[nodiscard]] tl::unexpected<Diagnostics> fail(std::string code, std::string message,
                                                 std::uint32_t at = 0) const {
    return tl::unexpected(Diagnostics{failure(std::move(code), std::move(message), at)});
  }
};

/// All that a kiln.toml says.
struct Manifest {
  Description scene;
  std::vector<TestSpec> tests;
};

/// As `parse_description`, with the tests.
[[nodiscard]] Result<Manifest> parse_manifest(std::string_view text, const std::filesystem::path& file);

}  // namespace kiln::project
