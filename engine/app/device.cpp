#include "engine/app/device.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/core.h>
#include <volk.h>

#include "engine/app/enumerate.hpp"
#include "engine/app/shader_extensions.hpp"
#include "engine/gpu/device_target.hpp"
#include "shadergen/base/text.hpp"

namespace kiln::app {
namespace {

constexpr std::uint32_t api_version = VK_API_VERSION_1_3;

// Drivers that run on another API, such as MoltenVK. Vulkan's headers keep these among the beta extensions.
constexpr const char* portability_subset = "VK_KHR_portability_subset";
struct PortabilityFeatures {
  std::int32_t type = 1000163000;
  void* next = nullptr;
  std::array<VkBool32, 15> features{};
};

bool offers(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto& offered) { return offered.extensionName == name; });
}

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* desc) {
  static_cast<DeviceDesc*>(desc)->on_validation_message(
      {.code = codes::vulkan_validation, .message = data->pMessage});
  return VK_FALSE;
}

bool name_matches(std::string_view name, std::string_view part) {
  return lower_case(name).find(lower_case(part)) != std::string::npos;
}

int preference(VkPhysicalDeviceType type) {
  if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 3;
  if (type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU) return 2;
  return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 0 : 1;
}

std::optional<std::uint32_t> usable_queue_family(VkPhysicalDevice device, VkSurfaceKHR surface) {
  constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto families = enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  for (std::uint32_t family = 0; family < families.size(); ++family) {
    VkBool32 presents = surface == VK_NULL_HANDLE ? VK_TRUE : VK_FALSE;
    if (surface != VK_NULL_HANDLE) vkGetPhysicalDeviceSurfaceSupportKHR(device, family, surface, &presents);
    if ((families[family].queueFlags & needed) == needed && presents == VK_TRUE) return family;
  }
  return std::nullopt;
}

}  // namespace

Result<std::unique_ptr<Device>> Device::create(DeviceDesc desc) {
  std::unique_ptr<Device> device(new Device(std::move(desc)));
  Result<void> created = device->create_instance();
  if (created) created = device->choose_physical_device();
  if (created) {
    created = device->create_device(true);
    // NVIDIA's driver offers ray queries even without libnvidia-rtcore, which Debian only recommends and
    // containers often lack. It then opens no device that asks for them.
    if (device->device_ == VK_NULL_HANDLE) created = device->create_device(false);
  }
  if (!created) return fail(codes::no_device, created.error().front().message);
  return device;
}

Device::~Device() {
  if (instance_ == VK_NULL_HANDLE) return;
  // A later instance may have cleared the functions of extensions that it did not enable.
  volkLoadInstance(instance_);
  if (device_ != VK_NULL_HANDLE) vkDestroyDevice(device_, nullptr);
  if (surface_ != VK_NULL_HANDLE) vkDestroySurfaceKHR(instance_, surface_, nullptr);
  if (messenger_ != VK_NULL_HANDLE) vkDestroyDebugUtilsMessengerEXT(instance_, messenger_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

RuntimeDesc Device::runtime_desc() const {
  return {.get_instance_proc_addr = vkGetInstanceProcAddr,
          .instance = instance_,
          .physical_device = physical_device_,
          .device = device_,
          .api_version = api_version,
          .target = target_};
}

Result<void> Device::create_instance() {
  if (volkInitialize() != VK_SUCCESS) return fail(codes::no_device, "the Vulkan loader is not installed");

  const bool validate = desc_.on_validation_message != nullptr;
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  std::vector<const char*> extensions = desc_.instance_extensions;
  if (validate) {
    extensions.insert(extensions.end(),
                      {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
  }
  // The loader hides such drivers from a program that does not ask for them.
  const bool portable =
      offers(enumerate<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
             VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  if (portable) extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  const auto synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT validation{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronization};
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Kiln", .apiVersion = api_version};
  const VkInstanceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pNext = validate ? &validation : nullptr,
      .flags = portable ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
      .pApplicationInfo = &application,
      .enabledLayerCount = validate ? 1U : 0U,
      .ppEnabledLayerNames = &layer,
      .enabledExtensionCount = gpu::count(extensions),
      .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance = VK_NULL_HANDLE;
  KILN_CHECK(gpu::check(vkCreateInstance(&info, nullptr, &instance), "start Vulkan"));
  volkLoadInstance(instance_ = instance);

  if (validate) {
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType =
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = forward_message,
        .pUserData = &desc_};
    KILN_CHECK(gpu::check(vkCreateDebugUtilsMessengerEXT(instance_, &messenger, nullptr, &messenger_),
                          "listen to the validation layer"));
  }
  if (desc_.create_surface) {
    KILN_TRY(surface_, desc_.create_surface(instance_));
  }
  return {};
}

Result<void> Device::choose_physical_device() {
  int best = -1;
  std::string passed_over;
  for (VkPhysicalDevice candidate : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_)) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    const std::optional<std::uint32_t> family = usable_queue_family(candidate, surface_);
    if (!name_matches(properties.deviceName, desc_.name)) {
      passed_over += fmt::format("; '{}' does not match '{}'", properties.deviceName, desc_.name);
    } else if (properties.apiVersion < api_version) {
      passed_over += fmt::format("; '{}' lacks Vulkan 1.3", properties.deviceName);
    } else if (!family) {
      passed_over += fmt::format("; '{}' cannot draw here", properties.deviceName);
    } else if (preference(properties.deviceType) > best) {
      best = preference(properties.deviceType);
      physical_device_ = candidate;
      queue_family_ = *family;
    }
  }
  if (physical_device_ != VK_NULL_HANDLE) return {};
  if (passed_over.empty()) passed_over = "; install a GPU driver, or Mesa's lavapipe to draw on the CPU";
  return fail(codes::no_device, "no usable Vulkan device" + passed_over);
}

Result<void> Device::create_device(bool with_ray_queries) {
  VkPhysicalDeviceVulkan13Features features13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features features12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                              .pNext = &features13};
  VkPhysicalDeviceVulkan11Features features11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                              .pNext = &features12};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &features11};
  std::vector<const char*> extensions;
  if (surface_ != VK_NULL_HANDLE) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  const auto offered =
      enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical_device_, nullptr);
  ShaderExtensions for_shaders(offered, desc_.on_validation_message != nullptr, with_ray_queries);
  for_shaders.add_to(extensions, features);
  PortabilityFeatures portability;
  if (offers(offered, portability_subset)) {
    extensions.push_back(portability_subset);
    features13.pNext = &portability;
  }
  vkGetPhysicalDeviceFeatures2(physical_device_, &features);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = &features,
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queue,
                          .enabledExtensionCount = gpu::count(extensions),
                          .ppEnabledExtensionNames = extensions.data()};
  WantedFeatures wanted(vkGetInstanceProcAddr, instance_, physical_device_, api_version);
  wanted.add_to(info);
  VkDevice device = VK_NULL_HANDLE;
  KILN_CHECK(gpu::check(vkCreateDevice(physical_device_, &info, nullptr, &device), "open the Vulkan device"));
  device_ = device;
  vkGetDeviceQueue(device_, queue_family_, 0, &queue_);
  KILN_TRY(vk_, gpu::Vulkan::load(vkGetInstanceProcAddr, instance_, physical_device_, device_));
  if (vk_.CmdDrawMeshTasksEXT != nullptr) vk_.load_mesh_limits();
  target_ = gpu::device_target(vk_, api_version, &info);
  return {};
}

}  // namespace kiln::app
