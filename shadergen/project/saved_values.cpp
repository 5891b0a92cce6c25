#include "shadergen/project/saved_values.hpp"

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/parse.hpp"

namespace kiln::project {
namespace {

/// A file with no camera and no textures stays version 1, which earlier releases read too.
constexpr std::int64_t newest_values_version = 2;

/// toml++ spells a key only as part of a table.
std::string toml_key(const std::string& name) {
  const std::string entry = to_toml(toml::table{{name, 0}});
  return entry.substr(0, entry.rfind(" = "));
}

/// toml++ would print 0.1 with 17 digits.
std::string toml_numbers(const std::vector<double>& numbers) {
  std::string list;
  // A line that is too long could not be read back.
  constexpr std::size_t per_line = 16;
  for (std::size_t at = 0; at < numbers.size(); ++at)
    list += fmt::format("{}{}", at == 0 ? "" : at % per_line == 0 ? ",\n  " : ", ", numbers[at]);
  return numbers.size() == 1 ? list : fmt::format("[{}]", list);
}

/// False stands for an undefined macro, as it does in a shader's `exclude`.
std::string toml_variant(const std::optional<std::string>& value) {
  return value ? to_toml(toml::value(*value)) : "false";
}

template <class Map, class Format>
std::string toml_table(std::string_view kind, const std::string& pass, const Map& entries,
                       const Format& format) {
  std::string text = entries.empty() ? "" : fmt::format("\n[{}.{}]\n", kind, toml_key(pass));
  for (const auto& [name, value] : entries) text += fmt::format("{} = {}\n", toml_key(name), format(value));
  return text;
}

std::string toml_camera(const CameraPose& pose) {
  std::string text = fmt::format("\n[camera]\ntarget = {}\ndistance = {}\nyaw = {}\npitch = {}\n",
                                 toml_numbers({pose.target.begin(), pose.target.end()}), pose.distance,
                                 pose.yaw, pose.pitch);
  if (!pose.model.empty()) text += fmt::format("model = {}\n", to_toml(toml::value(pose.model)));
  return text;
}

std::string toml_texture(const ChosenTexture& texture) {
  const std::string file = to_toml(toml::value(to_utf8(texture.file)));
  return texture.srgb ? fmt::format("{{ file = {}, srgb = {} }}", file, *texture.srgb) : file;
}

std::string toml_textures(const ChosenTextures& textures) {
  std::map<std::string, std::map<std::string, ChosenTexture>> by_pass;
  for (const auto& [sampler, texture] : textures) by_pass[sampler.pass][sampler.name] = texture;
  std::string text;
  for (const auto& [pass, chosen] : by_pass) text += toml_table("textures", pass, chosen, toml_texture);
  return text;
}

ChosenTexture read_saved_texture(Table& pass, const std::string& sampler, const toml::node& node) {
  ChosenTexture texture{.line = line_of(node)};
  Mention file;
  if (node.is_table()) {
    pass.enter(node, "a texture", [&](Table& table) {
      table.read_path("file", file);
      if (!table.has("file")) table.fault(fmt::format("the texture of '{}' needs a 'file'", sampler));
      if (bool srgb = false; table.read("srgb", srgb)) texture.srgb = srgb;
    });
  } else {
    pass.read_path(sampler, file);
  }
  texture.file = utf8_path(file.name);
  return texture;
}

void read_saved_textures(Table& root, const std::string& pass, const toml::node& node,
                         ChosenTextures& textures) {
  root.enter(node, fmt::format("[textures.{}]", pass), [&](Table& table) {
    for (const auto& [key, value] : *node.as_table()) {
      const std::string sampler(key.str());
      textures[{pass, sampler}] = read_saved_texture(table, sampler, *table.find(sampler));
    }
  });
}

void read_saved_camera(Table& table, CameraPose& pose) {
  read_camera_pose(table, pose);
  if (Mention model; table.read("model", model)) pose.model = model.name;
}

void read_saved_parameters(Table& root, const toml::node& node, Tweaks& tweaks) {
  std::vector<ParameterSpec> parameters;
  root.read_parameters(node, parameters);
  for (ParameterSpec& parameter : parameters) {
    tweaks.parameters[parameter.name] = std::move(parameter.value);
    tweaks.lines[parameter.name] = parameter.line;
  }
}

void read_saved_variants(Table& root, const toml::node& node, Tweaks& tweaks) {
  if (!node.is_table()) return root.fault(node, "a pass's variants must be a table of macros and values");
  for (const auto& [key, value] : *node.as_table()) {
    const std::string name(key.str());
    const bool is_undefined = value.is_boolean() && !value.as_boolean()->get();
    tweaks.choices.variants[name] =
        is_undefined ? std::nullopt : std::optional(root.define_value(name, value));
    tweaks.lines[name] = line_of(value);
  }
}

void read_saved_constants(Table& root, const toml::node& node, Tweaks& tweaks, Faults& faults) {
  if (!node.is_table()) return root.fault(node, "a pass's constants must be a table of names and numbers");
  std::vector<ParameterSpec> constants;
  root.read_parameters(node, constants);
  for (const ParameterSpec& constant : constants) {
    if (constant.value.size() == 1) {
      tweaks.choices.constants[constant.name] = constant.value[0];
    } else {
      faults.add(codes::scene_value, constant.line,
                 fmt::format("the constant '{}' must be one number", constant.name));
    }
  }
}

}  // namespace

bool is_scene_file(const std::filesystem::path& file) { return lower_case_extension(file) == ".toml"; }

std::filesystem::path saved_values_file(const std::filesystem::path& scene_or_shader) {
  std::filesystem::path file = scene_or_shader;
  if (is_scene_file(file)) file.replace_extension();
  return file += ".values.toml";
}

std::filesystem::path path_to_save(const std::filesystem::path& picture,
                                   const std::filesystem::path& saved_values) {
  const std::filesystem::path file = platform::absolute_path(picture);
  const std::filesystem::path folder = platform::absolute_path(saved_values).parent_path();
  std::filesystem::path way =
      platform::relative_path(platform::normal_path(file), platform::normal_path(folder));
  // The system takes ".." from where a link leads, and not from where it stands.
  if (!platform::is_same_file(folder / way, file) && platform::is_present(file))
    way = platform::relative_path(platform::real_path(file), platform::real_path(folder));
  return way.empty() ? file : way;
}

Result<SavedValues> parse_saved_values(std::string_view text, const std::filesystem::path& file) {
  Faults faults{to_utf8(file)};
  SavedValues values;
  const auto tweaks_of = [&](const std::string& pass, const toml::node& node) -> Tweaks& {
    return values.passes.try_emplace(pass, Tweaks{.line = line_of(node)}).first->second;
  };
  Table::read_document(text, newest_values_version, faults, [&](Table& root) {
    root.for_each("passes", [&](const std::string& pass, const toml::node& node) {
      read_saved_parameters(root, node, tweaks_of(pass, node));
    });
    root.for_each("variants", [&](const std::string& pass, const toml::node& node) {
      read_saved_variants(root, node, tweaks_of(pass, node));
    });
    root.for_each("constants", [&](const std::string& pass, const toml::node& node) {
      read_saved_constants(root, node, tweaks_of(pass, node), faults);
    });
    root.for_each("textures", [&](const std::string& pass, const toml::node& node) {
      read_saved_textures(root, pass, node, values.textures);
    });
    root.enter("camera", "[camera]",
               [&](Table& table) { read_saved_camera(table, values.camera.emplace()); });
  });
  return faults.unless_any(std::move(values));
}

std::string format_saved_values(const SavedValues& values) {
  std::string text = fmt::format(
      "# Values saved by Kiln, which rewrites this file. They override the scene's own.\nversion = {}\n",
      values.camera || !values.textures.empty() ? newest_values_version : 1);
  if (values.camera) text += toml_camera(*values.camera);
  for (const auto& [pass, tweaks] : values.passes) {
    text += toml_table("passes", pass, tweaks.parameters, toml_numbers);
    text += toml_table("variants", pass, tweaks.choices.variants, toml_variant);
    text += toml_table("constants", pass, tweaks.choices.constants,
                       [](double value) { return toml_numbers({value}); });
  }
  return text + toml_textures(values.textures);
}

}  // namespace kiln::project
