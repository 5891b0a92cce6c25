// Messages between processes of one user on one machine, over a Unix socket or a named pipe.
//
// A thread of the channel's own does all reading and writing, so no call waits for a peer, and a peer that
// has gone raises no signal. Any thread may call a channel.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>

#include "engine/channel/framing.hpp"

namespace kiln::channel {

/// From 1, in the order of joining. A channel that connects has the one peer.
using Peer = std::uint32_t;

/// The most bytes that wait in either direction. A peer that leaves more unread is dropped, and one that
/// sends more is not read until `receive` has been called.
inline constexpr std::size_t max_backlog = 2 * max_message_size;

struct Event {
  /// A peer that sends a message which is too long is dropped. One that is cut short is never delivered.
  enum class Kind : std::uint8_t { joined, message, left };

  Kind kind = Kind::message;
  Peer peer = 0;
  std::string message;

  bool operator==(const Event&) const = default;
};

class Channel {
 public:
  /// Called on the channel's thread when there are events to receive.
  using Wake = std::function<void()>;

  /// Under a new name. These two fail with "attach-failed".
  [[nodiscard]] static Result<std::unique_ptr<Channel>> listen(Wake wake);
  /// If nothing listens there, the peer leaves without having joined.
  [[nodiscard]] static Result<std::unique_ptr<Channel>> connect(const std::string& name, Wake wake);
  /// What was sent still goes out, as far as the system takes it at once.
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  [[nodiscard]] const std::string& name() const;

  /// All since the last call, in order.
  [[nodiscard]] std::vector<Event> receive();

  /// Returns false, and sends nothing, if the message is too long or the peer is not there.
  bool send(Peer peer, std::string_view message);
  /// Bytes that were sent, and that the system has not taken yet.
  [[nodiscard]] std::size_t backlog(Peer peer) const;
  /// The peer then leaves.
  void drop(Peer peer);

 private:
  class Loop;
  explicit Channel(std::unique_ptr<Loop> loop);

  std::unique_ptr<Loop> loop_;
};

}  // namespace kiln::channel
