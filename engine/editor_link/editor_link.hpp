// A drawing program's end: it previews the unsaved text of the user's editors, and tells them what the probe
// finds.
#pragma once

#include <chrono>
#include <map>
#include <set>

#include <kiln/runtime.hpp>

#include "engine/channel/channel.hpp"
#include "engine/editor_link/messages.hpp"

namespace kiln::editor_link {

/// For the thread that calls the runtime's `begin_frame`. Edits in the inspector's Code pane win over an
/// editor's, which show again once those are saved or reverted.
class EditorLink {
 public:
  using Clock = std::chrono::steady_clock;

  struct Desc {
    /// Asks for an `update`, from another thread.
    std::function<void()> wake;
    std::function<void(const Diagnostic&)> log;
    /// Files that the program draws with, besides those of the runtime's pipelines. It may be null.
    const std::set<std::filesystem::path>* more_files = nullptr;
  };

  explicit EditorLink(Desc desc) : desc_(std::move(desc)) {}

  /// Returns when it next wants a call. A host that makes its runtime only when needed may give null until
  /// `wanted` has a file.
  Clock::time_point update(Runtime* runtime);

  /// The files that an editor has unsaved text for, by each path that the host has for them.
  [[nodiscard]] std::set<std::filesystem::path> wanted() const;

 private:
  struct UnsavedText {
    std::string text;
    /// It rises with each text that arrives.
    std::uint64_t number = 0;
  };
  struct Editor {
    std::unique_ptr<channel::Channel> channel;
    /// 0 until it has joined.
    channel::Peer peer = 0;
    std::map<std::string, UnsavedText> texts;
    /// What it has been told.
    std::vector<std::string> files;
    Report report;
  };

  void find_editors();
  /// Returns false once the editor has gone.
  bool listen_to(const std::filesystem::path& entry, Editor& editor);
  void show_texts(Runtime& runtime);
  void note_held_files(Runtime& runtime);
  void list_files(const Runtime* runtime);
  void send_reports(Runtime* runtime);
  const std::string& key_of(const std::filesystem::path& file);

  Desc desc_;
  bool has_warned_ = false;
  Clock::time_point next_search_;
  Clock::time_point next_report_;
  /// By their entries in the registry.
  std::map<std::filesystem::path, Editor> editors_;
  std::uint64_t texts_received_ = 0;

  /// Of every file that the program has drawn with.
  std::map<std::filesystem::path, std::string> keys_;
  std::map<std::string, std::set<std::filesystem::path>> paths_;
  /// The rest is by key.
  std::vector<std::string> files_;
  std::vector<std::string> held_;
  /// The number of the text that the runtime has.
  std::map<std::string, std::uint64_t> shown_;
};

}  // namespace kiln::editor_link
