// Messages in a stream of bytes. Each has its length in front, in four bytes with the lowest first.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::channel {

inline constexpr std::size_t max_message_size = std::size_t{64} << 20;

[[nodiscard]] std::string framed(std::string_view message);

/// Its memory grows with the bytes that have come, not with the length that they claim.
class MessageSplitter {
 public:
  /// Appends the messages that these bytes complete. Returns false at a length above `max_message_size`,
  /// after which the stream makes no sense.
  [[nodiscard]] bool feed(std::string_view bytes, std::vector<std::string>& messages);

 private:
  std::string pending_;
};

}  // namespace kiln::channel
