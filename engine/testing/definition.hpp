// What one [[tests]] table says, as plain values. docs/testing.md is the manual.
#pragma once

#include <algorithm>
#include <bitset>
#include <optional>

#include <kiln/testing.hpp>

#include "shadergen/project/description.hpp"

namespace kiln::test_suite {

struct RegionCheck {
  std::uint32_t line = 0;
  std::string image{scene::picture_name};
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

struct Fact {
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

struct Axis {
  std::string name;
  std::uint32_t line = 0;
  std::vector<std::string> values;
};

struct Definition {
  /// With an error here, there is no test to run.
  Diagnostics faults;
  std::string name;
  std::filesystem::path file;
  std::uint32_t line = 0;

  /// A scene or a shader.
  std::filesystem::path input;
  /// Set if it is a shader.
  std::optional<scene::ShaderSpec> shader;
  /// The rest of the test's file. Null if that cannot be read.
  std::shared_ptr<const scene::Description> manifest;
  /// All that the file's tables, passes and tests name.
  std::shared_ptr<const std::vector<scene::ShaderSpec>> shaders_of_file;
  /// Where the search that found the test began.
  std::filesystem::path searched_folder;
  std::array<double, 2> size{128, 128};
  RenderOptions clock;
  std::optional<std::array<double, 2>> mouse;
  std::bitset<scene::key_codes> keys;
  std::optional<scene::Count> threads;
  std::vector<scene::Parameter> parameters;
  std::vector<Axis> variants;
  bool sweeps_variants = false;
  bool sweeps_spirv = false;
  /// In seconds. 0 if it states none.
  double timeout = 0;

  std::filesystem::path reference;
  /// The tests that have this reference, this one among them. Null if it is the only one.
  std::shared_ptr<const std::vector<ShaderTest>> sharers;
  Tolerance tolerance;
  double buffer_tolerance = 1e-4;
  std::vector<RegionCheck> regions;
  std::vector<scene::Parameter> buffers;
  bool finite = false;
  std::vector<Fact> facts;
  std::optional<ErrorCheck> error;

  [[nodiscard]] bool checks_drawing() const {
    return !reference.empty() || !regions.empty() || !buffers.empty() || finite;
  }
  [[nodiscard]] bool checks_picture() const {
    return !reference.empty() || std::ranges::count(regions, scene::picture_name, &RegionCheck::image) != 0;
  }
  [[nodiscard]] bool draws() const { return !shader || checks_drawing() || (facts.empty() && !error); }
  [[nodiscard]] Diagnostic failure(std::string code, std::string message, std::uint32_t at = 0) const {
    return {Severity::error, std::move(code), std::move(message), file.string(), at != 0 ? at : line};
  }
  [[nodiscard]] tl::unexpected<Diagnostics> fail(std::string code, std::string message,
                                                 std::uint32_t at = 0) const {
    return tl::unexpected(Diagnostics{failure(std::move(code), std::move(message), at)});
  }
};

/// Reports every fault that it finds. `file` is only named, not read.
[[nodiscard]] Result<std::vector<Definition>> parse_tests(std::string_view text,
                                                          const std::filesystem::path& file);

}  // namespace kiln::test_suite
