// The server's state, and what each message does to it.
//
//   reading thread ─► main thread ─► completion, which waits for nothing
//                        ├─► hover and the like, on a thread of their own
//                        ├─► references and rename, on another
//                        └─► the workspace's checks
#pragma once

#include "tools/kiln/lsp/publisher.hpp"
#include "tools/kiln/lsp/questions.hpp"
#include "tools/kiln/lsp/requests.hpp"

namespace kiln::lsp {

class Server {
 public:
  Server();
  ~Server();

  /// For the reading thread. It never waits. Returns false for `exit`.
  bool receive(Result<Json> message);
  /// Handles the messages that have come, and stops. Returns whether `shutdown` was among them.
  bool finish();

 private:
  enum class Phase : std::uint8_t { uninitialized, serving, shut_down };

  void post(std::function<void()> job);
  void catch_up();
  void update_pictures();

  void handle_request(Request request);
  void ask_about_document(Request request);
  void ask(Request request, Document& document, const Answerer& answerer);
  /// Takes up the requests that waited for their document's shaders.
  void resume_waiting();
  void refuse_waiting(const std::string& uri);

  Result<Json> initialize(const Json& params);
  Result<Json> shut_down(const Json& params);
  Result<Json> execute_command(const Json& params);
  Result<Json> list_code_actions(const Json& params);
  Result<Json> list_inlay_hints(const Json& params);

  void handle_notification(const std::string& method, const Json& params);
  void open_document(const Json& item);
  void change_document(Document& document, const Json& params);
  void change_folders(const Json& added, const Json& removed);
  void take_settings(const Json& settings);

  /// Ahead of all that posts to it.
  JobQueue main_jobs_{1};
  MainThread main_;
  Requests requests_;

  // The rest belongs to the main thread.
  Phase phase_ = Phase::uninitialized;
  bool will_catch_up_ = false;
  Client client_;
  bool wants_previews_ = true;
  Workspace workspace_;
  Publisher publisher_{client_};
  std::vector<Request> waiting_;
  JobQueue questions_{1};
  JobQueue searches_{1};
  /// Null if it could not be opened.
  std::unique_ptr<editor_link::PictureLink> pictures_;
};

}  // namespace kiln::lsp
