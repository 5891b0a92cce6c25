#pragma once

#include <nlohmann/json.hpp>

namespace kiln::lsp {

using Json = nlohmann::json;

/// The value at a JSON pointer such as "/general/positionEncodings". Null if there is none.
[[nodiscard]] inline const Json& json_at(const Json& json, const char* pointer) {
  static const Json none;
  const Json::json_pointer path(pointer);
  return json.contains(path) ? json.at(path) : none;
}

[[nodiscard]] inline bool is_true(const Json& json, const char* pointer) {
  const Json& value = json_at(json, pointer);
  return value.is_boolean() && value.get<bool>();
}

}  // namespace kiln::lsp
