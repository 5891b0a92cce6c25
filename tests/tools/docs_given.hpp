// The names that the manual's C++ examples take for granted. docs_test.py puts each example in a function
// after this.
#pragma once

#include <iostream>

#include <gtest/gtest.h>

#include <kiln/builder.hpp>
#include <kiln/inspector.hpp>
#include <kiln/testing.hpp>

// The host's renderer.
inline VkInstance instance;
inline VkPhysicalDevice physical_device;
inline VkDevice device;
inline VkDeviceCreateInfo device_create_info;
inline VkCommandBuffer cmd;
inline VkDescriptorSet set;
inline VkFormat format;
inline VkRenderPass render_pass;
inline std::int64_t frame, frames_in_flight;
inline std::uint32_t x, y;
inline std::span<std::byte> bytes;
inline void write_own_values(std::span<std::byte> /*block*/) {}
inline kiln::PipelineObject create_pipeline(const kiln::PipelineRequest& /*request*/,
                                            VkPipelineCreateFlags /*flags*/) {
  return {};
}
inline void rebuild_binding_table(VkPipeline /*pipeline*/) {}
inline void mark_all_recordings_stale() {}
inline void report(const kiln::Diagnostics& /*errors*/) {}
inline void watch(const auto& /*files*/, const auto& /*missing*/) {}

// What an earlier example, or the text around one, has made.
inline kiln::Target target;
inline kiln::CompileOptions options;
inline kiln::Shader shader;
inline std::vector<std::uint32_t> words;
inline kiln::RuntimeDesc desc;
inline kiln::Result<kiln::Pack> pack = kiln::Pack::open("game.kpack");
inline kiln::Runtime shaders({});
inline kiln::Pipeline pipeline;
inline kiln::PipelineStatus status;
inline kiln::Binding block;
