#include "engine/layer/commands/encoder.hpp"

#include <algorithm>

#include "engine/layer/base/structures.hpp"

namespace kiln::layer {
namespace {

constexpr std::size_t fragment_slot = std::countr_zero(unsigned{VK_SHADER_STAGE_FRAGMENT_BIT});

}  // namespace

bool Encoding::agrees_with(const Substitutions* substitutions) const {
  if (substitutions == nullptr) return !has_substitutes;
  const auto is_current = [&](const auto& use) {
    return use.second.substitute == substitute_for(substitutions, use.first);
  };
  return std::ranges::all_of(uses, is_current) &&
         std::ranges::all_of(secondaries, [&](const Secondary& secondary) {
           return secondary.encoding->agrees_with(substitutions);
         });
}

Encoder::Encoder(const CommandContext& context, VkCommandBuffer cmd, CommandBufferKind kind, Orders orders)
    : context_(context), cmd_(cmd), orders_(std::move(orders)) {
  encoding_->handle = cmd;
  const VkQueueFamilyProperties& family = context.next.families[kind.family];
  orders_.times_pipelines &= !kind.is_protected && family.timestampValidBits != 0;
  if (orders_.times_pipelines) encoding_->timestamps.emplace(context.next, kind.family);
}

bool Encoder::needs_every_command() const {
  return orders_.times_pipelines || (orders_.substitutions && orders_.substitutions->reach_beyond_binds);
}

void Encoder::encode(Command command, const Argument* arguments) {
  switch (info_of(command).role) {
    case Role::state:
      if (command == Command::vkCmdSetRayTracingPipelineStackSizeKHR) ray_stack_size_ = arguments[0];
      return context_.commands.call(command, cmd_, arguments);
    case Role::bind_pipeline:
      return bind_pipeline(arguments);
    case Role::bind_shaders:
      return bind_shaders(arguments);
    case Role::draw:
      return draw(command, arguments);
    case Role::dispatch:
      return run(compute_, command, arguments);
    case Role::trace:
      return trace(command, arguments);
    case Role::begin_render_pass:
      render_area_ = from_argument<const VkRenderPassBeginInfo*>(arguments[0])->renderArea.extent;
      break;
    case Role::begin_rendering:
      render_area_ = from_argument<const VkRenderingInfo*>(arguments[0])->renderArea.extent;
      context_.objects.note_view_mask(from_argument<const VkRenderingInfo*>(arguments[0])->viewMask);
      break;
    case Role::execute:
    case Role::other:
      break;
  }
  stop_timing();
  context_.commands.call(command, cmd_, arguments);
}

std::uint64_t Encoder::bind(Bound*& slot, ObjectKey key, std::uint64_t handle) {
  slot = nullptr;
  if (handle == 0) return 0;
  const auto [use, is_new] = encoding_->uses.try_emplace(key);
  Substitute& substitute = use->second.substitute;
  if (is_new) {
    substitute = substitute_for(orders_.substitutions.get(), key);
    encoding_->has_substitutes |= substitute != Substitute{};
  }
  slot = &*use;
  return substitute.replacement ? substitute.replacement->handles[substitute.index] : handle;
}

void Encoder::bind_pipeline(const Argument* arguments) {
  const auto point = from_argument<VkPipelineBindPoint>(arguments[0]);
  std::uint64_t handle = arguments[1];
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) {
    graphics_ = {};
    handle = bind(graphics_[fragment_slot], key_of_pipeline(handle), handle);
  } else if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
    handle = compute_handle_ = bind(compute_, key_of_pipeline(handle), handle);
    compute_is_shader_object_ = false;
  } else if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) {
    // Its replacement is bound for each trace alone, once the tables suit it.
    bind(ray_tracing_, key_of_pipeline(handle), handle);
  }
  context_.next.CmdBindPipeline(cmd_, point, from_argument<VkPipeline>(handle));
}

void Encoder::bind_shaders(const Argument* arguments) {
  const std::span stages(from_argument<const VkShaderStageFlagBits*>(arguments[1]), arguments[0]);
  const auto* given = from_argument<const std::uint64_t*>(arguments[2]);
  std::array<std::uint64_t, 16> handles{};
  if (stages.size() > handles.size())
    return context_.commands.call(Command::vkCmdBindShadersEXT, cmd_, arguments);
  for (std::size_t at = 0; at < stages.size(); ++at) {
    const std::uint64_t handle = handles[at] = given != nullptr ? given[at] : 0;
    const auto slot = static_cast<std::size_t>(std::countr_zero(static_cast<unsigned>(stages[at])));
    if (stages[at] == VK_SHADER_STAGE_COMPUTE_BIT) {
      handles[at] = compute_handle_ = bind(compute_, key_of_shader(handle), handle);
      compute_is_shader_object_ = true;
    } else if (slot < graphics_.size()) {
      handles[at] = bind(graphics_[slot], key_of_shader(handle), handle);
    }
  }
  const std::array changed{arguments[0], arguments[1], to_argument(handles.data())};
  context_.commands.call(Command::vkCmdBindShadersEXT, cmd_, changed.data());
}

void Encoder::run(Bound* bound, Command command, const Argument* arguments) {
  if (bound != nullptr && bound->second.substitute.is_hidden) return;
  if (bound == nullptr) {
    stop_timing();
  } else if (encoding_->timestamps && !encoding_->timestamps->is_timing(bound->first)) {
    encoding_->timestamps->start(cmd_, bound->first, context_.objects.most_views());
  }
  context_.commands.call(command, cmd_, arguments);
}

/// The time goes to the fragment shader, if there is one.
void Encoder::draw(Command command, const Argument* arguments) {
  Bound* timed = graphics_[fragment_slot];
  for (Bound* bound : graphics_) {
    if (bound == nullptr) continue;
    if (bound->second.substitute.is_hidden) return;
    bound->second.render_area = render_area_;
    if (timed == nullptr) timed = bound;
  }
  run(timed, command, arguments);
}

void Encoder::trace(Command command, const Argument* arguments) {
  const Substitute* substitute = ray_tracing_ != nullptr ? &ray_tracing_->second.substitute : nullptr;
  if (substitute == nullptr || !substitute->replacement || substitute->is_hidden || !knows_compute_binding_)
    return run(ray_tracing_, command, arguments);

  // Both kinds of trace start with the four tables.
  BindingTables::Regions regions;
  for (std::size_t at = 0; at < regions.size(); ++at)
    regions[at] = *from_argument<const VkStridedDeviceAddressRegionKHR*>(arguments[at]);
  const ProgramPipeline& pipeline = *substitute->pipeline;
  stop_timing();
  const Result<BindingTables::Copy> copy = substitute->binding_tables->record_copy(
      cmd_, regions, {pipeline.group_handles, substitute->replacement->group_handles});
  if (!copy) {
    context_.terminal.note_once("rays are traced with the program's own pipeline: " +
                                copy.error().front().message);
    return run(ray_tracing_, command, arguments);
  }
  encoding_->binding_tables.push_back(copy->memory);
  restore_compute_binding();

  const std::span given(arguments, structure_at(info_of(command).structure).size / sizeof(Argument));
  std::vector changed(given.begin(), given.end());
  for (std::size_t at = 0; at < regions.size(); ++at) changed[at] = to_argument(&copy->regions[at]);
  const auto bind_for_rays = [&](std::uint64_t handle) {
    context_.next.CmdBindPipeline(cmd_, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR,
                                  from_argument<VkPipeline>(handle));
  };
  bind_for_rays(substitute->replacement->handles.front());
  run(ray_tracing_, command, changed.data());
  if (ray_stack_size_)
    context_.commands.call(Command::vkCmdSetRayTracingPipelineStackSizeKHR, cmd_, &*ray_stack_size_);
  bind_for_rays(pipeline.keys.front());
}

void Encoder::restore_compute_binding() const {
  if (compute_handle_ == 0) return;
  if (!compute_is_shader_object_)
    return context_.next.CmdBindPipeline(cmd_, VK_PIPELINE_BIND_POINT_COMPUTE,
                                         from_argument<VkPipeline>(compute_handle_));
  const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  const std::array arguments{Argument{1}, to_argument(&stage), to_argument(&compute_handle_)};
  context_.commands.call(Command::vkCmdBindShadersEXT, cmd_, arguments.data());
}

void Encoder::add_secondary(std::shared_ptr<const Encoding> secondary) {
  encoding_->has_substitutes |= secondary->has_substitutes;
  encoding_->has_timestamps |= secondary->has_timestamps;
  encoding_->secondaries.push_back({std::move(secondary), render_area_});
}

void Encoder::stop_timing() {
  if (encoding_->timestamps) encoding_->timestamps->stop(cmd_);
}

std::shared_ptr<Encoding> Encoder::finish() {
  stop_timing();
  encoding_->has_timestamps |= encoding_->timestamps && !encoding_->timestamps->is_empty();
  return std::move(encoding_);
}

}  // namespace kiln::layer
