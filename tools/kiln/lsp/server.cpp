#include "tools/kiln/lsp/server.hpp"

#include <algorithm>
#include <future>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/platform/process.hpp"
#include "tools/kiln/lsp/serve.hpp"
#include "tools/kiln/lsp/variant_menu.hpp"
#include "tools/kiln/lsp/workspace/uri.hpp"

namespace kiln::lsp {
namespace {

constexpr const char* fixed_capabilities = R"json({
  "textDocumentSync": {"openClose": true, "change": 2, "save": true},
  "completionProvider": {"triggerCharacters": [".", "#", "\"", "<", "/"]},
  "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
  "hoverProvider": true,
  "definitionProvider": true,
  "referencesProvider": true,
  "documentHighlightProvider": true,
  "documentSymbolProvider": true,
  "renameProvider": {"prepareProvider": true},
  "colorProvider": true,
  "inlayHintProvider": true,
  "codeActionProvider": {"codeActionKinds": ["source"]},
  "semanticTokensProvider": {"legend": {"tokenTypes": ["comment"], "tokenModifiers": []}, "full": true},
  "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
})json";

/// Empty if there is none.
std::string string_at(const Json& json, const char* pointer) {
  const Json& value = json_at(json, pointer);
  return value.is_string() ? value.get<std::string>() : "";
}

std::string document_uri(const Json& params) { return string_at(params, "/textDocument/uri"); }

const Answerer* find_answerer(std::span<const Answerer> answerers, std::string_view method) {
  const auto found = std::ranges::find(answerers, method, &Answerer::method);
  return found != answerers.end() ? &*found : nullptr;
}

}  // namespace

bool serve() {
  Server server;
  while (std::optional<Result<Json>> message = read_message()) {
    if (!server.receive(std::move(*message))) break;
  }
  const bool was_shut_down = server.finish();
  // The server waits for its threads, and one may be waiting for a compiler that hangs.
  platform::stop_all_processes();
  return was_shut_down;
}

Server::Server()
    : main_{[this](std::function<void()> job) { post(std::move(job)); }, log_message},
      workspace_(main_, [this] { catch_up(); }) {}

Server::~Server() {
  requests_.cancel_all();
  main_jobs_.stop();
}

bool Server::receive(Result<Json> message) {
  if (!message) {
    post([cause = message.error().front().message] { send_error(nullptr, ErrorCode::parse_error, cause); });
    return true;
  }
  const std::string method = string_at(*message, "/method");
  const Json id = json_at(*message, "/id");
  if (method == "exit") return false;
  if (method.empty()) {
    const bool is_response = message->contains("result") || message->contains("error");
    if (!is_response)
      post([id] { send_error(id, ErrorCode::invalid_request, "the message names no method"); });
    return true;
  }
  // Shared, since a job must be copyable and a document's text is large.
  const auto params = std::make_shared<Json>(std::move((*message)["params"]));
  if (method == "$/cancelRequest") {
    requests_.cancel(json_at(*params, "/id"));
    post([this] { resume_waiting(); });
  } else if (id.is_null()) {
    post([this, method, params] { handle_notification(method, *params); });
  } else {
    post([this, id, method, params, cancellation = requests_.add(id)] {
      handle_request({id, method, std::move(*params), cancellation});
    });
  }
  return true;
}

bool Server::finish() {
  std::promise<bool> was_shut_down;
  post([&] { was_shut_down.set_value(phase_ == Phase::shut_down); });
  const bool result = was_shut_down.get_future().get();
  main_jobs_.stop();
  return result;
}

void Server::post(std::function<void()> job) {
  main_jobs_.run([job = std::move(job)] {
    try {
      job();
    } catch (const std::exception& error) {
      log_message(error.what());
    }
  });
}

/// It goes to the back of the queue, so that a burst of changes starts one check.
void Server::catch_up() {
  if (std::exchange(will_catch_up_, true)) return;
  post([this] {
    will_catch_up_ = false;
    if (phase_ != Phase::serving) return;
    workspace_.start_work();
    update_pictures();
    publisher_.publish(workspace_, pictures_.get());
    resume_waiting();
  });
}

void Server::update_pictures() {
  if (!pictures_) return;
  editor_link::PictureLink::Texts unsaved;
  for (const auto& [uri, document] : workspace_.documents()) {
    if (!wants_previews_ || !document.is_unsaved || !document.is_glsl()) continue;
    const std::shared_ptr<const Text>& text = workspace_.files().find_open(document.key)->text;
    unsaved[document.key] = {text, &text->bytes()};
  }
  const editor_link::PictureLink::News news = pictures_->update(unsaved);
  if (news.has_other_values && client_.refreshes_inlay_hints) send_request("workspace/inlayHint/refresh");
  for (const std::string& file : news.held) {
    show_message(
        MessageType::warning,
        fmt::format("{} has unsaved edits in Kiln's Code pane, so the picture shows those. Save or revert "
                    "them there to preview this text.",
                    to_utf8(utf8_path(file).filename())));
  }
}

void Server::handle_request(Request request) {
  static const std::map<std::string_view, Result<Json> (Server::*)(const Json&)> own_handlers{
      {"initialize", &Server::initialize},
      {"shutdown", &Server::shut_down},
      {"workspace/executeCommand", &Server::execute_command},
      {"textDocument/codeAction", &Server::list_code_actions},
      {"textDocument/inlayHint", &Server::list_inlay_hints}};
  const bool is_initialize = request.method == "initialize";
  if (phase_ == Phase::uninitialized && !is_initialize)
    return requests_.refuse(request.id, ErrorCode::not_initialized, "the first request must be initialize");
  if (phase_ == Phase::shut_down || (phase_ == Phase::serving && is_initialize))
    return requests_.refuse(request.id, ErrorCode::invalid_request, "it is too late for " + request.method);

  const Document* document = workspace_.find(document_uri(request.params));
  if (document != nullptr && !document->uses && !request.cancellation.is_cancelled())
    return waiting_.push_back(std::move(request));
  if (const auto own = own_handlers.find(request.method); own != own_handlers.end())
    return requests_.answer(request.id, request.cancellation,
                            [&] { return (this->*own->second)(request.params); });
  ask_about_document(std::move(request));
}

void Server::ask_about_document(Request request) {
  const Answerer* answerer = find_answerer(glsl_answerers(), request.method);
  if (answerer == nullptr)
    return requests_.refuse(request.id, ErrorCode::method_not_found, "there is no method " + request.method);
  const std::string uri = document_uri(request.params);
  if (uri.empty())
    return requests_.refuse(request.id, ErrorCode::invalid_params, "the request names no document");
  Document* document = workspace_.find(uri);
  if (document == nullptr || !document->uses || !document->is_glsl()) {
    const bool is_in_manifest = document != nullptr && is_manifest(document->file);
    answerer = is_in_manifest ? find_answerer(manifest_answerers(), request.method) : nullptr;
  }
  if (answerer == nullptr) return requests_.answer(request.id, request.cancellation, [] { return Json(); });
  ask(std::move(request), *document, *answerer);
}

void Server::ask(Request request, Document& document, const Answerer& answerer) {
  Question question{
      std::move(request.params),       client_, request.cancellation, document.file, document.text,
      workspace_.name_search(document)};
  std::shared_ptr<LazyAnalysis>& analysis = question.search.analysis;
  if (answerer.needs == Needs::any_analysis && !analysis->is_ready() && document.earlier_analysis)
    analysis = document.earlier_analysis;
  const bool is_at_hand = answerer.needs == Needs::any_analysis && analysis->is_ready();
  auto job = [this, id = std::move(request.id), question = std::move(question), &answerer] {
    requests_.answer(id, question.cancellation, [&] { return answerer.answer(question); });
  };
  if (is_at_hand) return job();
  (answerer.needs == Needs::workspace ? searches_ : questions_).run(std::move(job));
}

void Server::resume_waiting() {
  for (Request& request : std::exchange(waiting_, {})) handle_request(std::move(request));
}

void Server::refuse_waiting(const std::string& uri) {
  std::erase_if(waiting_, [&](const Request& request) {
    if (!uri.empty() && document_uri(request.params) != uri) return false;
    requests_.refuse(request.id, ErrorCode::content_modified, "the document has changed");
    return true;
  });
}

Result<Json> Server::initialize(const Json& params) {
  client_ = Client::of(params);
  // It is no setting, since a workspace's own files can hold those.
  if (is_true(params, "/initializationOptions/trusted")) workspace_.trust();
  take_settings(json_at(params, "/initializationOptions"));
  Json folders = json_at(params, "/workspaceFolders");
  if (folders.empty()) folders = Json::array({Json{{"uri", json_at(params, "/rootUri")}}});
  change_folders(folders, nullptr);
  if (auto opened = editor_link::PictureLink::open([this] { post([this] { catch_up(); }); })) {
    pictures_ = std::move(*opened);
  } else {
    show_message(MessageType::warning,
                 fmt::format("{} [{}]", opened.error().front().message, opened.error().front().code));
  }
  phase_ = Phase::serving;

  Json capabilities = Json::parse(fixed_capabilities);
  capabilities["positionEncoding"] = client_.encoding == Encoding::utf8 ? "utf-8" : "utf-16";
  capabilities["executeCommandProvider"]["commands"].push_back(select_command);
  if (client_.wants_document_state) capabilities.erase("semanticTokensProvider");
  return Json{{"capabilities", std::move(capabilities)},
              {"serverInfo", {{"name", "kiln"}, {"version", KILN_VERSION}}}};
}

Result<Json> Server::shut_down(const Json& /*params*/) {
  phase_ = Phase::shut_down;
  pictures_.reset();
  refuse_waiting({});
  questions_.wait_until_idle();
  searches_.wait_until_idle();
  return Json();
}

Result<Json> Server::execute_command(const Json& params) {
  const auto command = params.at("command").get<std::string>();
  if (command != select_command) return fail(codes::usage, "there is no command " + command);
  catch_up();
  return select_variant(params.at("arguments").at(0), workspace_).map([] { return Json(); });
}

Result<Json> Server::list_code_actions(const Json& params) {
  const Document* document = workspace_.find(document_uri(params));
  const Json& kinds = json_at(params, "/context/only");
  const bool wants_these = kinds.is_null() || std::ranges::count(kinds, Json("source")) != 0;
  return document != nullptr && wants_these ? variant_actions(*document, workspace_) : Json::array();
}

Result<Json> Server::list_inlay_hints(const Json& params) {
  Json hints = Json::array();
  const Document* document = workspace_.find(document_uri(params));
  // Without previews, the values belong to other lines than the editor's.
  if (document == nullptr || !pictures_ || (document->is_unsaved && !wants_previews_)) return hints;
  const Text& text = *document->text;
  const language::Range wanted = client_.bytes_of(params.at("range"), text);
  for (const editor_link::LineValues& values : pictures_->values_in(document->key)) {
    const std::size_t line = values.line - 1;
    const std::size_t end = text.line_start(line) + text.line(line).size();
    if (line >= text.line_count() || end < wanted.begin || end > wanted.end) continue;
    hints.push_back({{"position", client_.position_at(end, text)},
                     {"label", values.summary},
                     {"tooltip", values.details},
                     {"paddingLeft", true}});
  }
  return hints;
}

void Server::handle_notification(const std::string& method, const Json& params) {
  if (phase_ != Phase::serving) return;
  catch_up();
  if (method == "textDocument/didOpen") return open_document(params.at("textDocument"));
  if (method == "workspace/didChangeConfiguration") return take_settings(json_at(params, "/settings/kiln"));
  if (method == "workspace/didChangeWorkspaceFolders")
    return change_folders(json_at(params, "/event/added"), json_at(params, "/event/removed"));
  Document* document = workspace_.find(document_uri(params));
  if (document == nullptr) return;
  if (method == "textDocument/didChange") {
    change_document(*document, params);
  } else if (method == "textDocument/didSave") {
    workspace_.save(*document);
  } else if (method == "textDocument/didClose") {
    workspace_.close(*document);
  }
}

void Server::open_document(const Json& item) {
  const auto uri = item.at("uri").get<std::string>();
  const std::optional<std::filesystem::path> file = path_of_uri(uri);
  if (!file) return;
  publisher_.forget(uri);
  workspace_.open({*file, uri, item.at("version").get<std::int64_t>(),
                   std::make_shared<const Text>(item.at("text").get<std::string>())});
}

void Server::change_document(Document& document, const Json& params) {
  std::shared_ptr<const Text> text = document.text;
  for (const Json& change : params.at("contentChanges")) {
    const Json& range = json_at(change, "/range");
    const std::string_view before = text->bytes();
    const language::Range replaced =
        range.is_null() ? language::Range{0, before.size()} : client_.bytes_of(range, *text);
    const auto& inserted = change.at("text").get_ref<const std::string&>();
    std::string bytes;
    bytes.reserve(before.size() + inserted.size());
    bytes.append(before.substr(0, replaced.begin)).append(inserted).append(before.substr(replaced.end));
    text = std::make_shared<const Text>(std::move(bytes));
  }
  refuse_waiting(document.uri);
  workspace_.change(document, params.at("textDocument").at("version").get<std::int64_t>(), std::move(text));
}

void Server::change_folders(const Json& added, const Json& removed) {
  std::vector<std::filesystem::path> roots = workspace_.roots();
  for (const Json& folder : removed) std::erase(roots, path_of_uri(string_at(folder, "/uri")));
  for (const Json& folder : added) {
    if (const auto root = path_of_uri(string_at(folder, "/uri"))) roots.push_back(*root);
  }
  workspace_.set_roots(std::move(roots));
}

void Server::take_settings(const Json& settings) {
  if (const Json& preview = json_at(settings, "/preview"); preview.is_boolean())
    wants_previews_ = preview.get<bool>();
}

}  // namespace kiln::lsp
