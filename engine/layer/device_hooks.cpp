#include "engine/layer/device_hooks.hpp"

#include <algorithm>

#include "engine/layer/device.hpp"
#include "engine/layer/pipelines/graphics_info.hpp"
#include "engine/layer/pipelines/make_recipe.hpp"

namespace kiln::layer {
namespace {

using Allocator = const VkAllocationCallbacks*;

AttachedDevice& attached(const void* handle) { return *Device::of(handle)->attached; }

// What pipelines are made of. Kiln may destroy an object later than the program does, and on another thread,
// where the program's allocator must not be called. So those objects are made without it.

template <auto create, class Info, class Handle>
VkResult VKAPI_CALL create_outliving(VkDevice handle, const Info* info, Allocator /*allocator*/,
                                     Handle* made) {
  AttachedDevice& device = attached(handle);
  const VkResult result = (device.next.*create)(handle, info, nullptr, made);
  if (result == VK_SUCCESS) guarded([&] { device.objects.add(*made, *info); });
  return result;
}

template <auto table, auto destroy, class Handle>
void VKAPI_CALL destroy_outliving(VkDevice handle, Handle object, Allocator /*allocator*/) {
  AttachedDevice& device = attached(handle);
  const auto destroy_now = [function = device.next.*destroy, handle, object] {
    function(handle, object, nullptr);
  };
  const auto known = (device.objects.*table).take(bits_of(object));
  if (!known) return destroy_now();
  guarded([&] { known->destroy = destroy_now; });
}

VkResult VKAPI_CALL create_shader_module(VkDevice handle, const VkShaderModuleCreateInfo* info,
                                         Allocator allocator, VkShaderModule* made) {
  AttachedDevice& device = attached(handle);
  const VkResult result = device.next.CreateShaderModule(handle, info, allocator, made);
  if (result == VK_SUCCESS) guarded([&] { device.objects.add(*made, *info); });
  return result;
}

void VKAPI_CALL destroy_shader_module(VkDevice handle, VkShaderModule module, Allocator allocator) {
  AttachedDevice& device = attached(handle);
  device.objects.shader_modules.take(bits_of(module));
  device.next.DestroyShaderModule(handle, module, allocator);
}

// Pipelines and shader objects

template <class Info>
void follow_pipelines(AttachedDevice& device, std::span<const Info> infos, const VkPipeline* handles) {
  guarded([&] {
    std::vector<std::shared_ptr<ProgramPipeline>> added;
    for (std::size_t at = 0; at < infos.size(); ++at) {
      if (handles[at] == VK_NULL_HANDLE) continue;
      std::shared_ptr<Recipe> recipe = make_recipe(device.objects, infos[at]);
      const std::uint64_t bits = bits_of(handles[at]);
      if ((flags_of(infos[at]) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0) {
        device.objects.libraries.add(bits, std::move(recipe));
      } else {
        added.push_back(device.objects.add_pipeline(std::move(recipe), {key_of_pipeline(bits)}));
      }
    }
    device.await_edits(added);
  });
}

template <auto create, class Info>
VkResult VKAPI_CALL create_pipelines(VkDevice handle, VkPipelineCache cache, std::uint32_t count,
                                     const Info* infos, Allocator /*allocator*/, VkPipeline* made) {
  AttachedDevice& device = attached(handle);
  // A layer beneath that refuses the call leaves them as they are.
  std::fill_n(made, count, VK_NULL_HANDLE);
  const VkResult result = (device.next.*create)(handle, cache, count, infos, nullptr, made);
  follow_pipelines(device, std::span(infos, count), made);
  return result;
}

/// Vulkan lets any implementation decline to defer it, and the handles are then known at once.
VkResult VKAPI_CALL create_ray_tracing_pipelines(VkDevice handle, VkDeferredOperationKHR operation,
                                                 VkPipelineCache cache, std::uint32_t count,
                                                 const VkRayTracingPipelineCreateInfoKHR* infos,
                                                 Allocator /*allocator*/, VkPipeline* made) {
  AttachedDevice& device = attached(handle);
  std::fill_n(made, count, VK_NULL_HANDLE);
  const VkResult result =
      device.next.CreateRayTracingPipelinesKHR(handle, {}, cache, count, infos, nullptr, made);
  follow_pipelines(device, std::span(infos, count), made);
  return result == VK_SUCCESS && operation != VK_NULL_HANDLE ? VK_OPERATION_NOT_DEFERRED_KHR : result;
}

VkResult VKAPI_CALL create_nv_ray_tracing_pipelines(VkDevice handle, VkPipelineCache cache,
                                                    std::uint32_t count,
                                                    const VkRayTracingPipelineCreateInfoNV* infos,
                                                    Allocator /*allocator*/, VkPipeline* made) {
  AttachedDevice& device = attached(handle);
  std::fill_n(made, count, VK_NULL_HANDLE);
  const VkResult result = device.next.CreateRayTracingPipelinesNV(handle, cache, count, infos, nullptr, made);
  guarded([&] {
    const auto recipe = std::make_shared<Recipe>();
    recipe->refusal =
        "Kiln follows the ray tracing of VK_KHR_ray_tracing_pipeline, and not VK_NV_ray_tracing's";
    for (VkPipeline pipeline : std::span(made, count)) {
      if (pipeline != VK_NULL_HANDLE)
        device.objects.add_pipeline(recipe, {key_of_pipeline(bits_of(pipeline))});
    }
  });
  return result;
}

void VKAPI_CALL destroy_pipeline(VkDevice handle, VkPipeline pipeline, Allocator allocator) {
  AttachedDevice& device = attached(handle);
  if (device.objects.libraries.find(bits_of(pipeline)))
    return destroy_outliving<&ProgramObjects::libraries, &Next::DestroyPipeline>(handle, pipeline, allocator);
  // One of a kind that has no hook here was made with the allocator.
  const bool is_known = device.objects.remove_pipeline(key_of_pipeline(bits_of(pipeline)));
  device.next.DestroyPipeline(handle, pipeline, is_known ? nullptr : allocator);
}

VkResult VKAPI_CALL create_shaders(VkDevice handle, std::uint32_t count, const newer::ShaderCreateInfo* infos,
                                   Allocator allocator, newer::ShaderObject* made) {
  AttachedDevice& device = attached(handle);
  const VkResult result = device.next.CreateShadersEXT(handle, count, infos, allocator, made);
  if (result != VK_SUCCESS) return result;
  guarded([&] {
    std::vector<std::shared_ptr<ProgramPipeline>> added;
    std::vector<newer::ShaderCreateInfo> linked;
    std::vector<ObjectKey> linked_keys;
    for (std::size_t at = 0; at < count; ++at) {
      const ObjectKey key = key_of_shader(bits_of(made[at]));
      if ((infos[at].flags & newer::ShaderCreateInfo::link_stage) != 0) {
        linked.push_back(infos[at]);
        linked_keys.push_back(key);
      } else {
        added.push_back(device.objects.add_pipeline(make_recipe(device.objects, {infos + at, 1}), {key}));
      }
    }
    if (!linked.empty())
      added.push_back(device.objects.add_pipeline(make_recipe(device.objects, linked), linked_keys));
    device.await_edits(added);
  });
  return result;
}

void VKAPI_CALL destroy_shader(VkDevice handle, newer::ShaderObject shader, Allocator allocator) {
  AttachedDevice& device = attached(handle);
  device.objects.remove_pipeline(key_of_shader(bits_of(shader)));
  device.next.DestroyShaderEXT(handle, shader, allocator);
}

VkResult VKAPI_CALL name_object(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
  const Device& device = *Device::of(handle);
  if (device.attached && info->pObjectName != nullptr)
    guarded([&] { device.attached->objects.name(info->objectType, info->objectHandle, info->pObjectName); });
  return device.set_object_name != nullptr ? device.set_object_name(handle, info) : VK_SUCCESS;
}

// Command buffers

VkResult VKAPI_CALL create_command_pool(VkDevice handle, const VkCommandPoolCreateInfo* info,
                                        Allocator allocator, VkCommandPool* made) {
  AttachedDevice& device = attached(handle);
  const VkResult result = device.next.CreateCommandPool(handle, info, allocator, made);
  if (result == VK_SUCCESS) guarded([&] { device.pools.add(*made, *info); });
  return result;
}

void VKAPI_CALL destroy_command_pool(VkDevice handle, VkCommandPool pool, Allocator allocator) {
  AttachedDevice& device = attached(handle);
  device.pools.remove(pool);
  device.next.DestroyCommandPool(handle, pool, allocator);
}

VkResult VKAPI_CALL reset_command_pool(VkDevice handle, VkCommandPool pool, VkCommandPoolResetFlags flags) {
  AttachedDevice& device = attached(handle);
  const VkResult result = device.next.ResetCommandPool(handle, pool, flags);
  device.pools.reset(pool);
  return result;
}

VkResult VKAPI_CALL allocate_command_buffers(VkDevice handle, const VkCommandBufferAllocateInfo* info,
                                             VkCommandBuffer* made) {
  AttachedDevice& device = attached(handle);
  const VkResult result = device.next.AllocateCommandBuffers(handle, info, made);
  if (result == VK_SUCCESS) guarded([&] { device.pools.allocate(*info, made); });
  return result;
}

void VKAPI_CALL free_command_buffers(VkDevice handle, VkCommandPool pool, std::uint32_t count,
                                     const VkCommandBuffer* buffers) {
  AttachedDevice& device = attached(handle);
  device.pools.free(pool, {buffers, count});
  device.next.FreeCommandBuffers(handle, pool, count, buffers);
}

VkResult VKAPI_CALL begin_command_buffer(VkCommandBuffer cmd, const VkCommandBufferBeginInfo* info) {
  AttachedDevice& device = attached(cmd);
  const VkResult result = device.next.BeginCommandBuffer(cmd, info);
  CommandBuffer* buffer = CommandBuffer::of(cmd);
  if (result != VK_SUCCESS || buffer == nullptr) return result;
  if (!guarded([&] { buffer->begin(*info, device.orders(), !device.has_unknown_commands); })) buffer->reset();
  return result;
}

VkResult VKAPI_CALL end_command_buffer(VkCommandBuffer cmd) {
  if (CommandBuffer* buffer = CommandBuffer::of(cmd)) buffer->end();
  return attached(cmd).next.EndCommandBuffer(cmd);
}

VkResult VKAPI_CALL reset_command_buffer(VkCommandBuffer cmd, VkCommandBufferResetFlags flags) {
  const VkResult result = attached(cmd).next.ResetCommandBuffer(cmd, flags);
  if (CommandBuffer* buffer = CommandBuffer::of(cmd)) buffer->reset();
  return result;
}

// Queues and swapchains

template <auto submit, class Info>
VkResult VKAPI_CALL submit_to_queue(VkQueue queue, std::uint32_t count, const Info* infos, VkFence fence) {
  AttachedDevice& device = attached(queue);
  const VkResult result = device.submissions.submit(device.next.*submit, std::span(infos, count),
                                                    {queue, fence, device.orders(), device.census.frame()});
  if (device.census.note_submit()) device.end_frame();
  return result;
}

VkResult VKAPI_CALL present(VkQueue queue, const VkPresentInfoKHR* info) {
  AttachedDevice& device = attached(queue);
  guarded([&] { device.pictures.before_present(queue, *info); });
  const VkResult result = device.next.QueuePresentKHR(queue, info);
  device.census.note_present();
  device.end_frame();
  return result;
}

void VKAPI_CALL get_queue(VkDevice handle, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
  AttachedDevice& device = attached(handle);
  device.next.GetDeviceQueue(handle, family, index, queue);
  guarded([&] { device.pictures.add(*queue, family); });
}

void VKAPI_CALL get_queue_2(VkDevice handle, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  AttachedDevice& device = attached(handle);
  device.next.GetDeviceQueue2(handle, info, queue);
  guarded([&] { device.pictures.add(*queue, info->queueFamilyIndex); });
}

VkResult VKAPI_CALL create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR* given,
                                     Allocator allocator, VkSwapchainKHR* made) {
  AttachedDevice& device = attached(handle);
  if (!device.has_window()) return device.next.CreateSwapchainKHR(handle, given, allocator, made);
  const VkSwapchainCreateInfoKHR info = device.pictures.readable(*given);
  const VkResult result = device.next.CreateSwapchainKHR(handle, &info, allocator, made);
  if (result == VK_SUCCESS) guarded([&] { device.pictures.add(*made, info, given->imageUsage); });
  return result;
}

/// A view has its image's usage, and an imageless framebuffer takes only the very usage that it was made for.
VkResult VKAPI_CALL create_image_view(VkDevice handle, const VkImageViewCreateInfo* given,
                                      Allocator allocator, VkImageView* made) {
  AttachedDevice& device = attached(handle);
  constexpr VkStructureType usage_type = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO;
  const std::optional<VkImageUsageFlags> usage =
      device.has_window() ? device.pictures.given_usage(given->image) : std::nullopt;
  if (!usage || device.next.api_version < VK_API_VERSION_1_1 ||
      find_in_chain<VkImageViewUsageCreateInfo>(given->pNext, usage_type) != nullptr)
    return device.next.CreateImageView(handle, given, allocator, made);
  const VkImageViewUsageCreateInfo narrowed{.sType = usage_type, .pNext = given->pNext, .usage = *usage};
  VkImageViewCreateInfo info = *given;
  info.pNext = &narrowed;
  return device.next.CreateImageView(handle, &info, allocator, made);
}

void VKAPI_CALL destroy_swapchain(VkDevice handle, VkSwapchainKHR swapchain, Allocator allocator) {
  AttachedDevice& device = attached(handle);
  device.pictures.remove(swapchain);
  device.next.DestroySwapchainKHR(handle, swapchain, allocator);
}

/// The compiler holds each hook to its function's type.
template <class Function>
PFN_vkVoidFunction as_hook(std::type_identity_t<Function> hook) {
  return reinterpret_cast<PFN_vkVoidFunction>(hook);
}

}  // namespace

PFN_vkVoidFunction find_device_hook(std::string_view name) {
#define KILN_HOOK(function, ...) {"vk" #function, as_hook<decltype(Next::function)>(__VA_ARGS__)}
  static const std::pair<std::string_view, PFN_vkVoidFunction> hooks[] = {
      KILN_HOOK(AllocateCommandBuffers, allocate_command_buffers),
      KILN_HOOK(BeginCommandBuffer, begin_command_buffer),
      KILN_HOOK(CreateCommandPool, create_command_pool),
      KILN_HOOK(CreateComputePipelines, create_pipelines<&Next::CreateComputePipelines>),
      KILN_HOOK(CreateDescriptorSetLayout, create_outliving<&Next::CreateDescriptorSetLayout>),
      KILN_HOOK(CreateGraphicsPipelines, create_pipelines<&Next::CreateGraphicsPipelines>),
      KILN_HOOK(CreateImageView, create_image_view),
      KILN_HOOK(CreatePipelineLayout, create_outliving<&Next::CreatePipelineLayout>),
      KILN_HOOK(CreateRayTracingPipelinesKHR, create_ray_tracing_pipelines),
      KILN_HOOK(CreateRayTracingPipelinesNV, create_nv_ray_tracing_pipelines),
      KILN_HOOK(CreateRenderPass, create_outliving<&Next::CreateRenderPass>),
      KILN_HOOK(CreateRenderPass2, create_outliving<&Next::CreateRenderPass2>),
      KILN_HOOK(CreateRenderPass2KHR, create_outliving<&Next::CreateRenderPass2KHR>),
      KILN_HOOK(CreateShaderModule, create_shader_module),
      KILN_HOOK(CreateShadersEXT, create_shaders),
      KILN_HOOK(CreateSwapchainKHR, create_swapchain),
      KILN_HOOK(DestroyCommandPool, destroy_command_pool),
      KILN_HOOK(DestroyDescriptorSetLayout,
                destroy_outliving<&ProgramObjects::set_layouts, &Next::DestroyDescriptorSetLayout>),
      KILN_HOOK(DestroyPipeline, destroy_pipeline),
      KILN_HOOK(DestroyPipelineLayout,
                destroy_outliving<&ProgramObjects::layouts, &Next::DestroyPipelineLayout>),
      KILN_HOOK(DestroyRenderPass,
                destroy_outliving<&ProgramObjects::render_passes, &Next::DestroyRenderPass>),
      KILN_HOOK(DestroyShaderEXT, destroy_shader),
      KILN_HOOK(DestroyShaderModule, destroy_shader_module),
      KILN_HOOK(DestroySwapchainKHR, destroy_swapchain),
      KILN_HOOK(EndCommandBuffer, end_command_buffer),
      KILN_HOOK(FreeCommandBuffers, free_command_buffers),
      KILN_HOOK(GetDeviceQueue, get_queue),
      KILN_HOOK(GetDeviceQueue2, get_queue_2),
      KILN_HOOK(QueuePresentKHR, present),
      KILN_HOOK(QueueSubmit, submit_to_queue<&Next::QueueSubmit>),
      KILN_HOOK(QueueSubmit2, submit_to_queue<&Next::QueueSubmit2>),
      KILN_HOOK(QueueSubmit2KHR, submit_to_queue<&Next::QueueSubmit2KHR>),
      KILN_HOOK(ResetCommandBuffer, reset_command_buffer),
      KILN_HOOK(ResetCommandPool, reset_command_pool),
      {"vkSetDebugUtilsObjectNameEXT", as_hook<PFN_vkSetDebugUtilsObjectNameEXT>(name_object)}};
#undef KILN_HOOK
  const auto* found = std::ranges::find(hooks, name, &std::pair<std::string_view, PFN_vkVoidFunction>::first);
  return found != std::end(hooks) ? found->second : nullptr;
}

}  // namespace kiln::layer
