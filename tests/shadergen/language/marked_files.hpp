// Shaders in memory, with marks in their text: `$` is the cursor, and a backtick starts each expected place.
#pragma once

#include <algorithm>

#include <gmock/gmock.h>

#include "shadergen/language/language.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::language {

/// A file's name and an offset.
using Mark = std::pair<std::string, std::size_t>;

struct MarkedFiles {
  explicit MarkedFiles(const test::MemoryFiles& marked) {
    for (const auto& [name, source] : marked) {
      std::string& text = files[name];
      for (const char c : source) {
        if (c == '$') {
          cursor = {utf8_path(name), text.size()};
        } else if (c == '`') {
          marks.emplace_back(name, text.size());
        } else {
          text += c;
        }
      }
    }
  }

  /// The text of a.frag, after its #version.
  explicit MarkedFiles(const std::string& code)
      : MarkedFiles(test::MemoryFiles{{"a.frag", "#version 450\n" + code}}) {}

  [[nodiscard]] std::shared_ptr<const Analysis> analysed(const std::string& shader = "a.frag",
                                                         CompileOptions options = {}) const {
    options.read_file = [texts = files](const std::filesystem::path& path) -> Result<std::string> {
      const auto found = texts.find(to_utf8(path));
      if (found == texts.end()) return fail(codes::file_missing, "no such file");
      return found->second;
    };
    return analyse(utf8_path(shader), std::move(options));
  }

  [[nodiscard]] Cursor typing() const { return {cursor.file, files.at(to_utf8(cursor.file)), cursor.offset}; }

  test::MemoryFiles files;
  Position cursor;
  std::vector<Mark> marks;
};

inline std::vector<Mark> marks_of(std::span<const Location> locations) {
  std::vector<Mark> marks;
  for (const Location& location : locations) marks.emplace_back(to_utf8(location.file), location.range.begin);
  return marks;
}

inline std::string text_of(const std::string& text, const Range& range) {
  return text.substr(range.begin, range.end - range.begin);
}

}  // namespace kiln::language
