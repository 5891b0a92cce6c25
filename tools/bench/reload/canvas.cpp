#include "tools/bench/reload/canvas.hpp"

#include <array>
#include <random>

#include "engine/gpu/commands.hpp"
#include "engine/gpu/objects.hpp"

namespace kiln::bench {
namespace {

constexpr std::uint32_t noise_side = 256;

}  // namespace

Canvas::Canvas(const Setup& setup)
    : setup_(setup),
      vk_(setup.device.vk()),
      size_(setup.size),
      picture_(must(gpu::create_image(
          vk_, {.format = format,
                .extent = {size_.width, size_.height, 1},
                .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}))),
      noise_(must(
          gpu::create_image(vk_, {.extent = {noise_side, noise_side, 1},
                                  .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}))),
      sampler_(must(vk_.create(vk_.CreateSampler, vk_.DestroySampler,
                               {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = VK_FILTER_LINEAR,
                                .minFilter = VK_FILTER_LINEAR}))),
      frames_(must(app::Frames::create(setup.device, 1))) {
  fill_noise();
}

void Canvas::fill_noise() {
  const gpu::Buffer texels = must(gpu::create_buffer(vk_, 4 * noise_side * noise_side,
                                                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT, gpu::Memory::upload));
  std::ranges::generate(texels.bytes,
                        [random = std::mt19937(1)]() mutable { return static_cast<std::byte>(random()); });
  run([&](const gpu::Frame& frame) {
    gpu::image_barrier(vk_, frame.cmd, *noise_.handle, {}, gpu::transfer_write);
    gpu::copy_to_image(vk_, frame.cmd, texels, noise_);
    gpu::image_barrier(vk_, frame.cmd, *noise_.handle, gpu::transfer_write, gpu::fragment_sampling);
  });
}

void Canvas::suit(const std::filesystem::path& file) {
  inputs_.emplace_back(setup_, file, must(compile(file).shader).reflection,
                       VkDescriptorImageInfo{*sampler_, *noise_.view, gpu::fragment_sampling.layout});
}

Pipeline Canvas::load(Runtime& runtime, const std::filesystem::path& file) {
  const Reflection needs = must(compile(file).shader).reflection;
  if (inputs_.empty() || inputs().reflection().bindings != needs.bindings ||
      inputs().reflection().push_constants != needs.push_constants)
    suit(file);
  const Pipeline pipeline = runtime.graphics(
      {.stages = {file}, .colour_formats = {format}, .options = {.layout = inputs().host_layout()}});
  runtime.wait();
  if (runtime.status(pipeline).revision == 0)
    throw std::runtime_error(to_string(runtime.status(pipeline).diagnostics));
  return pipeline;
}

void Canvas::draw(VkPipeline pipeline) {
  run([&](const gpu::Frame& frame) {
    vk_.CmdBindPipeline(frame.cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    cover(frame.cmd, 1);
  });
}

void Canvas::draw(Runtime& runtime, Pipeline pipeline, int repeats) {
  run([&](const gpu::Frame& frame) {
    runtime.begin_frame(frame.cmd, frame.number, frame.completed);
    runtime.bind(frame.cmd, pipeline);
    cover(frame.cmd, repeats);
  });
}

std::vector<std::byte> Canvas::pixels() {
  const gpu::Buffer copy = must(gpu::create_buffer(vk_, 4ULL * size_.width * size_.height,
                                                   VK_BUFFER_USAGE_TRANSFER_DST_BIT, gpu::Memory::readback));
  run([&](const gpu::Frame& frame) {
    gpu::image_barrier(vk_, frame.cmd, *picture_.handle, gpu::colour_attachment, gpu::transfer_read);
    gpu::copy_to_buffer(vk_, frame.cmd, picture_, copy);
    gpu::memory_barrier(vk_, frame.cmd, gpu::transfer_write, gpu::host_read);
  });
  return {copy.bytes.begin(), copy.bytes.end()};
}

void Canvas::run(const std::function<void(const gpu::Frame&)>& record) {
  record(must(frames_->begin()));
  must(frames_->submit());
  must(frames_->finish());
}

void Canvas::cover(VkCommandBuffer cmd, int repeats) {
  inputs().bind(cmd);
  // A pass to each repeat, or a driver could skip the draws that a later one covers.
  for (int i = 0; i < repeats; ++i) {
    gpu::image_barrier(vk_, cmd, *picture_.handle,
                       {gpu::colour_attachment.stages, gpu::colour_attachment.access},
                       gpu::colour_attachment);
    gpu::begin_rendering(vk_, cmd, size_,
                         std::array{gpu::attachment(*picture_.view, VK_ATTACHMENT_LOAD_OP_CLEAR)});
    vk_.CmdDraw(cmd, 3, 1, 0, 0);
    vk_.CmdEndRendering(cmd);
  }
}

}  // namespace kiln::bench
