#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/spelling.hpp"
#include "shadergen/frontends/external/external.hpp"
#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/parse.hpp"

namespace kiln::project {
namespace {

std::vector<std::string> read_strings(Table& table, std::string_view key) {
  std::vector<std::string> strings;
  const toml::node* node = table.find(key);
  if (node == nullptr) return strings;
  const toml::array* list = node->as_array();
  if (list == nullptr || !(list->empty() || list->is_homogeneous(toml::node_type::string))) {
    table.fault(*node, fmt::format("'{}' must be a list of strings, such as [\"a\", \"b\"]", key));
    return strings;
  }
  for (const toml::node& item : *list) strings.push_back(item.as_string()->get());
  return strings;
}

/// One value, or a list of them.
std::vector<std::string> read_macro_values(Table& table, std::string_view name, const toml::node& node) {
  std::vector<std::string> values;
  for (const toml::node* item : items_of(node)) values.push_back(table.define_value(name, *item));
  return values;
}

Result<VariantAxis> read_axis(Table& table, const std::string& name, const toml::node& node) {
  if (!node.is_table()) return make_axis(name, read_macro_values(table, name, node), false);
  std::vector<std::string> values;
  std::optional<std::string> default_value;
  bool optional = false;
  table.enter(node, "the variant axis " + name, [&](Table& axis) {
    axis.read("optional", optional);
    if (const toml::node* list = axis.find("values")) values = read_macro_values(axis, name, *list);
    if (const toml::node* given = axis.find("default")) default_value = axis.define_value(name, *given);
  });
  return make_axis(name, std::move(values), optional, std::move(default_value));
}

Exclusion read_exclusion(Table& table, const toml::table& conditions, std::span<const VariantAxis> axes) {
  Exclusion rule;
  for (const auto& [name, node] : conditions) {
    Condition& condition = rule.emplace_back(Condition{.axis = std::string(name.str())});
    const VariantAxis* axis = find_named(axes, condition.axis);
    if (axis != nullptr && !axis->default_value && node.is_boolean()) {
      condition.if_defined = node.as_boolean()->get();
      if (!condition.if_defined) condition.values.emplace_back();
    } else {
      for (std::string& value : read_macro_values(table, name.str(), node))
        condition.values.emplace_back(std::move(value));
    }
  }
  return rule;
}

void read_variants(Table& table, ShaderSpec& shader) {
  ShaderBuild& build = shader.build;
  table.for_each("variants", [&](const std::string& name, const toml::node& node) {
    Result<VariantAxis> axis = read_axis(table, name, node);
    if (!axis) return table.fault(node, axis.error().front().message);
    if (has_named(shader.defines, name))
      return table.fault(node, fmt::format("{} is among both the defines and the variants", name));
    build.axes.push_back(std::move(*axis));
    if (pack::combinations_of(build.axes) <= pack::max_combinations) return;
    table.fault(node, fmt::format("the variants make more than {} combinations", pack::max_combinations));
    build.axes.clear();
  });
  const toml::node* rules = table.find("exclude");
  if (rules == nullptr) return;
  if (!rules->is_array() || !(rules->as_array()->empty() || rules->is_array_of_tables()))
    return table.fault(*rules, "'exclude' must be a list of tables, such as [{ FOG = 1, QUALITY = 0 }]");
  for (const toml::node& node : *rules->as_array()) {
    build.exclusions.push_back(read_exclusion(table, *node.as_table(), build.axes));
    if (const Result<void> checked = check_exclusion(build.exclusions.back(), build.axes); !checked)
      table.fault(node, checked.error().front().message);
  }
}

void read_compiler_choice(Table& table, const BuildSettings& settings, ExternalCompiler& compiler) {
  Mention name;
  if (!table.read("compiler", name)) return table.forbid({"arguments"}, "to a shader without a 'compiler'");
  const std::vector<std::string> arguments = read_strings(table, "arguments");
  const CompilerSpec* declared = find_named(settings.compilers, name.name);
  if (declared == nullptr) {
    return table.fault("compiler", fmt::format("there is no [compilers.{}]{}", name.name,
                                               suggest(name.name, names_of(settings.compilers))));
  }
  compiler = declared->compiler;
  if (!check_command(compiler.command)) return;
  compiler.command.insert(compiler.command.end(), arguments.begin(), arguments.end());
  if (const Result<void> checked = check_command(compiler.command); !checked)
    table.fault("arguments", checked.error().front().message);
}

void read_source_settings(Table& table, const std::filesystem::path& folder, SourceSettings& settings) {
  if (Mention file; table.read_path("preamble", file))
    settings.preamble_file = platform::joined(folder, utf8_path(file.name));
  if (SourceLanguage language{};
      table.choose("language", language, {"glsl", "hlsl", "slang", "vulkan", "opengl"}))
    settings.language = language;
}

void read_entry_point(Table& table, SourceSettings& settings) {
  if (Mention name; table.read("entry_point", name)) settings.entry_point = name.name;
  if (Mention name; table.read("stage", name)) {
    settings.stage = hlsl::stage_of_word(name.name);
    if (!settings.stage)
      table.fault("stage", fmt::format("'{}' is no stage, as vertex, fragment and compute are", name.name));
  }
}

void read_bake_table(Table& table, BuildSettings& settings) {
  table.read("keep_names", settings.keep_names);
  table.read("optimize", settings.optimize);
  Mention environment{"vulkan1.3"};
  Mention spirv;
  bool scalar = false;
  const std::array given{table.read("target_env", environment), table.read("target_spv", spirv),
                         table.read("scalar_block_layout", scalar)};
  if (given == std::array<bool, 3>{}) return;
  Result<Target> target = parse_target(environment.name, spirv.name);
  if (!target) return table.fault(target.error().front().message);
  target->scalar_block_layout = scalar;
  settings.target = std::move(*target);
}

}  // namespace

void read_build_settings(Table& root, Description& scene) {
  BuildSettings& settings = scene.build;
  const std::filesystem::path folder = scene.file.parent_path();
  std::vector<Mention> include_dirs;
  root.read_path("include_dirs", include_dirs);
  for (const Mention& dir : include_dirs)
    settings.include_dirs.push_back(platform::joined(folder, utf8_path(dir.name)));
  read_source_settings(root, folder, settings.source);
  root.enter_each("compilers", [&](const std::string& name, Table& table) {
    settings.compilers.push_back({name, {read_strings(table, "command"), folder}});
    if (const Result<void> checked = check_command(settings.compilers.back().compiler.command); !checked)
      table.fault("command", checked.error().front().message);
  });
  root.enter("bake", "[bake]", [&](Table& table) { read_bake_table(table, settings); });
}

void read_shader_build(Table& table, const Description& scene, ShaderSpec& shader) {
  shader.build.source = scene.build.source;
  read_source_settings(table, scene.file.parent_path(), shader.build.source);
  read_entry_point(table, shader.build.source);
  read_variants(table, shader);
  read_compiler_choice(table, scene.build, shader.build.compiler);
}

Stage stage_in_pass(const PassSpec& pass, std::size_t position) {
  if (pass.kind == PassKind::compute) return Stage::compute;
  if (pass.kind == PassKind::draw && !pass.has_surface_vertices && position == 0) return Stage::vertex;
  if (pass.has_task && position == 0) return Stage::task;
  return pass.kind == PassKind::mesh && position == (pass.has_task ? 1 : 0) ? Stage::mesh : Stage::fragment;
}

SourceSettings settings_in_pass(const PassSpec& pass, std::size_t position) {
  const ShaderSpec& shader = pass.shaders[position];
  SourceSettings settings = shader.build.source;
  if (settings.stage || !settings.is_hlsl_or_slang(shader.file, shader.build.compiler)) return settings;
  settings.stage = stage_in_pass(pass, position);
  return settings;
}

}  // namespace kiln::project
