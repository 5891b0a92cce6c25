// JSON that remembers its lines and the order of its keys, which nlohmann's own values do not do cheaply.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>

namespace kiln::graph {

struct Json {
  /// `other` is null, or an integer that a double cannot hold.
  enum class Form : std::uint8_t { other, boolean, number, string, array, object };

  Form form = Form::other;
  std::uint32_t line = 0;
  double number = 0;
  /// In the enclosing object.
  std::string key;
  /// A string's contents, or any other scalar's spelling.
  std::string text;
  std::vector<Json> items;
};

/// Errors name no file.
[[nodiscard]] Result<Json> parse_json(std::string_view text);

/// On one line.
[[nodiscard]] std::string spell_json(const Json& value);
[[nodiscard]] std::string quote_json(std::string_view text);

}  // namespace kiln::graph
