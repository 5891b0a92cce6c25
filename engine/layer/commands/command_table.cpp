#include "engine/layer/commands/command_table.hpp"

#include <algorithm>
#include <utility>

namespace kiln::layer {
namespace {

template <class Signature>
struct Caller;

template <class... Parameters>
struct Caller<void(VkCommandBuffer, Parameters...)> {
  static void call(PFN_vkVoidFunction function, VkCommandBuffer cmd,
                   [[maybe_unused]] const Argument* arguments) {
    const auto typed = reinterpret_cast<void(VKAPI_PTR*)(VkCommandBuffer, Parameters...)>(function);
    [&]<std::size_t... at>(std::index_sequence<at...>) {
      typed(cmd, from_argument<Parameters>(arguments[at])...);
    }(std::index_sequence_for<Parameters...>());
  }
};

/// Ordered by name.
constexpr CommandInfo command_infos[] = {
#define KILN_COMMAND(name, role, structure, signature) \
  {#name, Role::role, structure, Caller<signature>::call},
#include "engine/layer/commands/generated/commands.inc"
#undef KILN_COMMAND
};

}  // namespace

const CommandInfo& info_of(Command command) { return command_infos[static_cast<std::size_t>(command)]; }

std::optional<Command> find_command(std::string_view name) {
  const CommandInfo* found = std::ranges::lower_bound(
      command_infos, name, {}, [](const CommandInfo& info) { return std::string_view(info.name); });
  if (found == std::end(command_infos) || found->name != name) return std::nullopt;
  return static_cast<Command>(found - command_infos);
}

}  // namespace kiln::layer
