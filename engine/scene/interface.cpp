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

  [[nodiscard]] std::uint32_t components() const {
    if (format == VK_FORMAT_R32G32_SFLOAT) return 2;
    return format == VK_FORMAT_R32G32B32_SFLOAT ? 3 : 4;
  }
};

constexpr std::array attributes{
    Attribute{"position", "pos", VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
    Attribute{"normal", "norm", VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
    Attribute{"uv", "texcoord", VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
    Attribute{"colour", "color", VK_FORMAT_R32G32B32A32_SFLOAT, 0, 1},
    Attribute{"tangent", "tan", VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Vertex, tangent)},
    Attribute{"uv0", "texcoord0", VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
    Attribute{"texcoords", "tex", VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)},
    Attribute{"uv1", "texcoord1", VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv1)}};

const Attribute* attribute_for(std::string_view variable) {
  const std::string folded = fold_name(variable);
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
    } else if (attribute_for(input.name) == nullptr) {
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

std::vector<VkVertexInputAttributeDescription> vertex_attributes(const Shader& vertex) {
  std::vector<VkVertexInputAttributeDescription> found;
  for (const InterfaceVariable& input : vertex.reflection.inputs) {
    const Attribute* attribute = input.location ? attribute_for(input.name) : nullptr;
    if (attribute == nullptr) continue;
    const bool flips = vertex.opengl && attribute->offset == offsetof(Vertex, uv);
    const std::uint32_t offset = flips ? offsetof(Vertex, uv_from_bottom) : attribute->offset;
    found.push_back({*input.location, attribute->binding, attribute->format, offset});
  }
  return found;
}

Result<Member> array_in_mesh(std::span<const Member> block, const BufferSpec& buffer) {
  const auto refuse = [](std::string cause) { return fail(codes::scene_binding, std::move(cause)); };
  Member array = block.back();
  const DataType& type = array.type;
  const bool is_list = array.array.size() == 1 && array.size == 0;
  array.offset = 0;
  if (buffer.holds_indices()) {
    if (!is_list || type.bits != 32 || type.rows != 1)
      return refuse("a mesh's indices need an unsized array of uint");
    array.type.base = BaseType::unsigned_integer;
    array.array[0].stride = sizeof(std::uint32_t);
    return array;
  }
  if (!is_list || array.members.empty()) return refuse("a mesh's vertices need an unsized array of structs");
  array.array[0].stride = sizeof(Vertex);
  for (Member& member : array.members) {
    const Attribute* attribute = attribute_for(member.name);
    if (attribute == nullptr && fold_name(member.name).starts_with("pad")) {
      // With no components, nothing is moved into it.
      member.type.rows = 0;
    } else if (attribute == nullptr) {
      return refuse(fmt::format("a mesh has no attribute for the member '{}'{}", member.name,
                                suggest(member.name, names_of(attributes))));
    } else if (member.type.base != BaseType::floating || member.type.bits != 32 || member.type.columns > 1 ||
               !member.array.empty()) {
      return refuse(fmt::format("the member '{}' must be a float or a vector of floats", member.name));
    } else {
      member.offset = attribute->binding == 0 ? attribute->offset : offsetof(Vertex, colour);
      member.type.rows = attribute->components();
    }
  }
  return array;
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
