// A layer beneath Kiln's, which counts what reaches the driver and can refuse it.
#pragma once

#include <atomic>

namespace kiln::attach_test {

struct Spy {
  static constexpr const char* layer = "VK_LAYER_KILN_spy";
  /// The environment variable that holds this object's address.
  static constexpr const char* variable = "KILN_SPY";

  std::atomic<int> pipelines_created = 0;
  /// Pipelines, command pools, query pools and fences.
  std::atomic<int> alive = 0;
  std::atomic<int> command_pools_created = 0;
  std::atomic<bool> is_creating_pipeline = false;

  std::atomic<bool> refuses_addresses = false;
  std::atomic<bool> refuses_pipelines = false;
};

}  // namespace kiln::attach_test
