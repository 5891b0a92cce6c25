// Puts what shadergen/language says of GLSL into the protocol's terms.
#include <array>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "tools/kiln/lsp/connection.hpp"
#include "tools/kiln/lsp/questions.hpp"

namespace kiln::lsp {
namespace {

/// The protocol's SymbolKind and CompletionItemKind.
struct KindNumbers {
  int symbol = 0;
  int completion = 0;
};

KindNumbers numbers_of(language::SymbolKind kind) {
  using Kind = language::SymbolKind;
  switch (kind) {
    case Kind::variable:
    case Kind::parameter:
      break;
    case Kind::constant:
    case Kind::macro:
      return {14, 21};
    case Kind::function:
      return {12, 3};
    case Kind::structure:
    case Kind::type:
      return {23, 22};
    case Kind::block:
      return {11, 8};
    case Kind::member:
    case Kind::swizzle:
      return {8, 5};
    case Kind::keyword:
      return {20, 14};
    case Kind::file:
      return {1, 17};
    case Kind::folder:
      return {1, 19};
  }
  return {13, 6};
}

Result<Json> answer_completion(const Question& question) {
  language::Completions found = language::complete(question.analysis(), question.cursor());
  // Editors take the word before the cursor by themselves, which spares each item a range. A path is no word.
  const auto is_path = [](language::SymbolKind kind) {
    return kind == language::SymbolKind::file || kind == language::SymbolKind::folder;
  };
  Json items = Json::array();
  for (language::Completion& completion : found.items) {
    Json item;
    item["kind"] = numbers_of(completion.kind).completion;
    item["sortText"] = fmt::format("{:03}", items.size());
    if (!completion.detail.empty()) item["detail"] = std::move(completion.detail);
    if (!completion.comment.empty()) item["documentation"] = std::move(completion.comment);
    if (is_path(completion.kind))
      item["textEdit"] = {{"range", question.range_of(found.replaced)}, {"newText", completion.label}};
    item["label"] = std::move(completion.label);
    items.push_back(std::move(item));
  }
  return Json{{"isIncomplete", found.is_incomplete}, {"items", std::move(items)}};
}

Result<Json> answer_signature_help(const Question& question) {
  const std::optional<language::SignatureHelp> help =
      language::signature_help(question.analysis(), question.cursor());
  if (!help) return Json();
  Json signatures = Json::array();
  for (const language::Signature& signature : help->signatures) {
    const Text label(signature.label);
    const auto column_at = [&](std::size_t offset) {
      return label.point_at(offset, question.client.encoding).character;
    };
    Json parameters = Json::array();
    for (const language::Range& range : signature.parameters)
      parameters.push_back({{"label", {column_at(range.begin), column_at(range.end)}}});
    signatures.push_back({{"label", signature.label}, {"parameters", std::move(parameters)}});
    if (!signature.comment.empty()) signatures.back()["documentation"] = signature.comment;
  }
  return Json{{"signatures", std::move(signatures)},
              {"activeSignature", help->active_signature},
              {"activeParameter", help->active_parameter}};
}

Result<Json> answer_hover(const Question& question) {
  const std::optional<language::Hover> hover = language::hover(question.analysis(), question.position());
  if (!hover) return Json();
  Markup markup(question.client);
  markup.code(hover->declaration).prose(hover->comment);
  if (!hover->expansion.empty()) markup.prose("Expands to").code(hover->expansion);
  for (const std::string& layout : hover->layouts) markup.prose(layout);
  return Json{{"contents", markup.json()}, {"range", question.range_of(hover->range)}};
}

void add_location(const language::Location& location, const Question& question, Json& list) {
  Json converted = question.client.location_of(location, question.search.files);
  if (!converted.is_null()) list.push_back(std::move(converted));
}

Result<Json> answer_definition(const Question& question) {
  Json list = Json::array();
  for (const language::Location& location :
       language::find_definition(question.analysis(), question.position()))
    add_location(location, question, list);
  return list;
}

Result<Json> answer_references(const Question& question) {
  const bool wants_declarations = is_true(question.params, "/context/includeDeclaration");
  const language::Search search = question.search.shaders_for(question.position(), question.cancellation);
  Json list = Json::array();
  for (const language::Reference& reference : language::find_references(search, question.position())) {
    if (wants_declarations || !reference.is_declaration) add_location(reference.location, question, list);
  }
  return list;
}

Result<Json> answer_highlights(const Question& question) {
  const Snapshot& files = question.search.files;
  const std::string key = files.read(question.file).key;
  const language::Search search{{question.search.analysis->get()},
                                [&] { return question.cancellation.is_cancelled(); }};
  Json list = Json::array();
  for (const language::Reference& reference : language::find_references(search, question.position())) {
    if (files.read(reference.location.file).key == key)
      list.push_back({{"range", question.range_of(reference.location.range)}});
  }
  return list;
}

Result<Json> answer_prepare_rename(const Question& question) {
  KILN_TRY(const language::Range name, language::prepare_rename(question.analysis(), question.position()));
  return question.range_of(name);
}

void warn_of_misses(const language::Renaming& renaming, const Question& question) {
  if (!renaming.caution.empty()) show_message(MessageType::warning, renaming.caution);
  const std::vector<std::filesystem::path> users =
      question.search.doubtful_users(renaming, question.cancellation);
  if (users.empty()) return;
  const std::string others = users.size() > 1 ? fmt::format(" and {} more like it", users.size() - 1) : "";
  show_message(
      MessageType::warning,
      fmt::format(
          "'{}' is not changed in {}{}, which has an #include that Kiln cannot follow. If that is a path, "
          "name its folder in the include_dirs of a kiln.toml with no errors.",
          renaming.old_name, to_utf8(users.front()), others));
}

Result<Json> answer_rename(const Question& question) {
  const auto new_name = question.params.at("newName").get<std::string>();
  const language::Search search = question.search.shaders_for(question.position(), question.cancellation);
  KILN_TRY(const language::Renaming renaming, language::rename(search, question.position(), new_name));
  const Snapshot& files = question.search.files;
  Json changes = Json::object();
  std::map<std::string, Json> versions;
  for (const language::Location& place : renaming.places) {
    FileText file = files.read(place.file);
    if (!file.text) return errors_of(file.text);
    const std::string uri = uri_of(place.file, files);
    changes[uri].push_back(
        {{"range", question.client.range_of(place.range, **file.text)}, {"newText", new_name}});
    if (const OpenFile* open = files.find_open(file.key)) versions[uri] = open->version;
  }
  warn_of_misses(renaming, question);
  if (!question.client.takes_versioned_edits) return Json{{"changes", std::move(changes)}};
  Json documents = Json::array();
  for (const auto& change : changes.items()) {
    documents.push_back({{"textDocument", {{"uri", change.key()}, {"version", versions[change.key()]}}},
                         {"edits", change.value()}});
  }
  return Json{{"documentChanges", std::move(documents)}};
}

Json symbol_tree(const std::vector<language::DocumentSymbol>& symbols, const Question& question) {
  Json list = Json::array();
  for (const language::DocumentSymbol& symbol : symbols) {
    // VS Code refuses the whole list for one empty name.
    if (symbol.name.empty()) continue;
    Json& one = list.emplace_back();
    one["name"] = symbol.name;
    one["detail"] = symbol.detail;
    one["kind"] = numbers_of(symbol.kind).symbol;
    one["range"] = question.range_of(symbol.range);
    one["selectionRange"] = question.range_of(symbol.name_range);
    if (!symbol.children.empty()) one["children"] = symbol_tree(symbol.children, question);
  }
  return list;
}

Result<Json> answer_symbols(const Question& question) {
  return symbol_tree(language::document_symbols(question.analysis(), question.file), question);
}

/// Each line that is left out is one token of the only type, "comment".
Result<Json> answer_semantic_tokens(const Question& question) {
  const Text& text = *question.text;
  std::vector<std::size_t> data;
  std::size_t last_line = 0;
  for (const auto& [first, end] : inactive_lines(question.analysis(), question.file, text)) {
    for (std::size_t line = first; line < end; ++line) {
      const std::size_t line_end = text.line_start(line) + text.line(line).size();
      const std::size_t length = text.point_at(line_end, question.client.encoding).character;
      if (length != 0) data.insert(data.end(), {line - std::exchange(last_line, line), 0, length, 0, 0});
    }
  }
  return Json{{"data", data}};
}

constexpr std::array colour_channels{"red", "green", "blue", "alpha"};

Result<Json> answer_colours(const Question& question) {
  Json list = Json::array();
  for (const language::ColourLiteral& literal : language::find_colours(question.text->bytes())) {
    Json& one = list.emplace_back();
    one["range"] = question.range_of(literal.range);
    for (std::size_t at = 0; at < colour_channels.size(); ++at)
      one["color"][colour_channels[at]] = literal.colour[at];
  }
  return list;
}

Result<Json> answer_colour_text(const Question& question) {
  const language::Range range = question.client.bytes_of(question.params.at("range"), *question.text);
  language::Rgba colour{};
  for (std::size_t at = 0; at < colour.size(); ++at)
    colour[at] = question.params.at("color").at(colour_channels[at]).get<double>();
  const std::string text = language::colour_text(
      std::string_view(question.text->bytes()).substr(range.begin, range.end - range.begin), colour);
  Json presentation{{"label", text}, {"textEdit", {{"range", question.range_of(range)}, {"newText", text}}}};
  return Json::array({std::move(presentation)});
}

}  // namespace

std::span<const Answerer> glsl_answerers() {
  static constexpr auto answerers = std::to_array<Answerer>({
      {"textDocument/completion", Needs::any_analysis, answer_completion},
      {"textDocument/signatureHelp", Needs::any_analysis, answer_signature_help},
      {"textDocument/hover", Needs::document, answer_hover},
      {"textDocument/definition", Needs::document, answer_definition},
      {"textDocument/documentHighlight", Needs::document, answer_highlights},
      {"textDocument/documentSymbol", Needs::document, answer_symbols},
      {"textDocument/prepareRename", Needs::document, answer_prepare_rename},
      {"textDocument/semanticTokens/full", Needs::document, answer_semantic_tokens},
      {"textDocument/references", Needs::workspace, answer_references},
      {"textDocument/rename", Needs::workspace, answer_rename},
      {"textDocument/documentColor", Needs::document, answer_colours},
      {"textDocument/colorPresentation", Needs::document, answer_colour_text},
  });
  return answerers;
}

}  // namespace kiln::lsp
