// A shader between the preprocessor and glslang. Each step takes a TokenStream and makes another:
//
//   files ─► preprocess ─► dialect ─► drop unreachable code ─► lift literals? ─► translate ─► Draft
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/compile_options.hpp>

#include "shadergen/frontends/draft.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

struct SourceFile {
  /// As it was reached, which is how diagnostics name it.
  std::filesystem::path path;
  /// As `source_text` makes it.
  std::string text;
  /// The size of the byte order mark that stood before `text`.
  std::size_t mark_size = 0;
};

/// The main file, the parts of the preamble, and then the includes.
using SourceFiles = std::deque<SourceFile>;

/// A stretch of one file that was read without a break. Each #include and #line starts another.
struct Section {
  /// An index into the files.
  std::uint32_t file = 0;
  /// The name that a #line gave it, or else empty.
  std::string_view name;
  /// What a #line adds to the numbers of its lines.
  std::int64_t line_shift = 0;
  /// It is text that a dialect has added after the file, so its places are not in that file.
  bool is_added = false;
};

/// Where a token's own characters stand. For a token from a macro's body, that is in the #define.
struct Spelling {
  /// An index into the files.
  std::uint32_t file = 0;
  /// In the file's bytes as they were read.
  std::size_t offset = 0;
  std::size_t size = 0;

  auto operator<=>(const Spelling&) const = default;
};

/// All that glslang is told, apart from the tokens.
struct GlslangSettings {
  Stage stage = Stage::fragment;
  Version vulkan;
  Version spirv;
  GlslOptions options;
  bool debug_lines = false;
};

/// How a dialect's names differ from Vulkan's, which an error needs to suggest one.
struct DialectNames {
  /// What the dialect has put before each of the user's own.
  std::string_view prefix;
  /// Its built-in variables and functions that the tokens do not declare.
  std::vector<std::string_view> built_ins;
};

/// It owns the text that its tokens view, and shares that with its copies. So it may outlive the compile,
/// and a copy may be rewritten and translated on another thread.
struct TokenStream {
  /// No macro is left in them. The only directives are #version, which is first, #extension and #pragma.
  Tokens tokens;
  GlslangSettings settings;
  std::shared_ptr<const SourceFiles> files;
  /// The first is of the main file, so that `Place()` stands for that file as a whole.
  std::vector<Section> sections;
  /// The literals whose value or spelling the preprocessor went by: in #if and #line, beside # and ##, and in
  /// a macro that is defined twice. Any of them may be among `tokens` too.
  Tokens consumed_literals;

  /// Of the preprocessor, and of tags in comments.
  Diagnostics warnings;
  std::vector<ParameterHint> hints;

  /// Variables whose type a dialect guesses from their uses, so that no use may be dropped.
  std::vector<std::string_view> guessed_names;
  /// Undoes a dialect's renaming in what glslang made of the tokens. `translate` calls it.
  std::function<void(Result<Draft>&)> restore_dialect;
  /// The text of tokens that stand in no file.
  std::vector<std::shared_ptr<const std::string>> made_texts;
  DialectNames dialect_names;

  /// A view of `text` that lasts as long as the stream or any copy of it.
  std::string_view keep(std::string text);
  /// Adds the tokens of `code`, all at `place`. Macros are not expanded.
  void append(std::string code, Place place);
  /// A copy of everything but the tokens, for a rewrite to fill.
  [[nodiscard]] TokenStream with_tokens(Tokens replacement) const;

  /// Nothing for a token that was pasted, that a line continuation splits, or that comes from a -D or a
  /// dialect.
  [[nodiscard]] std::optional<Spelling> spelling_of(const Token& token) const;
  /// The name and the number that diagnostics and debug lines give, which follow #line.
  [[nodiscard]] std::string file_name(Place place) const;
  [[nodiscard]] std::uint32_t line_number(Place place) const;
};

}  // namespace kiln::glsl
