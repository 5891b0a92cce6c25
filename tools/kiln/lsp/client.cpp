#include "tools/kiln/lsp/client.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "tools/kiln/lsp/workspace/uri.hpp"

namespace kiln::lsp {
namespace {

bool lists(const Json& list, const char* word) {
  return list.is_array() && std::ranges::count(list, Json(word)) != 0;
}

std::size_t natural_number(const Json& number) {
  return static_cast<std::size_t>(std::max<std::int64_t>(number.get<std::int64_t>(), 0));
}

}  // namespace

Client Client::of(const Json& params) {
  const Json& can = json_at(params, "/capabilities");
  return {.encoding =
              lists(json_at(can, "/general/positionEncodings"), "utf-8") ? Encoding::utf8 : Encoding::utf16,
          .takes_markdown = lists(json_at(can, "/textDocument/hover/contentFormat"), "markdown"),
          .takes_versioned_edits = is_true(can, "/workspace/workspaceEdit/documentChanges"),
          .refreshes_inlay_hints = is_true(can, "/workspace/inlayHint/refreshSupport"),
          .refreshes_semantic_tokens = is_true(can, "/workspace/semanticTokens/refreshSupport"),
          .wants_document_state = is_true(params, "/initializationOptions/documentState")};
}

std::size_t Client::offset_of(const Json& position, const Text& text) const {
  return text.offset_of({natural_number(position.at("line")), natural_number(position.at("character"))},
                        encoding);
}

language::Range Client::bytes_of(const Json& range, const Text& text) const {
  const std::size_t begin = offset_of(range.at("start"), text);
  return {begin, std::max(begin, offset_of(range.at("end"), text))};
}

Json Client::position_at(std::size_t offset, const Text& text) const {
  const Point point = text.point_at(offset, encoding);
  Json position;
  position["line"] = point.line;
  position["character"] = point.character;
  return position;
}

Json Client::range_of(language::Range bytes, const Text& text) const {
  Json range;
  range["start"] = position_at(bytes.begin, text);
  range["end"] = position_at(bytes.end, text);
  return range;
}

Json Client::location_of(const language::Location& location, const Snapshot& files) const {
  const FileText file = files.read(location.file);
  if (!file.text) return nullptr;
  return {{"uri", uri_of(location.file, files)}, {"range", range_of(location.range, **file.text)}};
}

std::string uri_of(const std::filesystem::path& file, const Snapshot& files) {
  const OpenFile* open = files.find_open(files.read(file).key);
  return open != nullptr ? open->uri : uri_of_path(file);
}

Markup& Markup::code(std::string_view glsl) {
  if (glsl.empty()) return *this;
  start_paragraph();
  std::string fence = "```";
  while (glsl.find(fence) != std::string_view::npos) fence += '`';
  text_ += is_markdown_ ? fmt::format("{0}glsl\n{1}\n{0}", fence, glsl) : std::string(glsl);
  return *this;
}

Markup& Markup::prose(std::string_view text) {
  if (text.empty()) return *this;
  start_paragraph();
  bool starts_line = true;
  for (const char c : text) {
    const std::string_view special = starts_line ? "\\`*_[]<>&~|#-+=" : "\\`*_[]<>&~|";
    if (is_markdown_ && special.find(c) != std::string_view::npos) text_ += '\\';
    if (is_markdown_ && c == '\n') text_ += "  ";
    text_ += c;
    starts_line = c == '\n' || (starts_line && c == ' ');
  }
  return *this;
}

Json Markup::json() const { return {{"kind", is_markdown_ ? "markdown" : "plaintext"}, {"value", text_}}; }

void Markup::start_paragraph() {
  if (!text_.empty()) text_ += "\n\n";
}

}  // namespace kiln::lsp
