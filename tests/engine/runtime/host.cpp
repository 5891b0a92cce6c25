#include "tests/engine/runtime/host.hpp"

#include <array>
#include <cstring>
#include <thread>

#include <volk.h>

#include "engine/gpu/commands.hpp"
#include "tests/support/device.hpp"

namespace kiln::test {
namespace {

template <auto& Function, int Objects, int Pipelines, class Returned, class... Arguments>
PFN_vkVoidFunction counting(Returned (*)(Arguments...)) {
  return reinterpret_cast<PFN_vkVoidFunction>(+[](Arguments... arguments) {
    driver_calls().objects += Objects;
    driver_calls().pipelines_created += Pipelines;
    return Function(arguments...);
  });
}

PFN_vkVoidFunction get_device_function(VkDevice handle, const char* name) {
#define COUNT(function, objects, pipelines) \
  if (std::strcmp(name, #function) == 0) return counting<function, objects, pipelines>(function)
  COUNT(vkCreateGraphicsPipelines, 1, 1);
  COUNT(vkCreateComputePipelines, 1, 1);
  COUNT(vkDestroyPipeline, -1, 0);
  COUNT(vkCreateShaderModule, 1, 0);
  COUNT(vkDestroyShaderModule, -1, 0);
  COUNT(vkCreatePipelineLayout, 1, 0);
  COUNT(vkDestroyPipelineLayout, -1, 0);
  COUNT(vkCreateDescriptorSetLayout, 1, 0);
  COUNT(vkDestroyDescriptorSetLayout, -1, 0);
#undef COUNT
  if (std::strcmp(name, "vkCmdBindDescriptorSets") == 0) {
    const PFN_vkCmdBindDescriptorSets bind = [](auto... arguments) {
      ++driver_calls().sets_bound;
      vkCmdBindDescriptorSets(arguments...);
    };
    return reinterpret_cast<PFN_vkVoidFunction>(bind);
  }
  return vkGetDeviceProcAddr(handle, name);
}

PFN_vkVoidFunction get_instance_function(VkInstance instance, const char* name) {
  if (std::strcmp(name, "vkGetDeviceProcAddr") == 0)
    return reinterpret_cast<PFN_vkVoidFunction>(get_device_function);
  return vkGetInstanceProcAddr(instance, name);
}

PFN_vkVoidFunction get_instance_function_of_gpu(VkInstance instance, const char* name) {
  if (std::strcmp(name, "vkGetPhysicalDeviceProperties") != 0) return get_instance_function(instance, name);
  const PFN_vkGetPhysicalDeviceProperties as_gpu = [](VkPhysicalDevice handle, auto* properties) {
    vkGetPhysicalDeviceProperties(handle, properties);
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  };
  return reinterpret_cast<PFN_vkVoidFunction>(as_gpu);
}

RuntimeDesc describe(Diagnostics& log, const std::function<void(RuntimeDesc&)>& adjust) {
  RuntimeDesc desc = device().runtime_desc();
  desc.get_instance_proc_addr = get_instance_function_of_gpu;
  std::erase(desc.target->device->enabled, "graphicsPipelineLibrary");
  desc.log = [&log](const Diagnostic& diagnostic) { log.push_back(diagnostic); };
  desc.numbers_rest = std::chrono::hours(1);
  if (adjust) adjust(desc);
  return desc;
}

}  // namespace

DriverCalls& driver_calls() {
  static DriverCalls calls;
  return calls;
}

std::string red_shader(const std::string& expression, const std::string& declarations) {
  return "#version 450\nlayout(location = 0) out vec4 colour;\n" + declarations +
         "\nvoid main() { colour = vec4(" + expression + ", 0.0, 0.0, 1.0); }\n";
}

void without_device_addresses(RuntimeDesc& desc) {
  std::erase(desc.target->device->enabled, "bufferDeviceAddress");
}

void with_pipeline_libraries(RuntimeDesc& desc) { desc.target = device().target(); }
void on_cpu_device(RuntimeDesc& desc) { desc.get_instance_proc_addr = get_instance_function; }

Host::Host(const std::function<void(RuntimeDesc&)>& adjust)
    : runtime(describe(log, adjust)),
      picture_(must(gpu::create_image(
          device().vk(), {.format = format,
                          .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}))),
      pixel_(must(
          gpu::create_buffer(device().vk(), 16, VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback))),
      frames_(must(app::Frames::create(device(), 3))) {}

Pipeline Host::load(const std::string& name, const std::string& text, PipelineOptions options) {
  dir.write(name, text);
  return load(name, std::move(options));
}

Pipeline Host::load(const std::string& name, PipelineOptions options) {
  const Pipeline pipeline =
      runtime.graphics({.stages = {dir / name}, .colour_formats = {format}, .options = std::move(options)});
  runtime.wait();
  return pipeline;
}

void Host::save(const std::string& name, const std::string& text) {
  runtime.file_changed(dir.write(name, text));
  runtime.wait();
}

bool Host::draw(Pipeline pipeline) {
  const gpu::Vulkan& vk = device().vk();
  const gpu::Frame frame = must(frames_->begin());
  runtime.begin_frame(frame.cmd, frame.number, frame.completed);
  gpu::image_barrier(vk, frame.cmd, *picture_.handle, {gpu::transfer_read.stages}, gpu::colour_attachment);
  gpu::begin_rendering(vk, frame.cmd, {1, 1},
                       std::array{gpu::attachment(*picture_.view, VK_ATTACHMENT_LOAD_OP_CLEAR)});
  const bool bound = runtime.bind(frame.cmd, pipeline);
  if (bound && before_draw) before_draw(frame.cmd);
  if (bound) vk.CmdDraw(frame.cmd, 3, 1, 0, 0);
  vk.CmdEndRendering(frame.cmd);
  gpu::image_barrier(vk, frame.cmd, *picture_.handle, gpu::colour_attachment, gpu::transfer_read);
  gpu::memory_barrier(vk, frame.cmd, gpu::transfer_write, gpu::transfer_write);
  gpu::copy_to_buffer(vk, frame.cmd, picture_, pixel_);
  gpu::memory_barrier(vk, frame.cmd, gpu::transfer_write, gpu::host_read);
  must(frames_->submit());
  return bound;
}

float Host::red(Pipeline pipeline) {
  const bool bound = draw(pipeline);
  must(frames_->finish());
  float value = nothing;
  if (bound) std::memcpy(&value, pixel_.bytes.data(), sizeof value);
  return value;
}

testing::AssertionResult Host::until(Pipeline pipeline, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  for (draw(pipeline); !done(); draw(pipeline)) {
    if (std::chrono::steady_clock::now() > deadline) {
      return testing::AssertionFailure() << "red is " << red(pipeline) << "\n"
                                         << to_string(status(pipeline).diagnostics);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult Host::shows(Pipeline pipeline, float expected) {
  return until(pipeline, [&] { return red(pipeline) == expected && status(pipeline).diagnostics.empty(); });
}

Diagnostic Host::complaint(Pipeline pipeline) {
  EXPECT_TRUE(until(pipeline, [&] { return !status(pipeline).diagnostics.empty(); }));
  return status(pipeline).diagnostics.at(0);
}

void Host::settle(Pipeline pipeline) {
  for (int round = 0; round < 4; ++round) {
    red(pipeline);
    runtime.wait();
  }
}

}  // namespace kiln::test
