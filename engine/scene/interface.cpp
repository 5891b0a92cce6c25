#include "engine/scene/interface.hpp"

#include <algorithm>
#include <cstddef>

#include <fmt/core.h>

#include "engine/media/geometry.hpp"
#include "engine/scene/vulkan_formats.hpp"
#include "shadergen/base/spelling.hpp"

namespace kiln::scene {
namespace {

using media::Vertex;

struct Attribute {
  std::string_view name;
  std::string_view alias;
  VkFormat format;
  std::uint32_t offset;
};

constexpr std::array attributes{
    Attribute{"position", "pos", VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
    Attribute{"normal", "norm", VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
    Attribute{"uv", "texcoord", VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
    Attribute{"colour", "color", VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, colour)}};

const Attribute* attribute_for(const InterfaceVariable& input) {
  const std::string folded = fold_name(input.name);
  for (const std::string_view prefix : {"", "in", "a"}) {
    if (!folded.starts_with(prefix)) continue;
    const std::string_view name = std::string_view(folded).substr(prefix.size());
    for (const Attribute& attribute : attributes) {
      if (name == attribute.name || name == attribute.alias) return &attribute;
    }
  }
  return nullptr;
}

bool occupies(const InterfaceVariable& variable, std::uint32_t location) {
  std::uint32_t locations = variable.type.columns;
  for (const std::uint32_t length : variable.array_lengths) locations *= length;
  return variable.location && location >= *variable.location && location - *variable.location < locations;
}

void check_vertex_inputs(const PassSpec& pass, const Reflection& vertex, Faults& faults) {
  for (const InterfaceVariable& input : vertex.inputs) {
    if (!input.location) continue;
    const DataType& type = input.type;
    if (pass.mesh.name.empty()) {
      faults.add("scene-interface", pass.line,
                 fmt::format("the vertex input '{}' needs the pass to have a 'mesh'", input.name));
    } else if (attribute_for(input) == nullptr) {
      faults.add("scene-unknown-name", pass.line,
                 fmt::format("a mesh has no attribute for the vertex input '{}'{}", input.name,
                             suggest(input.name, names_of(attributes))));
    } else if (type.base != BaseType::floating || type.bits > 32 || type.columns > 1 ||
               !input.array_lengths.empty()) {
      faults.add("scene-interface", pass.line,
                 fmt::format("the vertex input '{}' must be a float or a vector of floats", input.name));
    }
  }
}

void check_outputs(const Description& scene, const PassSpec& pass, const Reflection& fragment,
                   Faults& faults) {
  const std::uint32_t targets = gpu::count(pass.targets);
  for (const InterfaceVariable& output : fragment.outputs) {
    if (output.location >= targets || occupies(output, targets)) {
      faults.add(
          "scene-interface", pass.line,
          fmt::format("the output '{}' at location {} has no target: {}", output.name,
                      std::max(*output.location, targets),
                      scene.lone ? "several outputs need a kiln.toml" : "add one to the pass's 'targets'"));
    }
    for (std::uint32_t location = 0; location < targets; ++location) {
      const ImageSpec& target = *find_named(scene.images, pass.targets[location].name);
      if (!occupies(output, location) || output.type.base == format_named(target.format).texel()) continue;
      faults.add("scene-interface", pass.line,
                 fmt::format("the output '{}' is a {}, which cannot be written to '{}', whose format is {}",
                             output.name, output.type.name, target.name, target.format));
    }
  }
}

}  // namespace

std::vector<VkVertexInputAttributeDescription> vertex_attributes(const Reflection& vertex) {
  std::vector<VkVertexInputAttributeDescription> found;
  for (const InterfaceVariable& input : vertex.inputs) {
    const Attribute* attribute = input.location ? attribute_for(input) : nullptr;
    if (attribute != nullptr) found.push_back({*input.location, 0, attribute->format, attribute->offset});
  }
  return found;
}

VkColorComponentFlags written_channels(const Reflection& stage, std::uint32_t location) {
  VkColorComponentFlags channels = 0;
  for (const InterfaceVariable& output : stage.outputs) {
    if (occupies(output, location)) channels |= ((1U << output.type.rows) - 1) << output.component;
  }
  return stage.stage == Stage::fragment ? channels : 0;
}

void check_interface(const Description& scene, const PassSpec& pass, std::span<const Shader> shaders,
                     Faults& faults) {
  const Reflection& first = shaders.front().reflection;
  const Reflection& last = shaders.back().reflection;
  if (pass.kind == PassKind::draw) check_vertex_inputs(pass, first, faults);
  if (last.stage == Stage::fragment) check_outputs(scene, pass, last, faults);
}

}  // namespace kiln::scene
