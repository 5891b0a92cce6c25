#include "tools/kiln/lsp/publisher.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/text.hpp"
#include "tools/kiln/lsp/connection.hpp"
#include "tools/kiln/lsp/variant_menu.hpp"
#include "tools/kiln/lsp/workspace/uri.hpp"

namespace kiln::lsp {
namespace {

/// One with no column means its line's text, and one with no line the first.
language::Range bytes_meant_by(const Diagnostic& diagnostic, const Text& text) {
  const std::size_t number = std::min<std::size_t>(std::max(diagnostic.line, 1U), text.line_count()) - 1;
  std::string_view line = text.line(number);
  if (number == 0 && line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  if (diagnostic.column != 0) {
    const std::size_t length = std::max(diagnostic.end_column, diagnostic.column + 1) - diagnostic.column;
    line = line.substr(std::min<std::size_t>(diagnostic.column - 1, line.size()), length);
  } else if (!trimmed(line).empty()) {
    line = trimmed(line);
  }
  const auto begin = static_cast<std::size_t>(line.data() - text.bytes().data());
  return {begin, begin + line.size()};
}

Json place_of(const Diagnostic& diagnostic, const Client& client, const Snapshot& files) {
  const std::filesystem::path file = utf8_path(diagnostic.file);
  const auto text = files.read(file).text.value_or(std::make_shared<const Text>(""));
  return {{"uri", uri_of(file, files)}, {"range", client.range_of(bytes_meant_by(diagnostic, *text), *text)}};
}

int severity_number(Severity severity) {
  if (severity == Severity::error) return 1;
  return severity == Severity::warning ? 2 : 3;
}

}  // namespace

void Publisher::publish(const Workspace& workspace, const editor_link::PictureLink* pictures) {
  publish_diagnostics(workspace);
  for (const auto& [uri, document] : workspace.documents()) {
    if (!document.inactive || is_manifest(document.file)) continue;
    if (client_.wants_document_state) {
      publish_state(document, workspace, pictures != nullptr && pictures->is_drawn(document.key));
    } else {
      publish_dimming(document);
    }
  }
}

void Publisher::forget(const std::string& uri) {
  if (const auto found = diagnostics_.find(uri); found != diagnostics_.end()) found->second.version.reset();
  inactive_.erase(uri);
  states_.erase(uri);
}

void Publisher::publish_diagnostics(const Workspace& workspace) {
  std::map<std::string, std::vector<Problem>> by_file = workspace.problems();
  std::map<std::string, Published> wanted;
  for (const auto& [key, problems] : by_file) {
    if (workspace.files().find_open(key) == nullptr)
      wanted[uri_of_path(utf8_path(problems.front().diagnostic.file))] = {problems};
  }
  for (const auto& [uri, document] : workspace.documents()) {
    wanted[uri] = workspace.awaits_first_result(document)
                      ? diagnostics_[uri]
                      : Published{by_file[document.key], document.version};
  }
  // What has gone is cleared first, since an editor may take two spellings of a URI for one file.
  for (const auto& [uri, before] : diagnostics_) {
    if (!wanted.contains(uri) && !before.problems.empty()) send_diagnostics(uri, {}, workspace.files());
  }
  for (const auto& [uri, now] : wanted) {
    if (now != diagnostics_[uri]) send_diagnostics(uri, now, workspace.files());
  }
  diagnostics_ = std::move(wanted);
}

void Publisher::send_diagnostics(const std::string& uri, const Published& now, const Snapshot& files) const {
  Json list = Json::array();
  for (const Problem& problem : now.problems) {
    const Diagnostic& diagnostic = problem.diagnostic;
    Json& one = list.emplace_back();
    one["range"] = std::move(place_of(diagnostic, client_, files)["range"]);
    one["severity"] = severity_number(diagnostic.severity);
    one["source"] = "kiln";
    one["code"] = diagnostic.code;
    one["message"] = diagnostic.message;
    for (const Diagnostic& note : problem.notes)
      one["relatedInformation"].push_back(
          {{"location", place_of(note, client_, files)}, {"message", note.message}});
  }
  Json params{{"uri", uri}, {"diagnostics", std::move(list)}};
  if (now.version) params["version"] = *now.version;
  send_notification("textDocument/publishDiagnostics", std::move(params));
}

void Publisher::publish_dimming(const Document& document) {
  const auto [known, is_first] = inactive_.try_emplace(document.uri, *document.inactive);
  const bool has_changed = std::exchange(known->second, *document.inactive) != *document.inactive;
  // Before the first time, the editor may have asked already, and been answered for another variant.
  if ((is_first || has_changed) && client_.refreshes_semantic_tokens)
    send_request("workspace/semanticTokens/refresh");
}

void Publisher::publish_state(const Document& document, const Workspace& workspace, bool is_live) {
  const Text& text = *document.text;
  const ProjectShader* shader = document.shader();
  Json state = variant_menu(document, workspace);
  state["uri"] = document.uri;
  state["version"] = document.version;
  state["subject"] = to_utf8(shader != nullptr ? shader->subject : document.file);
  state["live"] = is_live;
  state["checking"] = workspace.is_checking(document);
  Json& inactive = state["inactive"] = Json::array();
  for (const auto& [first, end] : *document.inactive)
    inactive.push_back(client_.range_of(
        {text.line_start(first), text.line_start(end - 1) + text.line(end - 1).size()}, text));
  if (std::exchange(states_[document.uri], state) != state)
    send_notification("kiln/documentState", std::move(state));
}

}  // namespace kiln::lsp
