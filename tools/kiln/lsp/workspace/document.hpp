// A file that is open in the editor.
#pragma once

#include <atomic>

#include "shadergen/language/language.hpp"
#include "tools/kiln/lsp/workspace/problems.hpp"
#include "tools/kiln/lsp/workspace/shader_finder.hpp"

namespace kiln::lsp {

/// It is made by whichever thread first needs it.
class LazyAnalysis {
 public:
  /// `file` is analysed alone if this variant of the shader does not include it.
  LazyAnalysis(std::filesystem::path shader, std::filesystem::path file, CompileOptions options)
      : shader_(std::move(shader)), file_(std::move(file)), options_(std::move(options)) {}

  [[nodiscard]] const std::shared_ptr<const language::Analysis>& get();
  [[nodiscard]] bool is_ready() const { return is_ready_; }

 private:
  std::filesystem::path shader_;
  std::filesystem::path file_;
  CompileOptions options_;
  std::once_flag once_;
  std::atomic<bool> is_ready_ = false;
  std::shared_ptr<const language::Analysis> analysis_;
};

/// From the first to just past the last, counted from 0.
using LineSpan = std::pair<std::size_t, std::size_t>;

/// The lines of `file` that the analysed variant leaves out.
[[nodiscard]] std::vector<LineSpan> inactive_lines(const language::Analysis& analysis,
                                                   const std::filesystem::path& file, const Text& text);

struct Document : OpenFile {
  /// The one through which it is seen. Null if no shader reads it.
  [[nodiscard]] const ProjectShader* shader() const;
  /// For each of its shaders, the name, or the id where two have one name.
  [[nodiscard]] std::vector<std::string> shader_labels() const;
  [[nodiscard]] bool is_glsl() const;
  /// It is GLSL that no shader reads.
  [[nodiscard]] bool is_alone() const { return uses && shader() == nullptr && is_glsl(); }

  std::string key;
  /// It has edits that are not on disk.
  bool is_unsaved = false;

  /// Absent until the first search has ended.
  std::optional<FileUses> uses;
  Cancellation search;
  bool is_searching = false;
  std::string chosen_shader;
  /// Those that come from no shader: a manifest's own, or that its manifest is broken.
  Findings findings;

  /// Of the current texts. Null until it is asked for.
  std::shared_ptr<LazyAnalysis> analysis;
  /// Of an earlier text of this file, and the current texts of all others. It may be null.
  std::shared_ptr<LazyAnalysis> earlier_analysis;
  /// Cancelled when `analysis` is outdated.
  Cancellation analysing;
  bool has_started_analysing = false;
  /// Absent until it is known for the current texts.
  std::optional<std::vector<LineSpan>> inactive;
  /// They come with `inactive`, and count only while it is alone.
  Findings findings_alone;
};

}  // namespace kiln::lsp
