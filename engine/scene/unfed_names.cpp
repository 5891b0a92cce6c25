#include "engine/scene/unfed_names.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/scene/builtin_uniforms.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/spirv/index.hpp"

namespace kiln::scene {
namespace {

using UnfedNames = std::set<std::string>;

/// The indices of those members of a uniform block that the shader's code reads.
std::set<std::uint64_t> members_read(const Shader& shader, const Binding& block) {
  std::set<std::uint64_t> read;
  const Result<spirv::Module> module = spirv::parse(shader.words);
  if (!module) return read;
  const spirv::Index index(*module);
  for (const spirv::Instruction one : (*module)[spirv::Section::functions]) {
    if (one.op() == spirv::Op::AccessChain &&
        index.decoration_value(one[3], spirv::Decoration::Binding) == block.binding)
      read.insert(index.constant_value(one[4]).value_or(0));
  }
  return read;
}

/// Whether a parameter or a hint is for the member, or for a part of it.
bool is_path_into(std::string_view path, const Binding& block, const Member& member) {
  if (path.starts_with(block.name + '.')) path.remove_prefix(block.name.size() + 1);
  return path.substr(0, path.find_first_of(".[")) == member.name;
}

class UnfedFinder {
 public:
  explicit UnfedFinder(const LoadedScene& loaded) : loaded_(loaded) {}

  void add(const Pass& pass) {
    const std::span<const Shader> shaders = pass.pipeline->status().shaders;
    // Kiln may have put a vertex shader first.
    for (std::size_t back = 1; back <= std::min(shaders.size(), pass.spec->shaders.size()); ++back) {
      const Shader& shader = shaders[shaders.size() - back];
      const std::string file = to_utf8(pass.spec->shaders[pass.spec->shaders.size() - back].file);
      if (!shader.upside_down) continue;
      for (const Binding& binding : shader.reflection.bindings) {
        if (binding.type == DescriptorType::uniform_buffer) add_parameters(pass, shader, binding, file);
        if (shader.opengl && has_stand_in(*pass.plan, binding)) stand_ins_[file].insert(binding.name);
      }
    }
  }

  [[nodiscard]] Diagnostics warnings() const {
    Diagnostics found;
    for (const auto& [file, names] : parameters_) {
      found.push_back(
          {Severity::warning, codes::uniform_unfed,
           fmt::format("nothing feeds {}: {} a parameter that starts at zero; give it an initializer, "
                       "or a value in kiln.toml or the inspector",
                       listed(names), names.size() == 1 ? "it is" : "each is"),
           file});
    }
    for (const auto& [file, names] : stand_ins_) {
      std::vector<std::string> images = names_of(loaded_.description.images);
      std::erase_if(images, [](const std::string& name) {
        return name == picture_name || name.starts_with("u_") || name.find('/') != std::string::npos;
      });
      found.push_back(
          {Severity::warning, codes::uniform_unfed,
           fmt::format("no texture is given for {}, so a stand-in is drawn: name a file in a comment after "
                       "the declaration, or an image in kiln.toml, or pick one in the inspector{}",
                       listed(names), images.empty() ? "" : suggest(*names.begin(), images)),
           file});
    }
    return found;
  }

 private:
  static std::string listed(const UnfedNames& names) {
    std::string text;
    for (const std::string& name : names) text += fmt::format("{}'{}'", text.empty() ? "" : ", ", name);
    return text;
  }

  static bool has_stand_in(const Plan& plan, const Binding& binding) {
    const auto is_stand_in = [&](const Descriptor& descriptor) {
      const StandInImage* image = find_named(plan.stand_ins, descriptor.resource);
      return image != nullptr && image->patterned;
    };
    return std::ranges::any_of(plan.slots, [&](const PassSlot& slot) {
      return slot.binding.name == binding.name && std::ranges::any_of(slot.descriptors, is_stand_in);
    });
  }

  [[nodiscard]] bool is_given(const Pass& pass, const Binding& block, const Member& member) const {
    const auto sets_it = [&](const auto& entry) { return is_path_into(entry.first, block, member); };
    const auto has_default = [&](const Shader& shader) {
      return std::ranges::any_of(shader.hints, [&](const ParameterHint& hint) {
        return !hint.default_value.empty() && is_path_into(hint.name, block, member);
      });
    };
    const auto saved = loaded_.saved.passes.find(pass.spec->name);
    return std::ranges::any_of(pass.given.values(), sets_it) ||
           std::ranges::any_of(pass.pipeline->status().shaders, has_default) ||
           (saved != loaded_.saved.passes.end() && std::ranges::any_of(saved->second.parameters, sets_it));
  }

  void add_parameters(const Pass& pass, const Shader& shader, const Binding& block, const std::string& file) {
    // A Shadertoy shader's own uniforms follow those that are always fed.
    const std::size_t first = shader.opengl ? 0 : count_fed_members(block.members, PassDialect::shadertoy);
    std::optional<std::set<std::uint64_t>> read;
    for (std::size_t at = first; at < block.members.size(); ++at) {
      const Member& member = block.members[at];
      if (is_given(pass, block, member) || (shader.opengl && BuiltinUniforms().feeds(member, *pass.plan)))
        continue;
      if (!read) read = members_read(shader, block);
      if (read->contains(at)) parameters_[file].insert(member.name);
    }
  }

  const LoadedScene& loaded_;
  /// By file.
  std::map<std::string, UnfedNames> parameters_;
  std::map<std::string, UnfedNames> stand_ins_;
};

}  // namespace

Diagnostics find_unfed_names(const LoadedScene& loaded, std::span<const Pass> passes) {
  UnfedFinder finder(loaded);
  for (const Pass& pass : passes) finder.add(pass);
  return finder.warnings();
}

}  // namespace kiln::scene
