#include "tests/support/gpu.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "engine/app/frames.hpp"
#include "engine/gpu/commands.hpp"
#include "engine/gpu/device_target.hpp"
#include "tests/support/device.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

gpu::Buffer copyable_buffer() {
  return must(gpu::create_buffer(device().vk(), 64,
                                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                 gpu::Memory::device));
}

Diagnostics fill_then_copy(bool with_barrier) {
  const gpu::Vulkan& vk = device().vk();
  return validation_messages_of([&] {
    const gpu::Buffer from = copyable_buffer();
    const gpu::Buffer to = copyable_buffer();
    const auto frames = must(app::Frames::create(device(), 2));
    VkCommandBuffer cmd = must(frames->begin()).cmd;
    vk.CmdFillBuffer(cmd, *from.handle, 0, VK_WHOLE_SIZE, 1);
    if (with_barrier) gpu::memory_barrier(vk, cmd, gpu::transfer_write, gpu::transfer_read);
    const VkBufferCopy region{.size = from.size};
    vk.CmdCopyBuffer(cmd, *from.handle, *to.handle, 1, &region);
    must(frames->submit());
  });
}

TEST(Canary, AMissingBarrierIsReported) {
  EXPECT_TRUE(contains(to_string(fill_then_copy(false)), "READ_AFTER_WRITE"));
  EXPECT_EQ(to_string(fill_then_copy(true)), "");
}

TEST(Harness, DrawsWithTheOriginAtTheTopLeft) {
  const auto words = assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %uv %colour
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %uv Location 0
    OpDecorate %colour Location 0
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %vec4 = OpTypeVector %float 4
    %in = OpTypePointer Input %vec2
    %out = OpTypePointer Output %vec4
    %uv = OpVariable %in Input
    %colour = OpVariable %out Output
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %value = OpLoad %vec2 %uv
    %twice = OpCompositeConstruct %vec4 %value %value
    OpStore %colour %twice
    OpReturn
    OpFunctionEnd)",
                              {1, 0});
  EXPECT_EQ(run_fragment(words, {.size = {1, 2}}),
            (std::vector{0.5F, 0.25F, 0.5F, 0.25F, 0.5F, 0.75F, 0.5F, 0.75F}));
}

TEST(DeviceTarget, ListsOnlyWhatTheHostEnabled) {
  VkPhysicalDeviceShaderFloat16Int8Features small{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, .shaderInt8 = VK_TRUE};
  const VkPhysicalDeviceFeatures core{.shaderInt64 = VK_TRUE};
  const char* const extension = "VK_KHR_shader_float16_int8";
  const VkDeviceCreateInfo info{.pNext = &small,
                                .enabledExtensionCount = 1,
                                .ppEnabledExtensionNames = &extension,
                                .pEnabledFeatures = &core};

  const Target target = gpu::device_target(device().vk(), VK_API_VERSION_1_1, &info);
  EXPECT_EQ(target.vulkan, (Version{1, 1}));
  for (const char* name : {extension, "shaderInt8", "shaderInt64", "VK_SUBGROUP_FEATURE_BASIC_BIT"}) {
    EXPECT_EQ(std::ranges::count(target.device->enabled, name), 1) << name;
  }
  for (const char* name : {"shaderFloat16", "shaderFloat64"}) {
    EXPECT_EQ(std::ranges::count(target.device->enabled, name), 0) << name;
  }
}

TEST(Device, AnUnknownNameListsWhatThereIs) {
  const Diagnostic error = error_of(app::Device::create({.name = "no such card"}));
  EXPECT_EQ(error.code, "no-device");
  EXPECT_TRUE(contains(error.message, device().vk().properties.deviceName)) << error.message;
}

TEST(Image, PastTheDevicesLimitIsRefused) {
  const gpu::ImageDesc desc{.extent = {1 << 20, 1, 1}, .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
  EXPECT_EQ(error_of(gpu::create_image(device().vk(), desc)).code, "picture-size");
}

}  // namespace
}  // namespace kiln::test
