#include "engine/runtime/library_cache.hpp"

namespace kiln::runtime {
namespace {

std::string library_key(gpu::Half half, const PipelineRequest& request) {
  std::string key;
  add_to_key(key, bytes_of<VkPipelineLayout>({&request.layout, 1}));
  add_to_key(key, bytes_of(request.set_layouts));
  add_to_key(key, bytes_of(request.push_constants));
  const std::size_t last = request.stages.size() - 1;
  for (std::size_t at = 0; at <= last; ++at) {
    if ((at == last) != (half == gpu::Half::fragment)) continue;
    add_to_key(key, bytes_of(request.code[at]));
    add_to_key(key, request.stages[at].pName);
    const VkSpecializationInfo* values = request.stages[at].pSpecializationInfo;
    if (values == nullptr) continue;
    add_to_key(key, bytes_of(std::span(values->pMapEntries, values->mapEntryCount)));
    add_to_key(key, {static_cast<const char*>(values->pData), values->dataSize});
  }
  return key;
}

}  // namespace

Result<VkPipeline> LibraryCache::link(const VkGraphicsPipelineCreateInfo& info,
                                      const PipelineRequest& request, std::vector<Library>& libraries) {
  std::vector<VkPipeline> handles;
  for (const gpu::Half half : {gpu::Half::vertex, gpu::Half::fragment}) {
    KILN_TRY(libraries.emplace_back(), library_for(half, info, request));
    handles.push_back(**libraries.back());
  }
  return gpu::link_libraries(vk_, handles, info.layout);
}

Result<LibraryCache::Library> LibraryCache::library_for(gpu::Half half,
                                                        const VkGraphicsPipelineCreateInfo& info,
                                                        const PipelineRequest& request) {
  const std::string key = library_key(half, request);
  std::unique_lock lock(mutex_);
  if (Library found = libraries_.find(key)) return found;
  // An edit must not wait while the driver works for the background.
  lock.unlock();
  KILN_TRY(gpu::Owned<VkPipeline> made, gpu::create_library(vk_, info, half, request.cache));
  lock.lock();
  return libraries_.find_or_make(key, [&]() -> Result<Library> {
    return std::make_shared<const gpu::Owned<VkPipeline>>(std::move(made));
  });
}

}  // namespace kiln::runtime
