#include "engine/layer/commands/routes.hpp"

#include "engine/layer/base/handle_table.hpp"
#include "engine/layer/commands/command_buffer.hpp"

namespace kiln::layer {
namespace {

constexpr auto command_count = static_cast<std::size_t>(Command::count);

/// Relaxed loads do: a thread that records a command buffer has synchronized with the one that began it.
constinit std::array<std::atomic<PFN_vkVoidFunction>, command_count> routes{};
HandleTable<DeviceCommands, 4> commands_of_devices;

void intercept(Command command, VkCommandBuffer cmd, const Argument* arguments) {
  if (CommandBuffer* buffer = CommandBuffer::of(cmd)) return buffer->record(command, arguments);
  commands_of_devices.find(dispatch_key(cmd))->call(command, cmd, arguments);
}

template <Command command, class Signature>
struct Hooks;

template <Command command, class... Parameters>
struct Hooks<command, void(VkCommandBuffer, Parameters...)> {
  static void VKAPI_CALL follow_route(VkCommandBuffer cmd, Parameters... parameters) {
    const PFN_vkVoidFunction route =
        routes[static_cast<std::size_t>(command)].load(std::memory_order_relaxed);
    reinterpret_cast<decltype(&follow_route)>(route)(cmd, parameters...);
  }

  static void VKAPI_CALL through_kiln(VkCommandBuffer cmd, Parameters... parameters) {
    const Argument arguments[] = {to_argument(parameters)..., 0};
    intercept(command, cmd, arguments);
  }
};

struct HookPair {
  PFN_vkVoidFunction follow_route;
  PFN_vkVoidFunction through_kiln;
};

const HookPair command_hooks[] = {
#define KILN_COMMAND(name, role, structure, signature)                                  \
  {reinterpret_cast<PFN_vkVoidFunction>(Hooks<Command::name, signature>::follow_route), \
   reinterpret_cast<PFN_vkVoidFunction>(Hooks<Command::name, signature>::through_kiln)},
#include "engine/layer/commands/generated/commands.inc"
#undef KILN_COMMAND
};

class Router {
 public:
  void add(const DeviceCommands* device) {
    const std::lock_guard lock(mutex_);
    devices_.push_back(device);
    find_direct_routes();
  }

  void remove(const DeviceCommands* device) {
    const std::lock_guard lock(mutex_);
    std::erase(devices_, device);
    find_direct_routes();
  }

  void claim(RouteClaim::Reach reach, int change) {
    const std::lock_guard lock(mutex_);
    int& claims = reach == RouteClaim::Reach::binds ? claims_on_binds_ : claims_on_everything_;
    const bool was_claimed = claims != 0;
    claims += change;
    if (was_claimed != (claims != 0)) set_routes();
  }

 private:
  void find_direct_routes() {
    for (std::size_t at = 0; at < command_count; ++at) {
      const auto command = static_cast<Command>(at);
      PFN_vkVoidFunction& direct = direct_[at];
      direct = info_of(command).role == Role::execute ? command_hooks[at].through_kiln : nullptr;
      for (const DeviceCommands* device : devices_) {
        const PFN_vkVoidFunction next = device->next(command);
        if (next != nullptr && next != direct)
          direct = direct == nullptr ? next : command_hooks[at].through_kiln;
      }
    }
    set_routes();
  }

  void set_routes() const {
    for (std::size_t at = 0; at < command_count; ++at) {
      const Role role = info_of(static_cast<Command>(at)).role;
      const bool is_bind = role == Role::bind_pipeline || role == Role::bind_shaders;
      const bool is_claimed = claims_on_everything_ != 0 || (is_bind && claims_on_binds_ != 0);
      const PFN_vkVoidFunction route = is_claimed ? command_hooks[at].through_kiln : direct_[at];
      // A store would take the line from the caches of all the threads that record.
      if (routes[at].load(std::memory_order_relaxed) != route)
        routes[at].store(route, std::memory_order_relaxed);
    }
  }

  std::mutex mutex_;
  std::vector<const DeviceCommands*> devices_;
  std::array<PFN_vkVoidFunction, command_count> direct_{};
  int claims_on_binds_ = 0;
  int claims_on_everything_ = 0;
};

Router router;

}  // namespace

DeviceCommands::DeviceCommands(const DeviceLink& link) : key_(dispatch_key(link.handle)) {
  for (std::size_t at = 0; at < command_count; ++at)
    functions_[at] = link.function(info_of(static_cast<Command>(at)).name);
  commands_of_devices.insert(key_, this);
  router.add(this);
}

DeviceCommands::~DeviceCommands() {
  router.remove(this);
  commands_of_devices.erase(key_);
}

PFN_vkVoidFunction hook_for(Command command) {
  return command_hooks[static_cast<std::size_t>(command)].follow_route;
}

RouteClaim::RouteClaim(Reach reach) : reach_(reach) { router.claim(reach_, 1); }
RouteClaim::~RouteClaim() { router.claim(reach_, -1); }

}  // namespace kiln::layer
