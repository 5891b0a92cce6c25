#include "engine/scene/pass.hpp"

#include <algorithm>

#include "engine/gpu/graphics_state.hpp"
#include "engine/gpu/objects.hpp"
#include "engine/scene/fragment_ids.hpp"
#include "engine/scene/planning.hpp"

namespace kiln::scene {
namespace {

constexpr VkCompareOp scene_depth_test = VK_COMPARE_OP_LESS_OR_EQUAL;

VkPipelineColorBlendAttachmentState blend_state(Blend blend, VkColorComponentFlags channels) {
  const VkBlendFactor kept = blend == Blend::add ? VK_BLEND_FACTOR_ONE : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
  return {.blendEnable = blend != Blend::none ? VK_TRUE : VK_FALSE,
          .srcColorBlendFactor = blend == Blend::alpha ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = kept,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = kept,
          .colorWriteMask = channels};
}

Result<VkPipeline> create_graphics_pipeline(const PipelineKey& key, const GraphicsRequest& request) {
  VkGraphicsPipelineCreateInfo info = request.info;

  const std::array<VkVertexInputBindingDescription, 2> mesh{
      {{0, sizeof(media::Vertex)}, {1, sizeof(media::Vertex)}}};
  const std::vector mesh_inputs = vertex_attributes(request.shaders.front());
  const VkPipelineVertexInputStateCreateInfo vertex_input{
      .sType = info.pVertexInputState->sType,
      .vertexBindingDescriptionCount = gpu::count(mesh),
      .pVertexBindingDescriptions = mesh.data(),
      .vertexAttributeDescriptionCount = gpu::count(mesh_inputs),
      .pVertexAttributeDescriptions = mesh_inputs.data()};
  constexpr std::array mesh_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                   VK_DYNAMIC_STATE_CULL_MODE};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = info.pDynamicState->sType,
                                                 .dynamicStateCount = gpu::count(mesh_states),
                                                 .pDynamicStates = mesh_states.data()};
  if (key.has_mesh) {
    info.pVertexInputState = &vertex_input;
    info.pDynamicState = &dynamic;
  }

  constexpr std::array topologies{VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                                  VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP,
                                  VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  VkPipelineInputAssemblyStateCreateInfo assembly = *info.pInputAssemblyState;
  assembly.topology = topologies[static_cast<std::size_t>(key.state.topology)];
  info.pInputAssemblyState = &assembly;

  VkPipelineRasterizationStateCreateInfo rasterization = *info.pRasterizationState;
  rasterization.cullMode = to_vulkan(key.state.cull);
  if (is_opengl(dialect_of(key.kind, request.shaders))) rasterization.frontFace = VK_FRONT_FACE_CLOCKWISE;
  info.pRasterizationState = &rasterization;

  VkPipelineMultisampleStateCreateInfo multisample = *info.pMultisampleState;
  multisample.rasterizationSamples = static_cast<VkSampleCountFlagBits>(key.state.samples);
  info.pMultisampleState = &multisample;

  VkPipelineDepthStencilStateCreateInfo depth = *info.pDepthStencilState;
  depth.depthCompareOp = scene_depth_test;
  if (!key.state.depth_write) depth.depthWriteEnable = VK_FALSE;
  info.pDepthStencilState = &depth;

  // Channels that the shader does not write are masked, or they would be undefined.
  std::vector<VkPipelineColorBlendAttachmentState> attachments(key.colour_formats.size());
  for (std::uint32_t at = 0; at < attachments.size(); ++at)
    attachments[at] = blend_state(key.state.blend, written_channels(request.shaders.back().reflection, at));
  std::vector<VkFormat> formats = key.colour_formats;
  const std::vector<InterfaceVariable>& outputs = request.shaders.back().reflection.outputs;
  if (!outputs.empty() && outputs.back().name == fragment_id_output) {
    attachments.push_back(fragment_id_blend_state(key.state.blend != Blend::none));
    formats.push_back(to_vulkan(fragment_id_format(key.blends())));
  }
  auto rendering = *static_cast<const VkPipelineRenderingCreateInfo*>(info.pNext);
  rendering.colorAttachmentCount = gpu::count(formats);
  rendering.pColorAttachmentFormats = formats.data();
  info.pNext = &rendering;
  VkPipelineColorBlendStateCreateInfo blend = *info.pColorBlendState;
  blend.attachmentCount = gpu::count(attachments);
  blend.pAttachments = attachments.data();
  info.pColorBlendState = &blend;

  return request.build(info);
}

using StyledPipelines = std::map<PartStyle, gpu::Owned<VkPipeline>>;

DrawState in_style(DrawState state, PartStyle style) {
  if (style.kind == media::PartKind::lines) state.topology = Topology::lines;
  if (style.kind == media::PartKind::points) state.topology = Topology::points;
  if (style.blends && state.materials_blend) {
    state.blend = Blend::alpha;
    state.depth_write = false;
  }
  return state;
}

/// The object's `data` is a shared pointer to StyledPipelines.
Result<PipelineObject> create_styled_pipelines(const gpu::Vulkan& vk, const PipelineKey& key,
                                               const PipelineRequest& request, VkPipelineCreateFlags flags) {
  const gpu::GraphicsState state(key.colour_formats, key.depth_format);
  const auto build = [&](VkGraphicsPipelineCreateInfo info) {
    info.flags |= flags;
    return gpu::create_pipeline(vk, info, request.cache);
  };
  const GraphicsRequest graphics{state.create_info(request.stages, request.layout), request.cache,
                                 request.shaders, build};
  auto others = std::make_shared<StyledPipelines>();
  for (const PartStyle style : key.part_styles) {
    if (style.kind == media::PartKind::points &&
        !traits_of_code(request.shaders.front()).refers_to_point_size)
      continue;
    PipelineKey styled = key;
    styled.state = in_style(key.state, style);
    KILN_TRY(VkPipeline made, create_graphics_pipeline(styled, graphics));
    (*others)[style] = {vk.device, made, vk.DestroyPipeline};
  }
  KILN_TRY(VkPipeline usual, create_graphics_pipeline(key, graphics));
  return PipelineObject{usual, std::move(others)};
}

bool can_blend(const gpu::Vulkan& vk, const Description& scene, const PassSpec& pass) {
  return std::ranges::all_of(pass.targets, [&](const Mention& target) {
    return supports(vk, format_named(find_named(scene.images, target.name)->format),
                    VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT);
  });
}

}  // namespace

PipelineKey::PipelineKey(const LoadedScene& loaded, const PassSpec& pass)
    : name(pass.name),
      kind(pass.kind),
      include_dirs(loaded.description.build.include_dirs),
      defines(pass.defines),
      state(pass.state),
      has_mesh(!pass.mesh.name.empty()),
      unsized_length(unsized_array_length(loaded.description, pass)) {
  if (has_mesh) part_styles = loaded.assets.mesh(pass.mesh.name).special_styles;
  const auto format_of = [&](const Mention& image) {
    return to_vulkan(format_named(find_named(loaded.description.images, image.name)->format));
  };
  for (const ShaderSpec& shader : pass.shaders) {
    sources.push_back(settings_in_pass(pass, files.size()));
    files.push_back(shader.file);
    compilers.push_back(shader.build.compiler);
    axes.insert(axes.end(), shader.build.axes.begin(), shader.build.axes.end());
  }
  for (const Mention& target : pass.targets) colour_formats.push_back(format_of(target));
  if (!pass.depth.name.empty()) depth_format = format_of(pass.depth);
}

bool PipelineKey::blends() const {
  return state.blend != Blend::none || std::ranges::any_of(part_styles, &PartStyle::blends);
}

PassPipeline::PassPipeline(const gpu::Vulkan& vk, Runtime& runtime,
                           const std::shared_ptr<const LoadedScene>& loaded, const PassSpec& pass)
    : runtime_(runtime), key_(*loaded, pass) {
  check_against(loaded, pass);
  const auto accept = [&vk, newest = newest_](std::span<const Shader> shaders) {
    std::unique_lock lock(newest->mutex);
    const auto [description, spec] = std::pair(newest->scene, newest->pass);
    lock.unlock();
    Result<void> fits = plan_pass(vk, *description, *spec, shaders).map([](const Plan&) {});
    if (fits) return fits;
    lock.lock();
    newest->refused.clear();
    for (const Shader& shader : shaders)
      std::ranges::copy(shader.reflection.bindings, std::back_inserter(newest->refused));
    return fits;
  };
  PipelineOptions options{
      .name = loaded->description.lone ? "" : pass.name, .defines = key_.defines, .accept = accept};
  options.unsized_array_length = key_.unsized_length;
  for (const VariantAxis& axis : key_.axes) options.variants[axis.name] = axis.values;
  std::vector<ShaderSource> stages(key_.files.begin(), key_.files.end());
  for (std::size_t at = 0; at < stages.size(); ++at) {
    if (pass.shaders[at].built) stages[at].built = *pass.shaders[at].built;
    if (!pass.shaders[at].text.empty()) stages[at].text = pass.shaders[at].text;
    key_.sources[at].copy_to(stages[at]);
    stages[at].compiler = key_.compilers[at];
    stages[at].include_dirs = key_.include_dirs;
  }
  if (pass.kind == PassKind::compute) {
    handle_ = runtime.compute(std::move(stages[0]), std::move(options));
    return;
  }
  if (pass.has_surface_vertices) stages.emplace(stages.begin(), *loaded->surface_vertices);
  if (!key_.part_styles.empty()) {
    PipelineKey key = key_;
    key.state.materials_blend &= can_blend(vk, loaded->description, pass);
    const auto create = [&vk, key](const PipelineRequest& request) {
      return create_styled_pipelines(vk, key, request, 0);
    };
    handle_ = runtime.custom({.stages = std::move(stages), .create = create, .options = std::move(options)});
    // The usual style stands for them all.
    key.part_styles.clear();
    runtime.set_statistics_builder(handle_, std::bind_front(create_styled_pipelines, std::cref(vk), key));
    describe_to_probe(vk);
    return;
  }
  handle_ = runtime.graphics(
      {.stages = std::move(stages),
       .colour_formats = key_.colour_formats,
       .depth_format = key_.depth_format,
       .create =
           [key = key_](const GraphicsRequest& request) { return create_graphics_pipeline(key, request); },
       .options = std::move(options)});
  describe_to_probe(vk);
}

PassPipeline::~PassPipeline() {
  Debugger(runtime_).describe(handle_, std::nullopt);
  runtime_.remove(handle_);
}

void PassPipeline::describe_to_probe(const gpu::Vulkan& vk) const {
  FragmentTests tests{.blends = key_.blends(), .samples = key_.state.samples};
  if (key_.depth_format != VK_FORMAT_UNDEFINED) {
    tests.depth_compare = scene_depth_test;
    // A mesh's parts that blend by their materials write none.
    tests.writes_depth = key_.state.depth_write && (key_.state.blend != Blend::none || !tests.blends);
  }
  DrawDesc desc{tests};
  // Materials blend by alpha.
  if (tests.blends) {
    const bool scales_by_alpha = key_.state.blend == Blend::alpha || key_.state.blend == Blend::none;
    desc.transparency = scales_by_alpha ? Transparency::zero_alpha : Transparency::all_zero;
  }
  if (can_draw_fragment_ids(vk, runtime_.target(), tests.blends, tests.samples))
    desc.id_location = gpu::count(key_.colour_formats);
  Debugger(runtime_).describe(handle_, desc);
}

void PassPipeline::check_against(const std::shared_ptr<const LoadedScene>& loaded, const PassSpec& pass) {
  const std::lock_guard lock(newest_->mutex);
  newest_->scene = {loaded, &loaded->description};
  newest_->pass = &pass;
}

bool PassPipeline::bind_style(const gpu::Vulkan& vk, VkCommandBuffer cmd, PartStyle style) const {
  const CurrentPipeline current = runtime_.current(handle_);
  VkPipeline pipeline = current->pipeline;
  if (style != PartStyle()) {
    const StyledPipelines& others = *std::any_cast<const std::shared_ptr<StyledPipelines>&>(current->data);
    if (!others.contains(style)) return false;
    pipeline = *others.at(style);
  }
  vk.CmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  return true;
}

bool PassPipeline::was_refused() const { return std::ranges::any_of(status().diagnostics, is_misfit); }

std::vector<Binding> PassPipeline::refused_bindings() const {
  if (!was_refused()) return {};
  const std::lock_guard lock(newest_->mutex);
  return newest_->refused;
}

const Pass* pass_of(std::span<const Pass> passes, Pipeline pipeline) {
  const auto found =
      std::ranges::find(passes, pipeline, [](const Pass& pass) { return pass.pipeline->handle(); });
  return found != passes.end() ? &*found : nullptr;
}

}  // namespace kiln::scene
