#include "tools/kiln/lsp/variant_menu.hpp"

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/pack/variants.hpp"

namespace kiln::lsp {
namespace {

Json value_or_null(const std::optional<std::string>& value) { return value ? Json(*value) : Json(); }

/// With a value for every axis.
VariantChoice chosen_values(const ProjectShader& shader, const Workspace& workspace) {
  const std::vector<VariantAxis>& axes = shader.source.record.axes;
  const std::vector<std::size_t> digits = pack::digits_of(axes, workspace.variant_of(shader));
  VariantChoice choice;
  for (std::size_t at = 0; at < axes.size(); ++at) choice[axes[at].name] = axes[at].values[digits[at]];
  return choice;
}

Json select_action(const std::string& title, Json argument, const Document& document) {
  argument["uri"] = document.uri;
  Json command{
      {"title", title}, {"command", select_command}, {"arguments", Json::array({std::move(argument)})}};
  return {{"title", title}, {"kind", "source"}, {"command", std::move(command)}};
}

}  // namespace

Json variant_menu(const Document& document, const Workspace& workspace) {
  Json menu{{"shader", nullptr}, {"shaders", Json::array()}, {"axes", Json::array()}};
  const ProjectShader* shader = document.shader();
  if (shader == nullptr) return menu;
  const std::vector<std::string> labels = document.shader_labels();
  menu["shaders"] = labels;
  for (std::size_t at = 0; at < labels.size(); ++at) {
    if (document.uses->shaders[at].get() == shader) menu["shader"] = labels[at];
  }
  const VariantChoice chosen = chosen_values(*shader, workspace);
  for (const VariantAxis& axis : shader->source.record.axes) {
    Json& one = menu["axes"].emplace_back();
    one["name"] = axis.name;
    one["chosen"] = value_or_null(chosen.at(axis.name));
    for (const std::optional<std::string>& value : axis.values) one["values"].push_back(value_or_null(value));
  }
  return menu;
}

Json variant_actions(const Document& document, const Workspace& workspace) {
  Json actions = Json::array();
  const ProjectShader* shader = document.shader();
  if (shader == nullptr) return actions;
  const VariantChoice chosen = chosen_values(*shader, workspace);
  for (const VariantAxis& axis : shader->source.record.axes) {
    VariantChoice other = chosen;
    for (const std::optional<std::string>& value : axis.values) {
      other[axis.name] = value;
      if (other == chosen || shader->excludes(shader->variant_of(other))) continue;
      Json argument;
      argument["variant"][axis.name] = value_or_null(value);
      const std::string title = fmt::format("Variant: {}{}", axis.name, value ? '=' + *value : " undefined");
      actions.push_back(select_action(title, std::move(argument), document));
    }
  }
  const std::vector<std::string> labels = document.shader_labels();
  for (std::size_t at = 0; at < labels.size(); ++at) {
    if (document.uses->shaders[at].get() != shader)
      actions.push_back(select_action("Shader: " + labels[at], {{"shader", labels[at]}}, document));
  }
  return actions;
}

Result<void> select_variant(const Json& argument, Workspace& workspace) {
  Document* document = workspace.find(argument.at("uri").get<std::string>());
  if (document == nullptr) return fail(codes::usage, "the document is not open");
  VariantChoice choice;
  for (const auto& axis : json_at(argument, "/variant").items()) {
    const Json& value = axis.value();
    std::optional<std::string>& chosen = choice[axis.key()];
    if (!value.is_null()) chosen = value.is_number() ? value.dump() : value.get<std::string>();
  }
  const Json& shader = json_at(argument, "/shader");
  return workspace.select(*document, shader.is_null() ? "" : shader.get<std::string>(), choice);
}

}  // namespace kiln::lsp
