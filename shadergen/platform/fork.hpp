// A copy of this process, for work that may crash or hang.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "shadergen/platform/handle.hpp"

namespace kiln::platform {

/// One end of a stream of bytes that runs both ways.
class Channel {
 public:
  explicit Channel(Handle handle = Handle()) : handle_(std::move(handle)) {}

  /// A peer that has died shows when its answer is awaited.
  void send(std::string_view bytes) const;
  /// The peer then receives no more, but may still send.
  void finish_sending() const;

  /// Waits to fill `bytes`. Returns false if the stream ends first.
  [[nodiscard]] bool receive(std::span<char> bytes) const;
  /// Appends what has come, and never waits. Returns false once the stream has ended.
  [[nodiscard]] bool receive_waiting(std::string& bytes) const;

  /// Until one has bytes to receive or has ended, or the time is up.
  static void wait_for_any(std::span<const Channel* const> channels, std::chrono::milliseconds limit);

 private:
  Handle handle_;
};

class Fork {
 public:
  /// The copy runs `work` and ends. It also ends when this thread does. The process must have no other
  /// threads.
  [[nodiscard]] static Expected<Fork> start(const std::function<void(const Channel&)>& work);

  Fork(Fork&& other) noexcept
      : process_(std::exchange(other.process_, 0)), channel_(std::move(other.channel_)) {}
  ~Fork() { end(); }

  [[nodiscard]] const Channel& channel() const { return channel_; }
  /// Until `end` is called.
  [[nodiscard]] bool is_alive() const { return process_ != 0; }

  /// Kills it, unless it is dying already, and says how it ended, as in "exited with code 2".
  std::string end();

 private:
  Fork(std::int64_t process, Channel channel) : process_(process), channel_(std::move(channel)) {}

  std::int64_t process_;
  Channel channel_;
};

}  // namespace kiln::platform
