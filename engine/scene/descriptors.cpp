#include "engine/scene/descriptors.hpp"

#include <algorithm>

#include "engine/scene/plan.hpp"

namespace kiln::scene {
namespace {

constexpr std::uint32_t sets_per_pool = 64;
constexpr VkDeviceSize uniform_page_bytes = 2 * VkDeviceSize{max_block_bytes};

Result<gpu::Owned<VkDescriptorPool>> create_pool(const gpu::Vulkan& vk) {
  // Every type, since a layout has room for bindings that its shaders declare and never use.
  std::vector<VkDescriptorPoolSize> sizes;
  for (int type = VK_DESCRIPTOR_TYPE_SAMPLER; type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER; ++type)
    sizes.push_back({static_cast<VkDescriptorType>(type), max_pass_descriptors});
  sizes.push_back({VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, max_pass_descriptors});
  if (vk.CreateAccelerationStructureKHR != nullptr)
    sizes.push_back({VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, max_pass_descriptors});
  return vk.create(vk.CreateDescriptorPool, vk.DestroyDescriptorPool,
                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                    .maxSets = sets_per_pool,
                    .poolSizeCount = gpu::count(sizes),
                    .pPoolSizes = sizes.data()});
}

}  // namespace

template <class T>
DescriptorArena::Page<T>* DescriptorArena::find_page(std::vector<Page<T>>& pages, VkDeviceSize most_used) {
  for (Page<T>& page : pages) {
    if (page.frame == frame_.number && page.used <= most_used) return &page;
  }
  for (Page<T>& page : pages) {
    if (page.frame > frame_.completed) continue;
    page.frame = frame_.number;
    page.used = 0;
    return &page;
  }
  return nullptr;
}

Result<VkDescriptorSet> DescriptorArena::allocate(VkDescriptorSetLayout layout, std::uint32_t descriptors) {
  // Each set counts as at least its share of a pool, so that the pool cannot run out of sets first.
  descriptors = std::max(descriptors, max_pass_descriptors / sets_per_pool);
  auto* page = find_page(pools_, max_pass_descriptors - descriptors);
  if (page == nullptr) {
    KILN_TRY(auto pool, create_pool(vk_));
    pools_.push_back({std::move(pool), frame_.number});
    page = &pools_.back();
  }
  if (page->used == 0) vk_.ResetDescriptorPool(vk_.device, *page->object, 0);
  page->used += descriptors;
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = *page->object,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  KILN_CHECK(gpu::check(vk_.AllocateDescriptorSets(vk_.device, &info, &set), "allocate a descriptor set"));
  return set;
}

Result<VkDescriptorBufferInfo> DescriptorArena::upload(std::span<const std::byte> bytes) {
  auto* page = find_page(uniforms_, uniform_page_bytes - bytes.size());
  if (page == nullptr) {
    KILN_TRY(gpu::Buffer buffer,
             gpu::create_buffer(vk_, uniform_page_bytes,
                                VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                gpu::Memory::upload));
    uniforms_.push_back({std::move(buffer), frame_.number});
    page = &uniforms_.back();
  }
  const VkDescriptorBufferInfo info{*page->object.handle, page->used, bytes.size()};
  std::ranges::copy(bytes, page->object.bytes.subspan(page->used).begin());
  const VkDeviceSize alignment = vk_.properties.limits.minUniformBufferOffsetAlignment;
  page->used += (bytes.size() + alignment - 1) / alignment * alignment;
  return info;
}

Result<VkSampler> DescriptorArena::sampler(SamplerSpec sampling, bool compares) {
  using Simple = media::Sampler::Filter;
  constexpr std::array wraps{media::Sampler::Wrap::clamp, media::Sampler::Wrap::repeat,
                             media::Sampler::Wrap::mirror};
  const media::Sampler::Wrap wrap = wraps[static_cast<std::size_t>(sampling.wrap)];
  const Simple filter = sampling.filter == Filter::nearest ? Simple::nearest : Simple::linear;
  const std::optional between_levels =
      sampling.filter == Filter::mipmap ? std::optional(filter) : std::nullopt;
  return material_sampler({filter, filter, between_levels, wrap, wrap}, compares);
}

Result<VkSampler> DescriptorArena::material_sampler(const media::Sampler& sampling, bool compares) {
  gpu::Owned<VkSampler>& sampler = samplers_[{sampling, compares}];
  if (*sampler != VK_NULL_HANDLE) return *sampler;
  constexpr std::array modes{VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
                             VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
  constexpr auto linear = media::Sampler::Filter::linear;
  // At a level of detail of 0 Vulkan magnifies, so a quarter lets it minify within the first level.
  const float first_level_only = sampling.minify != sampling.magnify ? 0.25F : 0;
  KILN_TRY(sampler,
           vk_.create(vk_.CreateSampler, vk_.DestroySampler,
                      {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                       .magFilter = sampling.magnify == linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                       .minFilter = sampling.minify == linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
                       .mipmapMode = sampling.between_levels == linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                       : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                       .addressModeU = modes[static_cast<std::size_t>(sampling.wrap_u)],
                       .addressModeV = modes[static_cast<std::size_t>(sampling.wrap_v)],
                       .addressModeW = modes[static_cast<std::size_t>(sampling.wrap_v)],
                       .compareEnable = compares ? VK_TRUE : VK_FALSE,
                       .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                       .maxLod = sampling.between_levels ? VK_LOD_CLAMP_NONE : first_level_only}));
  return *sampler;
}

}  // namespace kiln::scene
