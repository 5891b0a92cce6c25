// The language server's end: the running programs that draw its files.
#pragma once

#include <map>
#include <set>

#include "engine/channel/channel.hpp"
#include "engine/editor_link/messages.hpp"

namespace kiln::editor_link {

/// One thread at a time may call it. Files go by `file_key`.
class PictureLink {
 public:
  using Texts = std::map<std::string, std::shared_ptr<const std::string>>;

  /// `wake` asks for an `update`, from another thread. Fails with warnings of the code "editor-link".
  [[nodiscard]] static Result<std::unique_ptr<PictureLink>> open(channel::Channel::Wake wake);
  /// The previews end.
  ~PictureLink();

  struct News {
    bool has_other_values = false;
    /// Files whose previews a program has begun to hold back.
    std::vector<std::string> held;
  };

  /// Takes the programs' reports, and sends each the unsaved texts of its files. A text counts as unchanged
  /// while it is the same pointer.
  News update(const Texts& unsaved);

  [[nodiscard]] bool is_drawn(const std::string& file) const;
  /// By line, from the programs that draw the file with the editor's text.
  [[nodiscard]] std::vector<LineValues> values_in(const std::string& file) const;

 private:
  struct Program {
    std::set<std::string> files;
    Report report;
    Texts previews;
    /// Those of the previews that it does not show.
    std::set<std::string> held_back;
  };

  PictureLink(std::unique_ptr<channel::Channel> channel, std::filesystem::path entry)
      : channel_(std::move(channel)), entry_(std::move(entry)) {}

  static void take_report(Program& program, Report report, News& news);
  void send_previews(channel::Peer peer, Program& program, const Texts& unsaved);

  std::unique_ptr<channel::Channel> channel_;
  std::filesystem::path entry_;
  std::map<channel::Peer, Program> programs_;
};

}  // namespace kiln::editor_link
