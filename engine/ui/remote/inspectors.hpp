// A window's side of the channel: the inspectors that have joined, of which it shows one.
#pragma once

#include <map>
#include <utility>

#include "engine/channel/channel.hpp"
#include "engine/ui/remote/messages.hpp"

namespace kiln::remote {

class Inspectors {
 public:
  using Clock = std::chrono::steady_clock;

  /// They are called from within `receive` and `keep_unsaved`.
  struct Handlers {
    std::function<void(const Copy&)> copy;
    std::function<void(const OpenInEditor&)> open_in_editor;
    /// Gets the unsaved text of an inspector that has gone.
    std::function<void(const Unsaved&)> keep;
  };

  struct Member {
    Introduction introduction;
    Unsaved unsaved;
    std::uint64_t inputs_sent = 0;
    std::uint32_t copies = 0;
    /// Since when input has waited with no answer.
    std::optional<Clock::time_point> silent_since;
  };

  Inspectors(channel::Channel& channel, Handlers handlers)
      : channel_(channel), handlers_(std::move(handlers)) {}

  /// Takes in all that has come. A peer that sends nonsense is dropped.
  void receive();

  /// Those that have introduced themselves.
  [[nodiscard]] const std::map<channel::Peer, Member>& members() const { return members_; }
  /// It is the newest of those that do the most work, until the user chooses one or begins to work in one.
  /// It is 0 when there is none.
  [[nodiscard]] channel::Peer shown() const { return shown_; }
  void choose(channel::Peer peer);

  // All below but the last are about the one that is shown.

  void set_display(const Display& display);
  void send(Input input);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// Those that have come since the last call.
  [[nodiscard]] std::map<ImTextureID, Picture> take_textures() { return std::exchange(textures_, {}); }
  [[nodiscard]] bool has_new_textures() const { return !textures_.empty(); }
  /// It has agreed to close the window.
  [[nodiscard]] bool is_closed() const { return closed_; }

  /// For when the window goes.
  void keep_unsaved();

 private:
  void handle(channel::Peer peer, ToWindow message);
  void forget(channel::Peer peer);
  void show(channel::Peer peer);
  [[nodiscard]] channel::Peer busiest() const;

  channel::Channel& channel_;
  Handlers handlers_;
  std::map<channel::Peer, Member> members_;
  channel::Peer shown_ = 0;
  bool is_chosen_ = false;
  Display display_;
  Frame frame_;
  std::map<ImTextureID, Picture> textures_;
  bool closed_ = false;
};

}  // namespace kiln::remote
