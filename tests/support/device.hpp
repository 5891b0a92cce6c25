#pragma once

#include <functional>

#include "engine/app/device.hpp"

namespace kiln::test {

/// The process's device, under the validation layer. Any message fails the running test. It throws when there
/// is no device or no layer.
const app::Device& device();

/// Runs `work`, and returns the layer's messages instead of failing on them.
Diagnostics validation_messages_of(const std::function<void()>& work);

/// Records one command buffer, and waits until the device has run it and the host may read its results.
void submit_and_wait(const std::function<void(VkCommandBuffer)>& record);

}  // namespace kiln::test
