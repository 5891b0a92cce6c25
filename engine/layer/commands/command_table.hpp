// Every vkCmd function that returns nothing, from tools/generate_layer_tables.py.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include <vulkan/vulkan_core.h>

namespace kiln::layer {

/// An alias is a command of its own, since a device may have only one of the two.
enum class Command : std::uint16_t {
#define KILN_COMMAND(name, role, structure, signature) name,
#include "engine/layer/commands/generated/commands.inc"
#undef KILN_COMMAND
  count
};

/// What a command means to the layer.
enum class Role : std::uint8_t {
  /// It only sets state, and takes the device no time.
  state,
  bind_pipeline,
  bind_shaders,
  execute,
  begin_render_pass,
  begin_rendering,
  draw,
  dispatch,
  trace,
  other,
};

/// The table's signatures have only these, floats and the command buffer.
using Bits16 = std::uint16_t;
using Bits32 = std::uint32_t;
using Bits64 = std::uint64_t;

/// The bits of any parameter after the command buffer.
using Argument = std::uint64_t;

template <class Value>
[[nodiscard]] Argument to_argument(Value value) {
  if constexpr (std::is_pointer_v<Value>) {
    return reinterpret_cast<std::uintptr_t>(value);
  } else if constexpr (std::is_floating_point_v<Value>) {
    return std::bit_cast<Bits32>(value);
  } else {
    return value;
  }
}

template <class Value>
[[nodiscard]] Value from_argument(Argument bits) {
  if constexpr (std::is_pointer_v<Value>) {
    return std::bit_cast<Value>(bits);
  } else if constexpr (std::is_floating_point_v<Value>) {
    return std::bit_cast<Value>(static_cast<Bits32>(bits));
  } else {
    return static_cast<Value>(bits);
  }
}

struct CommandInfo {
  const char* name;
  Role role;
  /// The number of the Structure that its arguments make.
  std::uint16_t structure;
  void (*call)(PFN_vkVoidFunction function, VkCommandBuffer cmd, const Argument* arguments);
};

[[nodiscard]] const CommandInfo& info_of(Command command);
[[nodiscard]] std::optional<Command> find_command(std::string_view name);

}  // namespace kiln::layer
