// Lets a test stand where the inspector does. The scripted layer is Kiln's with another Inspector, whose
// channel is the address of a Script.
#pragma once

#include <functional>
#include <mutex>

#include "engine/layer/inspect/inspected_device.hpp"

namespace kiln::attach_test {

struct Script {
  static constexpr const char* layer = "VK_LAYER_KILN_scripted";

  std::mutex mutex;
  /// Called in each update, under the mutex, until it returns true.
  std::function<bool(layer::InspectedDevice&)> step;
};

}  // namespace kiln::attach_test
