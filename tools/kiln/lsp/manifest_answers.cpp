// Completion and hover in a kiln.toml. All that they know comes from assets/kiln.schema.json.
#include <algorithm>
#include <array>

#include "tools/kiln/lsp/questions.hpp"
#include "tools/kiln/lsp/workspace/toml_place.hpp"

namespace kiln::lsp {
namespace {

/// A value may fit any of them.
using Schemas = std::vector<const Json*>;

const Json& manifest_schema() {
  static const Json schema = Json::parse(
#include "generated/manifest_schema.inc"
  );
  return schema;
}

/// Adds it, and those that it refers to or allows in a list.
void add_schema(const Json& schema, Schemas& schemas) {
  if (!schema.is_object() || std::ranges::count(schemas, &schema) != 0) return;
  schemas.push_back(&schema);
  if (schema.contains("$ref"))
    add_schema(json_at(manifest_schema(), schema["$ref"].get<std::string>().substr(1).c_str()), schemas);
  add_schema(json_at(schema, "/items"), schemas);
  for (const Json& choice : json_at(schema, "/anyOf")) add_schema(choice, schemas);
}

Schemas schemas_at(const std::vector<std::string>& keys) {
  Schemas schemas{&manifest_schema()};
  for (const std::string& key : keys) {
    Schemas inner;
    for (const Json* schema : schemas) {
      const Json& known = json_at(*schema, "/properties");
      add_schema(known.contains(key) ? known[key] : json_at(*schema, "/additionalProperties"), inner);
    }
    schemas = std::move(inner);
  }
  return schemas;
}

bool allows_type(const Schemas& schemas, const char* type) {
  return std::ranges::any_of(schemas, [&](const Json* schema) {
    const Json& types = json_at(*schema, "/type");
    return std::ranges::count(types, Json(type)) != 0;
  });
}

std::string description_in(const Schemas& schemas) {
  const auto found =
      std::ranges::find_if(schemas, [](const Json* schema) { return schema->contains("description"); });
  return found != schemas.end() ? (*found)->at("description").get<std::string>() : "";
}

/// What to insert, with its description.
std::map<std::string, std::string> keys_for(const TomlPlace& place) {
  std::map<std::string, std::string> keys;
  for (const Json* table : schemas_at(place.keys)) {
    for (const auto& property : json_at(*table, "/properties").items()) {
      Schemas value;
      add_schema(property.value(), value);
      if (place.kind == TomlPlace::Kind::key || allows_type(value, "object"))
        keys.emplace(property.key(), description_in(value));
    }
  }
  return keys;
}

std::map<std::string, std::string> values_for(const TomlPlace& place) {
  const Schemas schemas = schemas_at(place.keys);
  std::map<std::string, std::string> values;
  if (!place.is_in_quotes && allows_type(schemas, "boolean")) values = {{"true", ""}, {"false", ""}};
  for (const Json* schema : schemas) {
    for (const char* list : {"/enum", "/examples"}) {
      for (const Json& value : json_at(*schema, list)) {
        if (!place.is_in_quotes) values.emplace(value.dump(), "");
        if (place.is_in_quotes && value.is_string()) values.emplace(value.get<std::string>(), "");
      }
    }
  }
  return values;
}

Result<Json> complete_manifest(const Question& question) {
  constexpr int property_kind = 10;
  constexpr int value_kind = 12;
  const std::size_t offset = question.offset();
  const TomlPlace place = toml_place_after(std::string_view(question.text->bytes()).substr(0, offset));
  Json items = Json::array();
  if (place.kind == TomlPlace::Kind::none) return items;
  const bool is_value = place.kind == TomlPlace::Kind::value;
  const Json range = question.range_of({offset - place.word.size(), offset});
  for (const auto& [text, description] : is_value ? values_for(place) : keys_for(place)) {
    items.push_back({{"label", text},
                     {"kind", is_value ? value_kind : property_kind},
                     {"textEdit", {{"range", range}, {"newText", text}}}});
    if (!description.empty()) items.back()["documentation"] = description;
  }
  return items;
}

Result<Json> hover_in_manifest(const Question& question) {
  const std::string_view text = question.text->bytes();
  std::size_t end = question.offset();
  while (end < text.size() && is_bare_key_character(text[end])) ++end;
  TomlPlace place = toml_place_after(text.substr(0, end));
  if (place.kind != TomlPlace::Kind::key && place.kind != TomlPlace::Kind::header) return Json();
  place.keys.push_back(place.word);
  const std::string description = description_in(schemas_at(place.keys));
  if (place.word.empty() || description.empty()) return Json();
  return Json{{"contents", Markup(question.client).prose(description).json()},
              {"range", question.range_of({end - place.word.size(), end})}};
}

}  // namespace

std::span<const Answerer> manifest_answerers() {
  static constexpr auto answerers = std::to_array<Answerer>({
      {"textDocument/completion", Needs::document, complete_manifest},
      {"textDocument/hover", Needs::document, hover_in_manifest},
  });
  return answerers;
}

}  // namespace kiln::lsp
