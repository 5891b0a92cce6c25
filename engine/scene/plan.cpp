#include "engine/scene/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/scene/multisampler.hpp"
#include "engine/scene/planning.hpp"
#include "engine/scene/supplied_images.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/passes/reflect/slots.hpp"

namespace kiln::scene {
namespace {

/// A lone shader's arrays repeat one stand-in, for any index that it is likely to use.
constexpr std::uint32_t stand_in_array_length = 64;

/// The runtime has checked that the stages make a pipeline, and given a lone fragment shader its vertices.
void check_stages(Planning& planning) {
  const PassSpec& pass = planning.pass;
  const std::span<const Shader> shaders = planning.shaders;
  if (pass.kind == PassKind::compute) return;
  const auto check = [&](Stage wanted, const Shader& shader) {
    if (shader.reflection.stage == wanted || !planning.faults.found.empty()) return;
    planning.refuse(codes::scene_stage, fmt::format("the pass needs a {} shader, and was given a {} shader",
                                                    to_string(wanted), to_string(shader.reflection.stage)));
  };
  if (pass.kind == PassKind::mesh) {
    for (std::size_t at = 0; at < shaders.size(); ++at) check(stage_in_pass(pass, at), shaders[at]);
    return;
  }
  check(pass.kind == PassKind::full_screen || shaders.size() == 2 ? Stage::fragment : Stage::vertex,
        shaders.back());
  check(Stage::vertex, shaders.front());
}

std::vector<PassSlot>::iterator slot_of(Plan& plan, const Binding& binding) {
  return std::ranges::find_if(plan.slots, [&](const PassSlot& slot) {
    return slot.binding.set == binding.set && slot.binding.binding == binding.binding;
  });
}

void check_code(Planning& planning, const Reflection& reflection, const ShaderTraits& traits) {
  if (reflection.stage == Stage::vertex && planning.pass.state.topology == Topology::points &&
      !traits.refers_to_point_size)
    planning.refuse(codes::scene_interface, "a vertex shader that draws points must write gl_PointSize");
  for (const Binding& binding : reflection.bindings) {
    // Reflection cannot say which bare samplers compare.
    if (traits.compares_with_bare_sampler && binding.type == DescriptorType::sampler)
      planning.refuse(binding, codes::scene_unsupported,
                      "a shader that compares depth must use sampler2DShadow");
  }
}

void add_stage(Planning& planning, const Shader& shader) {
  Plan& plan = planning.plan;
  const PassSpec& pass = planning.pass;
  const Reflection& reflection = shader.reflection;
  for (const Binding& binding : reflection.bindings) {
    auto slot = slot_of(plan, binding);
    if (slot == plan.slots.end()) {
      slot = plan.slots.insert(slot, PassSlot{binding});
    } else if (!reflection::share_slot(slot->binding, binding)) {
      planning.refuse(binding, codes::layout_clash,
                      "another stage has a " + reflection::describe(slot->binding) + " there");
    }
    if (binding.used) slot->stages |= pipeline_stage(reflection.stage);
  }
  for (const Binding& declared : declared_bindings(shader))
    slot_of(plan, declared)->declarations.push_back(declared);
  if (reflection.push_constants) plan.push_constants.push_back(*reflection.push_constants);
  plan.upside_down |= shader.upside_down;

  const ShaderTraits traits = traits_of_code(shader);
  const bool masks = std::ranges::count(reflection.outputs, "SampleMask", &InterfaceVariable::built_in) != 0;
  plan.covers = pass.kind == PassKind::full_screen && !traits.discards && !masks &&
                pass.state.blend == Blend::none && pass.depth.name.empty();
  plan.sizes_points |= traits.refers_to_point_size;
  plan.encodes_srgb |= traits.encodes_srgb;
  planning.filters_images |= traits.samples;
  check_code(planning, reflection, traits);
}

void add_attachments(Planning& planning) {
  Plan& plan = planning.plan;
  const PassSpec& pass = planning.pass;
  for (std::uint32_t at = 0; at < pass.targets.size(); ++at) {
    const Mention& target = pass.targets[at];
    const Format& format = format_named(find_named(planning.scene.images, target.name)->format);
    const bool blends = pass.state.blend != Blend::none;
    if (!supports(
            planning.vk, format,
            blends ? VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)) {
      planning.faults.add(codes::scene_unsupported, target.line,
                          fmt::format("the device cannot {} '{}', whose format is {}",
                                      blends ? "blend into" : "draw to", target.name, format.name));
    }
    plan.covers &= written_channels(planning.shaders.back().reflection, at) == 0xF;
    plan.encodes_srgb |= format.name.ends_with("srgb");
    plan.written_images.push_back(target.name);
  }
  if (pass.depth.name.empty()) return;
  plan.written_images.push_back(pass.depth.name);
  if (!supports(planning.vk, format_named("depth"), VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT))
    planning.faults.add(codes::scene_unsupported, pass.depth.line,
                        "the device cannot draw to a 32-bit depth image");
}

void check_samples(Planning& planning) {
  const std::uint32_t samples = planning.pass.state.samples;
  if (samples == 1) return;
  for (const std::string& name : planning.plan.written_images) {
    const Format& format = format_named(find_named(planning.scene.images, name)->format);
    const VkSampleCountFlags offered = sample_counts(planning.vk, format);
    if ((offered & samples) != 0) continue;
    std::string counts = "1";
    for (std::uint32_t count = 2; count <= offered; count *= 2)
      counts += (offered & count) != 0 ? fmt::format(" or {}", count) : "";
    return planning.refuse(
        codes::scene_unsupported,
        fmt::format("the device cannot draw to '{}', whose format is {}, with {} samples: it takes {}", name,
                    format.name, samples, counts));
  }
}

}  // namespace

PassDialect dialect_of(PassKind kind, std::span<const Shader> shaders) {
  if (shaders.front().opengl) return PassDialect::opengl;
  if (shaders.back().opengl)
    return kind == PassKind::full_screen ? PassDialect::opengl : PassDialect::opengl_fragments;
  return shaders.back().upside_down ? PassDialect::shadertoy : PassDialect::vulkan;
}

std::vector<ValueBlock> Plan::value_blocks() const {
  std::vector<ValueBlock> blocks;
  blocks.reserve(push_constants.size() + slots.size());
  for (const PushConstants& block : push_constants) blocks.push_back({block.name, block.members});
  for (const PassSlot& slot : slots) {
    if (slot.binding.type == DescriptorType::uniform_buffer)
      blocks.push_back({slot.binding.name, slot.binding.members});
  }
  return blocks;
}

void Planning::refuse(const Binding& binding, std::string code, std::string_view cause) {
  if (!binding.used) return;
  refuse(std::move(code), fmt::format("cannot bind the {} at set {}, binding {}: {}",
                                      reflection::describe(binding), binding.set, binding.binding, cause));
}

VkPipelineStageFlags2 pipeline_stage(Stage stage) {
  switch (stage) {
    case Stage::vertex:
      return VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT;
    case Stage::task:
      return VK_PIPELINE_STAGE_2_TASK_SHADER_BIT_EXT;
    case Stage::mesh:
      return VK_PIPELINE_STAGE_2_MESH_SHADER_BIT_EXT;
    case Stage::compute:
      return VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    default:
      return VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
  }
}

std::uint32_t unsized_array_length(const Description& scene, const PassSpec& pass) {
  std::uint32_t length = scene.lone || pass.takes_stand_ins ? stand_in_array_length : 1;
  for (const Link& link : pass.links) {
    const std::size_t start = link.name.find('[') + 1;
    if (const auto index = parse_number<std::uint16_t>(link.name.substr(start, link.name.size() - 1 - start)))
      length = std::max(length, *index + 1U);
  }
  return length;
}

bool is_misfit(const Diagnostic& diagnostic) {
  constexpr std::array misfits{codes::scene_binding,    codes::scene_interface, codes::scene_limit,
                               codes::scene_no_picture, codes::scene_stage,     codes::scene_unknown_name,
                               codes::scene_unsupported};
  return std::ranges::any_of(misfits, [&](DiagnosticCode code) { return diagnostic.code == code; });
}

Result<Plan> plan_pass(const gpu::Vulkan& vk, const Description& scene, const PassSpec& pass,
                       std::span<const Shader> shaders) {
  Planning planning{vk, scene, pass, shaders};
  check_stages(planning);
  if (has_errors(planning.faults.found)) return tl::unexpected(std::move(planning.faults.found));
  planning.plan.dialect = dialect_of(pass.kind, shaders);
  for (const Shader& shader : shaders) add_stage(planning, shader);
  planning.plan.workgroup_size = shaders.front().reflection.workgroup_size;
  std::ranges::sort(planning.plan.slots, {},
                    [](const PassSlot& slot) { return std::pair(slot.binding.set, slot.binding.binding); });
  check_interface(planning);
  add_attachments(planning);
  check_samples(planning);
  for (PassSlot& slot : planning.plan.slots) {
    // A binding that no stage uses may still get a descriptor, and its barriers need a stage.
    if (slot.stages == 0) slot.stages = pipeline_stage(shaders.back().reflection.stage);
    slot.is_unsized = slot.binding.count == 0;
    if (slot.is_unsized) slot.binding.count = unsized_array_length(scene, pass);
    check_aliases(planning, slot);
  }
  assign_resources(planning);
  assign_addresses(planning);
  plan_materials(planning);
  return planning.faults.unless_any(std::move(planning.plan));
}

}  // namespace kiln::scene
