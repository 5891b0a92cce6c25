#include "engine/runtime/pipeline_cache.hpp"

#include <cstring>

#include <xxhash.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"

namespace kiln::runtime {
namespace {

/// Seeding with these makes a file of another format version or driver version fail its checksum.
std::uint64_t checksum(const gpu::Vulkan& vk, std::string_view data) {
  constexpr std::uint64_t format_version = 1;
  const VkPhysicalDeviceProperties& device = vk.properties;
  const std::uint64_t identity[] = {format_version, device.vendorID, device.deviceID, device.driverVersion,
                                    XXH3_64bits(device.pipelineCacheUUID, VK_UUID_SIZE)};
  return XXH3_64bits_withSeed(data.data(), data.size(), XXH3_64bits(identity, sizeof identity));
}

/// Empty unless the checksum holds.
std::string_view driver_data(const gpu::Vulkan& vk, std::string_view contents) {
  std::uint64_t stored = 0;
  if (contents.size() < sizeof stored) return {};
  std::memcpy(&stored, contents.data(), sizeof stored);
  contents.remove_prefix(sizeof stored);
  return stored == checksum(vk, contents) ? contents : std::string_view();
}

}  // namespace

Result<gpu::Owned<VkPipelineCache>> load_pipeline_cache(const gpu::Vulkan& vk,
                                                        const std::filesystem::path& file,
                                                        Diagnostics& notes) {
  const Result<std::string> contents = read_file(file);
  const std::string_view data = contents ? driver_data(vk, *contents) : std::string_view();
  if (data.empty() && (contents || !has_code(contents.error(), codes::file_missing))) {
    notes.push_back({Severity::note, codes::pipeline_cache_dropped,
                     contents ? "the cache is damaged or from another driver, and starts afresh"
                              : contents.error().front().message,
                     to_utf8(file)});
  }
  return vk.create(vk.CreatePipelineCache, vk.DestroyPipelineCache,
                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                    .initialDataSize = data.size(),
                    .pInitialData = data.data()});
}

Result<void> save_pipeline_cache(const gpu::Vulkan& vk, VkPipelineCache cache,
                                 const std::filesystem::path& file) {
  std::size_t size = 0;
  KILN_CHECK(
      gpu::check(vk.GetPipelineCacheData(vk.device, cache, &size, nullptr), "read the pipeline cache"));
  // Given less room, the driver writes as much as makes a valid cache.
  size = std::min(size, max_file_size - sizeof(std::uint64_t));
  std::string data(size, '\0');
  KILN_CHECK(
      gpu::check(vk.GetPipelineCacheData(vk.device, cache, &size, data.data()), "read the pipeline cache"));
  data.resize(size);
  const std::uint64_t sum = checksum(vk, data);
  KILN_CHECK(make_folder_for(file));
  return write_file(file, data.insert(0, reinterpret_cast<const char*>(&sum), sizeof sum));
}

}  // namespace kiln::runtime
