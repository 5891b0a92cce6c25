// One save of a source. Only what the picture needs is worked out at once, and the rest when it is asked for.
#pragma once

#include <chrono>

#include "engine/runtime/entry_points.hpp"
#include "engine/runtime/instrumenter.hpp"
#include "engine/runtime/once.hpp"
#include "engine/runtime/toolchain.hpp"

namespace kiln::runtime {

/// A file that a compile asked for, whether or not it could be read.
struct SavedFile {
  std::filesystem::path path;
  std::shared_ptr<const Result<std::string>> bytes;
};
using SavedFiles = std::vector<SavedFile>;

/// Takes a later save's text straight to the numbers of an earlier save's twin, with no compile.
struct NumberShortcut {
  /// Nothing, unless the files differ from its own in just the literals that the twin loads.
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> numbers_for(const SavedFiles& later) const;

  SavedFiles files;
  std::shared_ptr<const StageCode> twin;
  std::shared_ptr<const instrument::LiteralMap> literals;
};

/// What the saves of one source have in common. Any thread may call it.
class SourceCompiler {
 public:
  struct Desc {
    /// Gives a finished or packed shader. Without it, `file` is compiled.
    std::function<Compilation()> fetch;
    std::filesystem::path file;
    /// Stands for the file's contents.
    std::optional<std::string> text;
    CompileOptions options;
    /// It leaves validation, and the functions that are never reached, for later.
    bool is_quick = false;
    /// Null for shaders that are only handed over.
    std::unique_ptr<Instrumenter> instrumenter;
  };

  explicit SourceCompiler(Desc its_desc) : desc(std::move(its_desc)) {}

  [[nodiscard]] CompileOptions options_with(FileReader read_file) const;

  /// The newest that any save has made. It may be null.
  [[nodiscard]] std::shared_ptr<const NumberShortcut> shortcut() const;
  void set_shortcut(std::shared_ptr<const NumberShortcut> shortcut);

  const Desc desc;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const NumberShortcut> shortcut_;
};

struct CompiledSource {
  Result<Shader> shader;
  std::vector<EntryPointName> entry_points;
  /// Null if it failed, or is not meant for a driver.
  std::shared_ptr<const InstrumentedCode> code;
  /// What went to glslang. It may be null.
  std::shared_ptr<const glsl::TokenStream> tokens;
  /// Empty if the compile skipped nothing.
  std::function<Diagnostics()> check_unreachable;
};

/// Once it is filled in and shared, any thread may call its const functions.
class SourceSave {
 public:
  explicit SourceSave(std::shared_ptr<SourceCompiler> compiler) : compiler_(std::move(compiler)) {}

  /// The two ways to fill it in.
  void compile(const FileReader& read_file);
  void take_shortcut(std::shared_ptr<const NumberShortcut> shortcut, std::vector<std::uint32_t> numbers);

  /// After a shortcut, the first call compiles `files`.
  [[nodiscard]] const CompiledSource& compiled() const;
  /// The first call makes it. Only for a save that has compiled for a driver.
  [[nodiscard]] const Result<Twin>& twin() const;
  /// Does all that was left for later, and returns what is wrong with the functions that are never reached.
  [[nodiscard]] const Diagnostics& complete() const;

  /// Null unless it took a shortcut.
  [[nodiscard]] const std::vector<std::uint32_t>* shortcut_numbers() const {
    return taken_ ? &numbers_ : nullptr;
  }
  /// The one that it took, or once it is complete, the one that leads on from it. Saves with the same one
  /// differ only in their numbers.
  [[nodiscard]] const NumberShortcut* shortcut() const;

  SavedFiles files;
  bool previewed = false;
  /// Of files that cannot be watched.
  Diagnostics warnings;
  std::vector<StepTime> steps;
  std::chrono::steady_clock::time_point changed_at;
  /// For the render thread alone: a frame has completed in which some pipeline drew with it.
  mutable bool was_shown = false;

 private:
  struct Completion {
    Diagnostics diagnostics;
    std::shared_ptr<const NumberShortcut> shortcut;
  };

  [[nodiscard]] CompiledSource run_compiler(const FileReader& read_file, std::vector<StepTime>& times) const;
  [[nodiscard]] std::shared_ptr<const NumberShortcut> make_shortcut() const;
  [[nodiscard]] FileReader own_files() const;

  std::shared_ptr<SourceCompiler> compiler_;
  std::shared_ptr<const NumberShortcut> taken_;
  std::vector<std::uint32_t> numbers_;
  Once<CompiledSource> compiled_;
  Once<Result<Twin>> twin_;
  Once<Completion> completion_;
};

using SourceSaves = std::vector<std::shared_ptr<const SourceSave>>;

}  // namespace kiln::runtime
