// Where a cursor is in a TOML file that may be half typed. A parser gives nothing for such a file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::lsp {

struct TomlPlace {
  enum class Kind : std::uint8_t { none, header, key, value };

  Kind kind = Kind::none;
  /// From the top level to the table in which a key is typed, or to the key whose value is. Arrays add
  /// nothing.
  std::vector<std::string> keys;
  /// What has been typed of the key or the value, without its quote.
  std::string word;
  bool is_in_quotes = false;
};

/// `before` is the text up to the cursor.
[[nodiscard]] TomlPlace toml_place_after(std::string_view before);

[[nodiscard]] bool is_bare_key_character(char c);

}  // namespace kiln::lsp
