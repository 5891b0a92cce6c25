#include "engine/scene/description/saved_values.hpp"

#include <fmt/core.h>

#include "engine/scene/description/table.hpp"
#include "engine/scene/description/toml_text.hpp"
#include "shadergen/base/spelling.hpp"

namespace kiln::scene {
namespace {

std::string toml_key(const std::string& name) {
  constexpr std::string_view bare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
  return !name.empty() && name.find_first_not_of(bare) == std::string::npos ? name : toml_string(name);
}

std::string toml_numbers(const Parameters::Value& numbers) {
  std::string list;
  for (const double number : numbers) list += fmt::format("{}{}", list.empty() ? "" : ", ", number);
  return numbers.size() == 1 ? list : fmt::format("[{}]", list);
}

}  // namespace

bool is_scene_file(const std::filesystem::path& file) {
  return fold_name(file.extension().string()) == ".toml";
}

std::filesystem::path saved_values_file(const std::filesystem::path& scene_or_shader) {
  std::filesystem::path file = scene_or_shader;
  if (is_scene_file(file)) file.replace_extension();
  return file += ".values.toml";
}

Result<SavedValues> parse_saved_values(std::string_view text, const std::filesystem::path& file) {
  Faults faults{file.string()};
  SavedValues values;
  Table::read_document(text, faults, [&](Table& root) {
    root.for_each("passes", [&](const std::string& pass, const toml::node& node) {
      std::vector<Parameter> parameters;
      root.read_parameters(node, parameters);
      for (Parameter& parameter : parameters) values[pass][parameter.name] = std::move(parameter.value);
    });
  });
  return faults.unless_any(std::move(values));
}

std::string format_saved_values(const SavedValues& values) {
  std::string text =
      "# Values saved by Kiln, which rewrites this file. They override the scene's own.\nversion = 1\n";
  for (const auto& [pass, parameters] : values) {
    text += fmt::format("\n[passes.{}]\n", toml_key(pass));
    for (const auto& [name, value] : parameters)
      text += fmt::format("{} = {}\n", toml_key(name), toml_numbers(value));
  }
  return text;
}

}  // namespace kiln::scene
