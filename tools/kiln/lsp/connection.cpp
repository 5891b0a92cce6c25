#include "tools/kiln/lsp/connection.hpp"

#include <atomic>
#include <mutex>

#include <fmt/core.h>

#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/console.hpp"
#include "shadergen/platform/pipes.hpp"

namespace kiln::lsp {
namespace {

/// The largest source, with room for JSON's escapes.
constexpr std::size_t max_content_length = 2 * max_file_size;

/// Only the end of a long line is kept. That is where a header stands if it follows a body of the wrong
/// length.
std::optional<std::string> read_header_line() {
  constexpr std::size_t kept = 256;
  std::string line;
  for (char c = 0; platform::read_standard_input({&c, 1}) == 1; line += c) {
    if (c == '\n') return line;
    if (line.size() == 2 * kept) line.erase(0, kept);
  }
  return std::nullopt;
}

Result<Json> parse_content(const std::string& content) {
  KILN_CHECK(check_json_size(content, codes::usage));
  Json message = Json::parse(content, nullptr, false);
  if (message.is_discarded()) return fail(codes::usage, "the message is not JSON");
  return message;
}

void send_message(Json message) {
  // An editor that closes the pipe then only fails the write, and the server still cleans up.
  thread_local const bool is_blocking = (platform::block_signals_on_this_thread(), true);
  (void)is_blocking;
  message["jsonrpc"] = "2.0";
  const std::string content = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::string bytes = fmt::format("Content-Length: {}\r\n\r\n{}", content.size(), content);
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  (void)platform::write_stream(platform::Stream::output, bytes);
}

}  // namespace

std::optional<Result<Json>> read_message() {
  constexpr std::string_view length_header = "content-length:";
  std::optional<std::size_t> length;
  bool has_header = false;
  for (;;) {
    const std::optional<std::string> line = read_header_line();
    if (!line) return std::nullopt;
    const bool is_blank = line->empty() || *line == "\r";
    if (is_blank && has_header) break;
    has_header |= !is_blank;
    if (const std::size_t at = lower_case(*line).rfind(length_header); at != std::string::npos)
      length = parse_number<std::size_t>(trimmed(std::string_view(*line).substr(at + length_header.size())));
  }
  if (!length || *length > max_content_length)
    return Result<Json>(fail(codes::usage, "the message has no Content-Length, or is too long"));

  std::string content(*length, '\0');
  for (std::span<char> rest = content; !rest.empty();) {
    const std::size_t size = platform::read_standard_input(rest);
    if (size == 0) return std::nullopt;
    rest = rest.subspan(size);
  }
  return parse_content(content);
}

void send_result(const Json& id, Json result) { send_message({{"id", id}, {"result", std::move(result)}}); }

void send_error(const Json& id, ErrorCode code, const std::string& message) {
  send_message({{"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}});
}

void send_notification(std::string_view method, Json params) {
  send_message({{"method", method}, {"params", std::move(params)}});
}

void send_request(std::string_view method) {
  static std::atomic<std::int64_t> last_id = 0;
  send_message({{"id", ++last_id}, {"method", method}});
}

void log_message(const std::string& message) {
  send_notification("window/logMessage", {{"type", MessageType::warning}, {"message", message}});
}

void show_message(MessageType type, const std::string& message) {
  send_notification("window/showMessage", {{"type", type}, {"message", message}});
}

}  // namespace kiln::lsp
