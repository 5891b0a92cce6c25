#include "engine/channel/framing.hpp"

namespace kiln::channel {
namespace {

constexpr std::size_t length_bytes = 4;

std::size_t length_at(std::string_view bytes) {
  std::size_t length = 0;
  for (std::size_t at = 0; at < length_bytes; ++at)
    length |= std::size_t{static_cast<unsigned char>(bytes[at])} << (8 * at);
  return length;
}

}  // namespace

std::string framed(std::string_view message) {
  std::string bytes;
  bytes.reserve(length_bytes + message.size());
  for (std::size_t at = 0; at < length_bytes; ++at) bytes += static_cast<char>(message.size() >> (8 * at));
  bytes += message;
  return bytes;
}

bool MessageSplitter::feed(std::string_view bytes, std::vector<std::string>& messages) {
  pending_ += bytes;
  std::string_view rest = pending_;
  while (rest.size() >= length_bytes) {
    const std::size_t length = length_at(rest);
    if (length > max_message_size) return false;
    if (rest.size() < length_bytes + length) break;
    messages.emplace_back(rest.substr(length_bytes, length));
    rest.remove_prefix(length_bytes + length);
  }
  pending_.erase(0, pending_.size() - rest.size());
  return true;
}

}  // namespace kiln::channel
