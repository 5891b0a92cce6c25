// Matches a graphics pipeline's inputs with a mesh, and its outputs with the targets.
#include <algorithm>
#include <cstddef>

#include <fmt/core.h>

#include "engine/media/geometry.hpp"
#include "engine/scene/planning.hpp"
#include "shadergen/base/spelling.hpp"

namespace kiln::scene {
namespace {

using media::Vertex;

struct Attribute {
  std::string_view name;
  std::string_view alias;
  VkFormat format;
  std::uint32_t offset;
  std::uint32_t binding = 0;
};

constexpr std::array attributes{
    Attribute{"position", "pos", VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
    Attribute{"normal", "norm", VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
    Attribute{"uv", "texcoord", VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
    Attribute{"colour", "color", VK_FORMAT_R32G32B32A32_SFLOAT, 0, 1},
    Attribute{"tangent", "tan", VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, tangent)},
    Attribute{"uv0", "texcoord0", VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
    Attribute{"uv1", "texcoord1", VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv1)}};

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

void check_vertex_inputs(Planning& planning, const Reflection& vertex) {
  for (const InterfaceVariable& input : vertex.inputs) {
    if (!input.location) continue;
    const DataType& type = input.type;
    if (planning.pass.mesh.name.empty()) {
      planning.refuse(codes::scene_interface,
                      fmt::format("the vertex input '{}' needs the pass to have a 'mesh'", input.name));
    } else if (attribute_for(input) == nullptr) {
      planning.refuse(codes::scene_unknown_name,
                      fmt::format("a mesh has no attribute for the vertex input '{}'{}", input.name,
                                  suggest(input.name, names_of(attributes))));
    } else if (type.base != BaseType::floating || type.bits > 32 || type.columns > 1 ||
               !input.array_lengths.empty()) {
      planning.refuse(codes::scene_interface,
                      fmt::format("the vertex input '{}' must be a float or a vector of floats", input.name));
    }
  }
}

void check_outputs(Planning& planning, const Reflection& fragment) {
  const Description& scene = planning.scene;
  const PassSpec& pass = planning.pass;
  const std::uint32_t targets = gpu::count(pass.targets);
  for (const InterfaceVariable& output : fragment.outputs) {
    if (output.location >= targets || occupies(output, targets)) {
      planning.refuse(codes::scene_interface, fmt::format("the output '{}' at location {} has no target: {}",
                                                          output.name, std::max(*output.location, targets),
                                                          scene.lone ? "several outputs need a kiln.toml"
                                                                     : "add one to the pass's 'targets'"));
    }
    for (std::uint32_t location = 0; location < targets; ++location) {
      const ImageSpec& target = *find_named(scene.images, pass.targets[location].name);
      if (!occupies(output, location) || output.type.base == format_named(target.format).texel()) continue;
      planning.refuse(
          codes::scene_interface,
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
    if (attribute != nullptr)
      found.push_back({*input.location, attribute->binding, attribute->format, attribute->offset});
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

void check_interface(Planning& planning) {
  if (planning.pass.kind == PassKind::draw)
    check_vertex_inputs(planning, planning.shaders.front().reflection);
  const Reflection& last = planning.shaders.back().reflection;
  if (last.stage == Stage::fragment) check_outputs(planning, last);
}

}  // namespace kiln::scene
