// What passes between a language server and a program that draws the same files.
//
//   kiln lsp ── Preview ──► kiln live, or the layer of kiln attach
//            ◄─ Report ───
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kiln::editor_link {

/// Messages name files by this, which is the same by whatever link or letter case one is reached.
[[nodiscard]] std::string file_key(const std::filesystem::path& file);

struct Preview {
  std::string file;
  /// Absent once the editor has nothing unsaved.
  std::optional<std::string> text;
};

/// What the probe found on one line.
struct LineValues {
  std::string file;
  /// From 1.
  std::uint32_t line = 0;
  std::string summary;
  /// Each value's runs, as lines of plain text.
  std::string details;

  bool operator==(const LineValues&) const = default;
};

/// Each replaces the last.
struct Report {
  /// Those that the program draws with. It is left out if they have not changed.
  std::optional<std::vector<std::string>> files;
  /// Those that have unsaved edits in the program's own Code pane, which it shows instead of the editor's.
  std::vector<std::string> held;
  std::vector<LineValues> values;

  bool operator==(const Report&) const = default;
};

void fields(auto& archive, Preview& value) { archive(value.file, value.text); }
void fields(auto& archive, LineValues& value) {
  archive(value.file, value.line, value.summary, value.details);
}
void fields(auto& archive, Report& value) { archive(value.files, value.held, value.values); }

}  // namespace kiln::editor_link
