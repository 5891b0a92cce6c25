// What the editor can do, and places and text in the forms that it takes.
#pragma once

#include "shadergen/language/language.hpp"
#include "tools/kiln/lsp/json.hpp"
#include "tools/kiln/lsp/workspace/files.hpp"

namespace kiln::lsp {

struct Client {
  /// From the parameters of `initialize`.
  [[nodiscard]] static Client of(const Json& params);

  /// These two throw as Json does if a position is malformed.
  [[nodiscard]] std::size_t offset_of(const Json& position, const Text& text) const;
  [[nodiscard]] language::Range bytes_of(const Json& range, const Text& text) const;

  [[nodiscard]] Json position_at(std::size_t offset, const Text& text) const;
  [[nodiscard]] Json range_of(language::Range bytes, const Text& text) const;
  /// Null if the file cannot be read.
  [[nodiscard]] Json location_of(const language::Location& location, const Snapshot& files) const;

  Encoding encoding = Encoding::utf16;
  bool takes_markdown = false;
  bool takes_versioned_edits = false;
  bool refreshes_inlay_hints = false;
  bool refreshes_semantic_tokens = false;
  /// It wants kiln/documentState, and dims by that.
  bool wants_document_state = false;
};

/// The editor's own spelling, if it has the file open.
[[nodiscard]] std::string uri_of(const std::filesystem::path& file, const Snapshot& files);

/// Builds a hover, in Markdown or as plain text.
class Markup {
 public:
  explicit Markup(const Client& client) : is_markdown_(client.takes_markdown) {}

  /// Each adds a paragraph, unless its text is empty. Nothing in that is taken for Markdown.
  Markup& code(std::string_view glsl);
  Markup& prose(std::string_view text);

  [[nodiscard]] Json json() const;

 private:
  void start_paragraph();

  bool is_markdown_;
  std::string text_;
};

}  // namespace kiln::lsp
