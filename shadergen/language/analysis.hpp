// What an Analysis holds, and how its views of text become places in files.
//
//   files ─► preprocess, observed ─► tokens ─► bind_names ─► the answers
#pragma once

#include "shadergen/frontends/dialects/detect.hpp"
#include "shadergen/language/bindings.hpp"
#include "shadergen/language/directives.hpp"

namespace kiln::language {

struct Analysis {
  std::filesystem::path shader;
  CompileOptions options;
  glsl::DialectAndStage kind;
  BranchChoices choices;
  /// The #version line that counts, or nothing.
  std::string_view version;

  /// Its files are never null. There are none if the shader cannot be read.
  glsl::TokenStream stream;
  /// One for each file, with links followed, so that every shader has the same for it.
  std::vector<std::filesystem::path> real_paths;
  /// For each file, the offsets in its text.
  std::vector<std::vector<std::size_t>> line_starts;

  Directives directives;
  const BuiltInScope* built_ins = nullptr;
  Bindings bindings;

  [[nodiscard]] const glsl::SourceFile& file(std::uint32_t index) const { return (*stream.files)[index]; }
  [[nodiscard]] std::optional<std::uint32_t> find_file(const std::filesystem::path& path) const;
  /// False for the preamble's text, which an editor cannot open.
  [[nodiscard]] bool is_on_disk(std::uint32_t index) const;

  /// Nothing for text that is in no file, such as a define's or a pasted token's.
  [[nodiscard]] std::optional<glsl::Spelling> spelling_of(std::string_view text) const {
    return stream.spelling_of({.text = text});
  }
  /// Where the tokens stand, or the macros that made them. Nothing unless that is in one file.
  [[nodiscard]] std::optional<glsl::Spelling> extent_of(TokenSpan tokens) const;
  [[nodiscard]] std::string_view text_of(const glsl::Spelling& spelling) const {
    return std::string_view(file(spelling.file).text)
        .substr(spelling.offset - file(spelling.file).mark_size, spelling.size);
  }
  /// The name at the position, if it is in code or in a directive, as a view of its file.
  [[nodiscard]] std::string_view word_at(const Position& position) const;
};

[[nodiscard]] inline Range range_of(const glsl::Spelling& spelling) {
  return {spelling.offset, spelling.offset + spelling.size};
}

/// By real path, in the bytes that `read_file` would give.
using FileTexts = std::map<std::filesystem::path, std::string>;

[[nodiscard]] std::string bytes_of(const glsl::SourceFile& file);

/// The same shader from the same texts, but for these choices and these changed files.
[[nodiscard]] std::shared_ptr<const Analysis> analyse_again(const Analysis& analysis, BranchChoices choices,
                                                            const FileTexts& changed = {});

/// A place in a shader, between its global declarations, from which other text may go on.
struct ResumePoint {
  std::uint32_t file = 0;
  /// In the file's text.
  std::size_t offset = 0;
  /// How many of each come before it.
  std::size_t tokens = 0;
  std::size_t checkpoints = 0;
};

/// Of `text` alone, with the macros and globals that the shader has at that point. It points into `analysis`.
[[nodiscard]] std::unique_ptr<const Analysis> analyse_excerpt(const Analysis& analysis,
                                                              const ResumePoint& point,
                                                              std::string_view text);

}  // namespace kiln::language
