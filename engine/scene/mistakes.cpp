#include "engine/scene/mistakes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/member_values.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/scene/chosen_textures.hpp"
#include "engine/scene/materials.hpp"
#include "engine/scene/unfed_names.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/source_names.hpp"

namespace kiln::scene {
namespace {

void add_member_paths(std::span<const Member> members, const std::string& prefix,
                      std::vector<std::string>& paths) {
  for (const Member& member : members) {
    std::string path = prefix + member.name;
    for (std::size_t dimension = 0; dimension < member.array.size(); ++dimension) path += "[0]";
    if (member.members.empty()) paths.push_back(path);
    add_member_paths(member.members, path + ".", paths);
  }
}

std::vector<const Member*> members_named(const Plan& plan, std::string_view name) {
  std::vector<const Member*> found;
  for (const auto& [block, members] : plan.value_blocks()) {
    const std::string prefix = std::string(block) + '.';
    std::optional<MemberPlace> place = find_member(members, name);
    if (!place && name.starts_with(prefix)) place = find_member(members, name.substr(prefix.size()));
    if (place) found.push_back(place->member);
  }
  return found;
}

void erase_names(const std::string& name, std::span<const Member> members, DeclaredNames::Set& names) {
  names.erase(name);
  for (const Member& member : members) erase_names(member.name, member.members, names);
}

class MistakeFinder {
 public:
  MistakeFinder(const LoadedScene& loaded, std::span<const Pass> passes, CompileOptions options)
      : loaded_(loaded), passes_(passes), options_(std::move(options)) {
    const std::vector<std::filesystem::path>& folders = scene_.build.include_dirs;
    options_.include_dirs.insert(options_.include_dirs.end(), folders.begin(), folders.end());
  }

  Diagnostics run() {
    for (const Pass& pass : passes_) {
      for (const Link& link : pass.spec->links) check_link(link, pass);
      for (const ParameterSpec& parameter : pass.spec->parameters) check_parameter(parameter, pass);
      for (const Define& define : pass.spec->defines) check_pass_define(define, pass);
      check_defaults(pass);
    }
    for (const ParameterSpec& parameter : scene_.parameters) check_scene_parameter(parameter);
    for (const Define& define : options_.defines) check_axis_spelling(define, passes_, 0);

    faults_.file = to_utf8(scene_.saved_values);
    for (const auto& [name, tweaks] : loaded_.saved.passes) check_saved(name, tweaks);
    for (const auto& [sampler, texture] : loaded_.textures) check_texture(sampler, texture);
    return std::move(faults_.found);
  }

  /// Another variant may have it, and so may a graph whose node is not linked now.
  bool may_have_sampler(const PassSampler& sampler) {
    const Pass* pass = pass_named(sampler.pass);
    if (pass == nullptr) return false;
    if (has_named(samplers_of(loaded_, *pass, {}), sampler.name)) return true;
    std::vector<ShaderSpec> graphs;
    for (const std::filesystem::path& file : pass->pipeline->status().files) {
      if (graph::is_graph_file(file)) graphs.push_back({.file = file});
    }
    const DeclaredNames& names = names_in(*pass);
    return names.is_in_some_variant(sampler.name, names.globals) ||
           scan_names(graphs, options_).mentioned.contains(sampler.name);
  }

 private:
  [[nodiscard]] const Pass* pass_named(const std::string& name) const {
    const auto pass = std::ranges::find(passes_, name, [](const Pass& one) { return one.spec->name; });
    return pass != passes_.end() ? &*pass : nullptr;
  }

  const DeclaredNames& names_in(const Pass& pass) {
    const auto [entry, is_new] = names_.try_emplace(&pass);
    DeclaredNames& names = entry->second;
    if (!is_new) return names;
    names = scan_names(pass.spec->shaders, options_);
    // The optimizer drops a resource that this variant does not use.
    DeclaredNames::Set dropped = names.resources;
    for (const PassSlot& slot : pass.plan->slots)
      erase_names(slot.binding.name, slot.binding.members, dropped);
    for (const PushConstants& block : pass.plan->push_constants)
      erase_names(block.name, block.members, dropped);
    names.conditional.merge(dropped);
    // Shadertoy's dialect declares these itself.
    if (pass.plan->dialect == PassDialect::shadertoy) {
      for (const std::string_view channel : toy_channels) {
        names.globals.emplace(channel);
        names.conditional.emplace(channel);
      }
    }
    return names;
  }

  void check_link(const Link& link, const Pass& pass) {
    const std::string name = link.is_listed ? link.name.substr(0, link.name.rfind('[')) : link.name;
    const std::set<std::string>& references = pass.plan->addresses.names;
    if (references.contains(name)) return;
    std::vector<std::string> valid(references.begin(), references.end());
    for (const PassSlot& slot : pass.plan->slots) {
      if (slot.binding.type == DescriptorType::uniform_buffer) continue;
      for (const Binding& declared : slot.declarations) {
        for (std::uint32_t element = 0; element < std::max(slot.binding.count, 1U); ++element) {
          const std::vector<std::string> names = names_for(declared, element);
          if (std::ranges::count(names, name) != 0) return;
          valid.insert(valid.end(), names.begin() + (slot.binding.count > 1 ? 0 : 1), names.end());
        }
      }
    }
    const DeclaredNames& names = names_in(pass);
    if (names.is_in_some_variant(name, names.globals) || names.is_in_some_variant(name, names.members))
      return;
    faults_.add(
        codes::scene_unused_name, link.resource.line,
        fmt::format("the pass's shaders have no image or buffer named '{}'{}", name, suggest(name, valid)));
  }

  /// The compiler only warns of a @default that cannot count, but the picture is then drawn with zeros.
  void check_defaults(const Pass& pass) {
    for (const Shader& shader : pass.pipeline->status().shaders) {
      for (const Diagnostic& warning : shader.warnings) {
        if (warning.code != codes::parameter_default) continue;
        faults_.found.push_back({Severity::error, warning.code,
                                 "this line's @default does not count, so the picture would be wrong",
                                 warning.file, warning.line});
      }
    }
  }

  void check_count(const ParameterSpec& parameter, const Plan& plan) {
    for (const Member* member : members_named(plan, parameter.name)) {
      const std::size_t count = std::size_t{member->type.rows} * member->type.columns;
      if (parameter.value.size() == count) continue;
      return faults_.add(codes::scene_value, parameter,
                         fmt::format("the {} '{}' takes {} number{}, and is given {}", member->type.name,
                                     parameter.name, count, count == 1 ? "" : "s", parameter.value.size()));
    }
  }

  void check_parameter(const ParameterSpec& parameter, const Pass& pass) {
    check_count(parameter, *pass.plan);
    if (!reaches(parameter, {&pass, 1})) report_unused(parameter, {&pass, 1});
  }

  void check_scene_parameter(const ParameterSpec& parameter) {
    for (const Pass& pass : passes_) {
      if (!has_named(pass.spec->parameters, parameter.name)) check_count(parameter, *pass.plan);
    }
    if (!reaches(parameter, passes_) && !is_for_idle_shader(parameter)) report_unused(parameter, passes_);
  }

  bool reaches(const ParameterSpec& parameter, std::span<const Pass> passes) {
    const auto has_it = [&](const Pass& pass) { return has_member(*pass.plan, parameter.name); };
    const auto may_have_it = [&](const Pass& pass) {
      const DeclaredNames& names = names_in(pass);
      return names.is_in_some_variant(parameter.name, names.members) ||
             (pass.plan->upside_down && names.is_in_some_variant(parameter.name, names.resources));
    };
    return parameter.may_be_unused || std::ranges::any_of(passes, has_it) ||
           std::ranges::any_of(passes, may_have_it);
  }

  /// A shader that no pass draws with still takes the scene's parameters in its tests.
  [[nodiscard]] bool is_for_idle_shader(const ParameterSpec& parameter) const {
    std::vector<ShaderSpec> idle = scene_.shaders;
    for (const PassSpec& pass : scene_.passes)
      std::erase_if(idle, [&](const ShaderSpec& one) { return has_named(pass.shaders, one.name); });
    return scan_names(idle, options_).members.contains(last_name_in(parameter.name));
  }

  void report_unused(const ParameterSpec& parameter, std::span<const Pass> passes) {
    const std::string& name = parameter.name;
    std::vector<std::string> valid;
    for (const Pass& pass : passes) {
      for (const auto& [block, members] : pass.plan->value_blocks()) {
        const std::string prefix = std::string(block) + '.';
        add_member_paths(members, name.starts_with(prefix) ? prefix : "", valid);
      }
    }
    const auto part = std::ranges::find_if(valid, [&](const std::string& path) {
      return path.starts_with(name + '[') || path.starts_with(name + '.');
    });
    if (part != valid.end()) {
      return faults_.add(
          codes::scene_unused_name, parameter,
          fmt::format("'{}' is an array or a struct: set each part of it, such as \"{}\"", name, *part));
    }
    faults_.add(
        codes::scene_unused_name, parameter,
        fmt::format("no uniform or push-constant member is named '{}'{}", name, suggest(name, valid)));
  }

  void check_pass_define(const Define& define, const Pass& pass) {
    const std::vector<VariantAxis>& axes = pass.pipeline->key().axes;
    if (!has_named(axes, define.name)) return check_axis_spelling(define, {&pass, 1}, pass.spec->line);
    if (!has_axis_value(axes, define.name, define.value))
      report_variant(pass, define.name, define.value, pass.spec->line);
  }

  /// A macro that nothing reads is harmless, unless it was meant to choose a variant.
  void check_axis_spelling(const Define& define, std::span<const Pass> passes, std::uint32_t line) {
    std::vector<std::string> axes;
    for (const Pass& pass : passes)
      std::ranges::copy(names_of(pass.pipeline->key().axes), back_inserter(axes));
    const auto is_meant = [&](const std::string& axis) { return is_near_miss(define.name, axis); };
    const auto reads_it = [&](const Pass& pass) { return names_in(pass).mentioned.contains(define.name); };
    if (std::ranges::count(axes, define.name) != 0 || std::ranges::none_of(axes, is_meant) ||
        std::ranges::any_of(passes, reads_it)) {
      return;
    }
    faults_.add(codes::scene_unused_name, line,
                fmt::format("no variant or macro of the shaders is named '{}'{}", define.name,
                            suggest(define.name, axes)));
  }

  void report_variant(const Pass& pass, const std::string& axis, const std::optional<std::string>& value,
                      std::uint32_t line) {
    faults_.add(codes::scene_unused_name, line,
                fmt::format("the pass '{}' has no variant in which {} is {}", pass.spec->name, axis,
                            value ? '"' + *value + '"' : "undefined"));
  }

  /// Null, after reporting it, if the pass is gone.
  const Pass* saved_pass(const std::string& name, std::uint32_t line) {
    if (const Pass* pass = pass_named(name)) return pass;
    faults_.add(
        codes::scene_unused_name, line,
        fmt::format("there is no pass '{}', so its saved values do not count; rename or delete them", name));
    return nullptr;
  }

  void check_texture(const PassSampler& sampler, const ChosenTexture& texture) {
    // As with a tweak, one that is not saved may outlive what it was for.
    if (texture.line == 0) return;
    const Pass* pass = saved_pass(sampler.pass, texture.line);
    if (pass == nullptr || may_have_sampler(sampler)) return;
    faults_.add(codes::scene_unused_name, texture.line,
                fmt::format("the pass '{}' has no sampler named '{}'{}", sampler.pass, sampler.name,
                            suggest(sampler.name, names_of(samplers_of(loaded_, *pass, {})))));
  }

  void check_saved(const std::string& pass_name, const Tweaks& tweaks) {
    const Pass* pass = saved_pass(pass_name, tweaks.line);
    if (pass == nullptr) return;
    for (const auto& [name, value] : tweaks.parameters)
      check_parameter({name, tweaks.lines.at(name), value}, *pass);
    for (const auto& [name, value] : tweaks.choices.variants) {
      if (!has_axis_value(pass->pipeline->key().axes, name, value))
        report_variant(*pass, name, value, tweaks.lines.at(name));
    }
    for (const auto& [name, value] : tweaks.choices.constants) check_constant(name, *pass, tweaks.line);
  }

  void check_constant(const std::string& name, const Pass& pass, std::uint32_t line) {
    std::vector<std::string> valid;
    for (const Shader& shader : pass.pipeline->status().shaders)
      std::ranges::transform(shader.reflection.spec_constants, back_inserter(valid), Choices::key_of);
    if (std::ranges::count(valid, name) != 0) return;
    // Another variant may have it, or the optimizer have dropped it.
    if (names_in(pass).globals.contains(name)) return;
    faults_.add(codes::scene_unused_name, line,
                fmt::format("the pass '{}' has no specialization constant named '{}'{}", pass.spec->name,
                            name, suggest(name, valid)));
  }

  const LoadedScene& loaded_;
  const Description& scene_ = loaded_.description;
  std::span<const Pass> passes_;
  CompileOptions options_;
  Faults faults_{to_utf8(scene_.file)};
  std::map<const Pass*, DeclaredNames> names_;
};

}  // namespace

Diagnostics find_mistakes(const LoadedScene& loaded, std::span<const Pass> passes, CompileOptions options) {
  Diagnostics found;
  for (const Pass& pass : passes) std::ranges::copy(pass.plan->mistakes, back_inserter(found));
  for (const Pass& pass : passes) {
    if (!pass.spec->mesh.name.empty())
      add_once(found, find_omissions(loaded.assets.mesh(pass.spec->mesh.name), *pass.plan));
  }
  add_once(found, find_unfed_names(loaded, passes));
  std::ranges::copy(MistakeFinder(loaded, passes, std::move(options)).run(), back_inserter(found));
  const auto shows = [](const Pass& pass) {
    return std::ranges::count(pass.plan->written_images, picture_name) != 0;
  };
  if (const Description& scene = loaded.description; std::ranges::none_of(passes, shows)) {
    found.push_back(
        {scene.needs_picture ? Severity::error : Severity::warning, codes::scene_no_picture,
         scene.passes.empty()
             ? "it has no [[passes]], so there is nothing to show; to see one shader, name its file"
             : "no pass writes the image 'picture', so there is nothing to show",
         to_utf8(scene.file)});
  }
  return found;
}

ChosenTextures without_strays(ChosenTextures textures, const LoadedScene& loaded,
                              std::span<const Pass> passes, CompileOptions options) {
  MistakeFinder finder(loaded, passes, std::move(options));
  std::erase_if(textures, [&](const auto& chosen) {
    return !loaded.saved.textures.contains(chosen.first) && !finder.may_have_sampler(chosen.first);
  });
  return textures;
}

bool has_member(const Plan& plan, std::string_view path) { return !members_named(plan, path).empty(); }

}  // namespace kiln::scene
