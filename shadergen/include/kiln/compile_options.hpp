// What a compile is given, and what it gives back. <kiln/compile.hpp> runs one.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <kiln/shader.hpp>
#include <kiln/target.hpp>

namespace kiln {

namespace graph {
class Library;
}  // namespace graph

struct Define {
  std::string name;
  std::string value;

  bool operator==(const Define&) const = default;
};

/// Returns a file's bytes. The code "file-missing" sends the search for an include on to the next folder;
/// any other error ends the compile. It must not compile GLSL itself, since glslang keeps state for each
/// thread.
using FileReader = std::function<Result<std::string>(const std::filesystem::path&)>;

/// A program that makes SPIR-V, such as dxc or slangc. docs/manifests.md lists the placeholders.
struct ExternalCompiler {
  /// The program and its arguments. No shell reads them.
  std::vector<std::string> command;
  /// Where it runs. The current folder, when empty.
  std::filesystem::path folder;

  bool operator==(const ExternalCompiler&) const = default;
};

/// What glslc offers for GLSL.
struct GlslOptions {
  /// Overrides #version, as in "450core" or "310es".
  std::string version;
  /// Number the resources that have no binding, and the inputs and outputs that have no location.
  bool auto_bind_uniforms = false;
  bool auto_map_locations = false;
  /// With `debug_lines`, put the text of each file in the module.
  bool embed_source = false;
};

/// `glsl` is Vulkan's or OpenGL's, by the rule in docs/opengl.md. `vulkan` and `opengl` state which.
enum class SourceLanguage : std::uint8_t { glsl, hlsl, slang, vulkan, opengl };

struct CompileOptions {
  Target target;
  /// Searched in order, after the including file's own folder.
  std::vector<std::filesystem::path> include_dirs;
  std::vector<Define> defines;
  /// Overrides the stage that a source file gives. Among several entry points, it helps to choose.
  std::optional<Stage> stage;
  /// The entry point to reflect, and in HLSL and Slang the one to compile. The first, when empty.
  std::string entry_point;
  bool optimize = false;
  /// Say in the module which file and line each instruction comes from.
  bool debug_lines = false;
  /// Reads from disk when empty.
  FileReader read_file;
  /// Take names and other debug text out of the words. Reflection keeps its names.
  bool strip = false;
  GlslOptions glsl;
  /// With a command, this compiles the file instead of Kiln, and its output is taken as a .spv is.
  ExternalCompiler compiler;
  /// The nodes that graphs may use, with the host's own among them. The standard ones, when null.
  std::shared_ptr<const graph::Library> graph_nodes;
  /// Source that stands after #version and before the file's own text: first this file, then `preamble`.
  /// Either may bring the #version for files that have none. Lines keep their numbers.
  std::filesystem::path preamble_file;
  /// Diagnostics call it "<preamble>". Its includes are sought as those of the shader's file are.
  std::string preamble;
  /// `strip` leaves the names of variables, types and members, for engines that bind by name.
  bool keep_names = false;
  /// Overrides the language that a source file's extension gives.
  std::optional<SourceLanguage> language;
};

/// How long one step of a compile or a reload took.
struct StepTime {
  std::string step;
  std::chrono::nanoseconds duration{};
};

/// The lists are filled when the compile fails too, since they say which change could mend it.
struct Compilation {
  Result<Shader> shader;
  /// Every path that was read or that exists but cannot be, once each, the main file first.
  std::vector<std::filesystem::path> dependencies;
  /// Paths that were tried and absent. Creating one may change the result.
  std::vector<std::filesystem::path> missing;
  std::vector<StepTime> steps;
};

}  // namespace kiln
