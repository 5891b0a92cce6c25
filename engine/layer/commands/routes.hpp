// How the program's commands get past the layer.
//
// A program keeps the function pointers that it is given, so each must be the layer's. Each is only a jump
// through a table. Most of the time that leads straight to the next layer. It leads through Kiln while a
// command buffer which Kiln must see is being recorded, and where two devices have different functions.
#pragma once

#include <array>

#include "engine/layer/base/next.hpp"
#include "engine/layer/commands/command_table.hpp"

namespace kiln::layer {

/// The next layer's commands for a device.
class DeviceCommands {
 public:
  explicit DeviceCommands(const DeviceLink& link);
  ~DeviceCommands();
  DeviceCommands(const DeviceCommands&) = delete;
  DeviceCommands& operator=(const DeviceCommands&) = delete;

  /// Null if the device lacks it.
  [[nodiscard]] PFN_vkVoidFunction next(Command command) const {
    return functions_[static_cast<std::size_t>(command)];
  }
  void call(Command command, VkCommandBuffer cmd, const Argument* arguments) const {
    info_of(command).call(next(command), cmd, arguments);
  }

 private:
  const void* key_;
  std::array<PFN_vkVoidFunction, static_cast<std::size_t>(Command::count)> functions_{};
};

/// What the program is given.
[[nodiscard]] PFN_vkVoidFunction hook_for(Command command);

/// While one lives, those commands of all command buffers go through Kiln. vkCmdExecuteCommands always does.
class RouteClaim {
 public:
  enum class Reach : std::uint8_t { binds, everything };

  explicit RouteClaim(Reach reach);
  ~RouteClaim();
  RouteClaim(const RouteClaim&) = delete;
  RouteClaim& operator=(const RouteClaim&) = delete;

 private:
  Reach reach_;
};

}  // namespace kiln::layer
