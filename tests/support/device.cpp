#include "tests/support/device.hpp"

#include <cstdlib>
#include <mutex>
#include <string_view>

#include <gtest/gtest.h>

#include "engine/app/frames.hpp"
#include "engine/gpu/commands.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

std::mutex capture_mutex;
Diagnostics* captured = nullptr;

void on_message(const Diagnostic& message) {
  const std::lock_guard lock(capture_mutex);
  if (captured != nullptr) {
    captured->push_back(message);
  } else {
    ADD_FAILURE() << message.message;
  }
}

void capture_into(Diagnostics* messages) {
  const std::lock_guard lock(capture_mutex);
  captured = messages;
}

/// Destroys the device while GoogleTest still listens, so that a leaked Vulkan object fails the run.
struct SharedDevice : testing::Environment {
  void TearDown() override { device.reset(); }
  std::unique_ptr<app::Device> device;
};

auto* const shared = static_cast<SharedDevice*>(testing::AddGlobalTestEnvironment(new SharedDevice));

}  // namespace

const app::Device& device() {
  if (shared->device) return *shared->device;
  // A long run by hand, on a machine without the layer, may opt out. CTest never does.
  const char* const validate = std::getenv("KILN_VALIDATE");
  app::DeviceDesc desc;
  if (validate == nullptr || std::string_view(validate) != "0") desc.on_validation_message = on_message;
  shared->device = must(app::Device::create(std::move(desc)));
  return *shared->device;
}

Diagnostics validation_messages_of(const std::function<void()>& work) {
  Diagnostics messages;
  capture_into(&messages);
  EXPECT_NO_THROW(work());
  capture_into(nullptr);
  return messages;
}

void submit_and_wait(const std::function<void(VkCommandBuffer)>& record) {
  const auto frames = must(app::Frames::create(device(), 1));
  VkCommandBuffer cmd = must(frames->begin()).cmd;
  record(cmd);
  gpu::memory_barrier(device().vk(), cmd,
                      {VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_MEMORY_WRITE_BIT}, gpu::host_read);
  must(frames->submit());
  must(frames->finish());
}

}  // namespace kiln::test
