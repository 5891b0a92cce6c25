// Tells the editor what has changed in the workspace: diagnostics, and the state of each document.
#pragma once

#include "engine/editor_link/picture_link.hpp"
#include "tools/kiln/lsp/client.hpp"
#include "tools/kiln/lsp/workspace/workspace.hpp"

namespace kiln::lsp {

class Publisher {
 public:
  explicit Publisher(const Client& client) : client_(client) {}

  /// `pictures` may be null.
  void publish(const Workspace& workspace, const editor_link::PictureLink* pictures);
  /// Call it for a document that is opened, which then hears everything anew.
  void forget(const std::string& uri);

 private:
  struct Published {
    std::vector<Problem> problems;
    /// Absent for a file that is not open.
    std::optional<std::int64_t> version;

    bool operator==(const Published&) const = default;
  };

  void publish_diagnostics(const Workspace& workspace);
  void send_diagnostics(const std::string& uri, const Published& now, const Snapshot& files) const;
  void publish_dimming(const Document& document);
  void publish_state(const Document& document, const Workspace& workspace, bool is_live);

  const Client& client_;
  /// All three are by URI.
  std::map<std::string, Published> diagnostics_;
  std::map<std::string, std::vector<LineSpan>> inactive_;
  std::map<std::string, Json> states_;
};

}  // namespace kiln::lsp
