// A program as it ships: it runs one variant of a baked shader, and links no compiler and no file watcher.
// usage: sample-pack build/bin/sample.kpack [EXPONENT]
#include <array>
#include <cstdio>
#include <cstdlib>

#include <kiln/runtime.hpp>

namespace {

using Results = std::array<std::int32_t, 8>;

void require(VkResult result) {
  if (result == VK_SUCCESS) return;
  std::fprintf(stderr, "Vulkan failed with the code %d\n", result);
  std::exit(3);
}

/// What any engine has already: a device, a command buffer and a buffer that the processor can read.
struct Host {
  Host() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application};
    require(vkCreateInstance(&instance_info, nullptr, &instance));
    std::uint32_t count = 1;
    vkEnumeratePhysicalDevices(instance, &count, &physical_device);
    if (physical_device == VK_NULL_HANDLE) require(VK_ERROR_INITIALIZATION_FAILED);

    std::array<VkQueueFamilyProperties, 16> families{};
    count = families.size();
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families.data());
    std::uint32_t family = 0;
    while (family + 1 < count && (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++family;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = family,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue_info};
    require(vkCreateDevice(physical_device, &device_info, nullptr, &device));
    vkGetDeviceQueue(device, family, 0, &queue);

    const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                            .queueFamilyIndex = family};
    require(vkCreateCommandPool(device, &pool_info, nullptr, &commands));
    const VkCommandBufferAllocateInfo cmd_info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = commands,
                                               .commandBufferCount = 1};
    require(vkAllocateCommandBuffers(device, &cmd_info, &cmd));
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    require(vkBeginCommandBuffer(cmd, &begin));
    make_buffer();
  }

  ~Host() {
    vkDestroyDescriptorPool(device, descriptors, nullptr);
    vkDestroyBuffer(device, buffer, nullptr);
    vkFreeMemory(device, memory, nullptr);
    vkDestroyCommandPool(device, commands, nullptr);
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  void make_buffer() {
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = sizeof(Results),
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    require(vkCreateBuffer(device, &info, nullptr, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &kinds);
    // Vulkan promises every buffer a coherent type of memory.
    std::uint32_t kind = 0;
    while ((needs.memoryTypeBits >> kind & 1) == 0 ||
           (kinds.memoryTypes[kind].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0)
      ++kind;
    const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                          .allocationSize = needs.size,
                                          .memoryTypeIndex = kind};
    require(vkAllocateMemory(device, &allocation, nullptr, &memory));
    require(vkBindBufferMemory(device, buffer, memory, 0));
  }

  void bind_buffer(VkPipelineLayout layout, VkDescriptorSetLayout set_layout) {
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               .maxSets = 1,
                                               .poolSizeCount = 1,
                                               .pPoolSizes = &size};
    require(vkCreateDescriptorPool(device, &pool_info, nullptr, &descriptors));
    const VkDescriptorSetAllocateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = descriptors,
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = &set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    require(vkAllocateDescriptorSets(device, &set_info, &set));
    const VkDescriptorBufferInfo whole{buffer, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .descriptorCount = 1,
                                     .descriptorType = size.type,
                                     .pBufferInfo = &whole};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    vkCmdBindDescriptorSets(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
  }

  Results submit_and_read() {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, nullptr, 0, nullptr);
    require(vkEndCommandBuffer(cmd));
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &cmd};
    require(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    require(vkQueueWaitIdle(queue));
    void* mapped = nullptr;
    require(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    return *static_cast<const Results*>(mapped);
  }

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  VkCommandPool commands = VK_NULL_HANDLE;
  VkCommandBuffer cmd = VK_NULL_HANDLE;
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDescriptorPool descriptors = VK_NULL_HANDLE;
};

void print_diagnostic(const kiln::Diagnostic& diagnostic) {
  std::fprintf(stderr, "%s\n", to_string(diagnostic).c_str());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: sample-pack PACK [EXPONENT]\n", stderr);
    return 2;
  }
  const kiln::Result<kiln::Pack> pack = kiln::Pack::open(argv[1]);
  if (!pack) {
    print_diagnostic(pack.error().front());
    return 1;
  }

  Host host;
  // Without `pack`, and linked to kiln::engine, these same calls compile the source and reload it.
  kiln::Runtime shaders({.get_instance_proc_addr = vkGetInstanceProcAddr,
                         .instance = host.instance,
                         .physical_device = host.physical_device,
                         .device = host.device,
                         .pack = *pack,
                         .log = print_diagnostic});
  const kiln::Pipeline powers =
      shaders.compute("powers.comp", {.defines = {{"EXPONENT", argc > 2 ? argv[2] : "2"}}});
  shaders.wait();

  shaders.begin_frame(host.cmd, 0, -1);
  if (!shaders.bind(host.cmd, powers)) return 1;
  host.bind_buffer(shaders.status(powers).layout, shaders.status(powers).set_layouts[0]);
  vkCmdDispatch(host.cmd, 1, 1, 1);
  for (const std::int32_t result : host.submit_and_read()) std::printf("%d ", result);
  std::puts("");
}
