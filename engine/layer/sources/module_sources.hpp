// Finds the file that each of a program's modules came from, and says when a save has changed it. It makes no
// Vulkan call. docs/attach.md describes the search.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/runtime.hpp>

#include "engine/layer/sources/settings.hpp"

namespace kiln::layer {

struct ModuleDesc {
  std::vector<std::uint32_t> words;
  Stage stage = Stage::fragment;
  std::string entry_point = "main";
  /// Of the module, or else of its pipeline. It may be empty.
  std::string debug_name;
};

/// What ties a file to a module.
enum class Evidence : std::uint8_t {
  debug_information,
  compile_record,
  /// A .spv that equals the module is named after the source.
  named_output,
  /// Only that it compiles to the module.
  fingerprint,
  /// The file is a .spv that equalled the module.
  build_output,
  /// The file is GLSL that was written from the module.
  decompiled,
};

/// For the user, as in "found by debug information".
[[nodiscard]] std::string_view to_string(Evidence evidence);

struct SourceMatch {
  /// For the runtime. Absent if the module cannot be followed. GLSL's entry point is always "main".
  std::optional<ShaderSource> source;
  Evidence evidence = Evidence::decompiled;
  /// Goes up when `source` becomes another: the runtime's pipeline must then be made anew.
  std::uint32_t revision = 0;
  /// Whether to draw with `source` in place of the program's module. A save sets it, even one from before the
  /// match, and undoing the edit clears it.
  bool is_edited = false;
  /// The other files that fit. They are watched too, and saving one makes it the source.
  std::vector<std::filesystem::path> others;
  /// Why there is no source.
  std::string refusal;
  /// The source and its includes, as they were when it was found.
  std::vector<std::filesystem::path> files;
};

/// One serves all the devices of a process. Any thread may call it, and only the destructor waits.
class ModuleSources {
 public:
  using Id = std::uint32_t;

  struct Desc {
    Settings settings;
    /// Hears each module's first match, and each change to it. Calls come one at a time, from threads of this
    /// object's, and may come before `add` has returned. It may call `add`, `hurry` and `match`.
    std::function<void(Id, const SourceMatch&)> on_match;
    /// Hears what the terminal should say: which file is followed, ties, and refusals.
    std::function<void(const Diagnostic&)> log;
    /// Runs all work on this object's threads. An exception that it lets through ends the process.
    std::function<void(const std::function<void()>&)> guard = [](const auto& work) { work(); };
  };

  /// Starts reading the source folders in the background, so make it early.
  explicit ModuleSources(Desc desc);
  /// Abandons the search. No callback runs after it.
  ~ModuleSources();

  /// Queues the search. Equal words, stage and entry point give the same id, and are searched for once.
  [[nodiscard]] Id add(ModuleDesc module);
  /// Moves a module to the front of the queue, as when it is first bound.
  void hurry(Id id);
  /// The latest that `on_match` has heard, or is hearing. Nothing while the search goes on.
  [[nodiscard]] std::optional<SourceMatch> match(Id id) const;
  /// Whether the user edited the module's file in the out folder in an earlier run, so that its first match
  /// will be an edit. It reads one file at most.
  [[nodiscard]] bool has_earlier_edit(const ModuleDesc& module) const;

  /// For tests and tools: blocks until every module has its match, and every save heard so far is handled.
  void wait();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace kiln::layer
