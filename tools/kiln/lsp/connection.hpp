// JSON-RPC on standard input and output, framed as the Language Server Protocol has it.
#pragma once

#include <optional>

#include <kiln/result.hpp>

#include "tools/kiln/lsp/json.hpp"

namespace kiln::lsp {

enum class ErrorCode : std::int32_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  not_initialized = -32002,
  cancelled = -32800,
  content_modified = -32801,
  request_failed = -32803,
};

enum class MessageType : std::uint8_t { error = 1, warning = 2, info = 3 };

/// Waits for the next message. After a malformed one it goes on at the next Content-Length. Nothing at the
/// end of the input.
[[nodiscard]] std::optional<Result<Json>> read_message();

// Any thread but the one that reads may call these. The first call blocks that thread's signals.

void send_result(const Json& id, Json result);
void send_error(const Json& id, ErrorCode code, const std::string& message);
void send_notification(std::string_view method, Json params);
/// For those that have no parameters, and whose answer says nothing.
void send_request(std::string_view method);

void log_message(const std::string& message);
void show_message(MessageType type, const std::string& message);

}  // namespace kiln::lsp
