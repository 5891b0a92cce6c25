// Errors and warnings, where they are in the code.
#pragma once

#include "line_layout.hpp"
#include "panels.hpp"

namespace kiln::inspector {

/// For one frame. Nothing that it draws takes room, so no text moves when an error comes.
class CodeMarks {
 public:
  CodeMarks(const View& view, const std::filesystem::path& file);

  /// That of the worst on a line, which counts from 1.
  [[nodiscard]] std::optional<ImU32> colour_of_line(std::size_t line) const;
  void underline(std::size_t line, std::string_view text, const LineLayout& layout, float y) const;
  /// Shows a tooltip with those of the line, or only those that underline the place `x` in it. Returns
  /// whether there are any.
  bool explain(std::size_t line, std::string_view text, const LineLayout& layout,
               std::optional<float> x) const;
  /// A tick for each, down the right side of a rectangle that stands for the whole text.
  void draw_overview(ImVec2 low, ImVec2 high, std::size_t line_count) const;

 private:
  void add(std::span<const Diagnostic> diagnostics, const std::string& file);

  /// Each is an error or a warning, and then its notes.
  std::vector<std::span<const Diagnostic>> marks_;
};

}  // namespace kiln::inspector
