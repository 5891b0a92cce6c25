// Writes the program's commands into a command buffer, with Kiln's changes.
#pragma once

#include "engine/layer/commands/own_commands.hpp"
#include "engine/layer/commands/routes.hpp"
#include "engine/layer/commands/substitutions.hpp"
#include "engine/layer/commands/timestamps.hpp"
#include "engine/layer/pipelines/program_objects.hpp"

namespace kiln::layer {

/// What all of a device's command buffers share.
struct CommandContext {
  const Next& next;
  const DeviceCommands& commands;
  ProgramObjects& objects;
  Terminal& terminal;
  const SubstitutionBoard& board;
};

/// What went into a command buffer. It holds all of Kiln's that the buffer needs in order to run.
struct Encoding {
  struct Use {
    Substitute substitute;
    /// Zeros if Kiln did not see it.
    VkExtent2D render_area{};
  };
  struct Secondary {
    std::shared_ptr<const Encoding> encoding;
    VkExtent2D render_area{};
  };

  /// Whether encoding it again would bind the same. `substitutions` may be null.
  [[nodiscard]] bool agrees_with(const Substitutions* substitutions) const;

  VkCommandBuffer handle = VK_NULL_HANDLE;
  std::unordered_map<ObjectKey, Use> uses;
  std::vector<Secondary> secondaries;
  std::optional<Timestamps> timestamps;
  std::vector<std::shared_ptr<const void>> binding_tables;
  /// These two take the secondaries into account.
  bool has_substitutes = false;
  bool has_timestamps = false;
  /// Set if the command buffer is Kiln's. It is last, so that it is freed before what it names.
  OwnCommands own;
};

class Encoder {
 public:
  Encoder(const CommandContext& context, VkCommandBuffer cmd, CommandBufferKind kind, Orders orders);

  /// Whether it must be given every command, and not only the binds.
  [[nodiscard]] bool needs_every_command() const;
  [[nodiscard]] const Orders& orders() const { return orders_; }

  /// For the pipelines that it has not bound yet.
  void take_substitutions(std::shared_ptr<const Substitutions> newer) {
    orders_.substitutions = std::move(newer);
  }
  /// It was made in the middle of the command buffer, so it does not know what is bound for compute.
  void note_missed_binds() { knows_compute_binding_ = false; }

  /// Any command but vkCmdExecuteCommands. It throws only before it has passed the command on.
  void encode(Command command, const Argument* arguments);
  /// Call it for each secondary, before the command that executes them.
  void add_secondary(std::shared_ptr<const Encoding> secondary);
  void stop_timing();

  /// Call it before the command buffer is ended.
  [[nodiscard]] std::shared_ptr<Encoding> finish();

 private:
  using Bound = std::pair<const ObjectKey, Encoding::Use>;

  /// Notes the use, and returns the handle to bind.
  std::uint64_t bind(Bound*& slot, ObjectKey key, std::uint64_t handle);
  void bind_pipeline(const Argument* arguments);
  void bind_shaders(const Argument* arguments);
  void run(Bound* bound, Command command, const Argument* arguments);
  void draw(Command command, const Argument* arguments);
  void trace(Command command, const Argument* arguments);
  void restore_compute_binding() const;

  const CommandContext& context_;
  VkCommandBuffer cmd_;
  Orders orders_;
  std::shared_ptr<Encoding> encoding_ = std::make_shared<Encoding>();

  /// By the bit of a stage. A pipeline is at the fragment stage's.
  std::array<Bound*, 8> graphics_{};
  Bound* compute_ = nullptr;
  Bound* ray_tracing_ = nullptr;
  /// What the device has bound for compute.
  std::uint64_t compute_handle_ = 0;
  bool compute_is_shader_object_ = false;
  bool knows_compute_binding_ = true;
  /// What the program has set for ray tracing. Binding a replacement, whose size is fixed, unsets it.
  std::optional<Argument> ray_stack_size_;
  VkExtent2D render_area_{};
};

}  // namespace kiln::layer
