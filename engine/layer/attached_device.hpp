// A device that Kiln follows, and what passes between the program's threads and Kiln's:
//
//   program's threads                               Kiln's thread
//   create a pipeline ─► ProgramObjects ──────────► Reloads ◄─► the runtime
//   record            ─► CommandBuffer ◄─ Orders ◄──┘
//   submit            ─► Submissions ─────────────► what was used, what has run
#pragma once

#include "engine/editor_link/editor_link.hpp"
#include "engine/layer/commands/command_pools.hpp"
#include "engine/layer/inspect/inspector.hpp"
#include "engine/layer/inspection.hpp"

namespace kiln::layer {

class AttachedDevice final : Session::Client {
 public:
  AttachedDevice(const Settings& settings, Next its_next, const DeviceCommands& commands, Target target,
                 std::string program_name);
  /// The program must be done with the device.
  ~AttachedDevice();
  AttachedDevice(const AttachedDevice&) = delete;
  AttachedDevice& operator=(const AttachedDevice&) = delete;

  // The program's threads call these.

  [[nodiscard]] Orders orders() noexcept;
  /// Waits for the replacements of those new pipelines that have an edited module. They may be used only
  /// once.
  void await_edits(std::vector<std::shared_ptr<ProgramPipeline>> pipelines);
  void end_frame() noexcept;
  [[nodiscard]] bool has_window() const { return !session_->settings.channel.empty(); }

 private:
  /// First, since all else may use its threads.
  std::shared_ptr<Session> session_;

 public:
  const Next next;
  ProgramObjects objects;
  Census census;
  PresentedPictures pictures;
  /// The program has asked for a command that is newer than the tables, so no recording can be trusted.
  std::atomic<bool> has_unknown_commands = false;

 private:
  /// Ahead of all that holds its objects.
  Reloads reloads_;
  SubstitutionBoard board_;
  CommandContext context_;

 public:
  CommandPools pools;
  Submissions submissions;

 private:
  Clock::time_point update() override;
  Clock::time_point follow_program();
  void stop_following();
  void begin_runtime_frame();
  void publish();
  void release_settled();

  std::string program_name_;
  /// For `reloads_` and the inspector. The program's threads take it only while a pipeline is probed.
  std::mutex runtime_mutex_;
  Inspection inspection_;
  std::optional<Inspector> inspector_;
  editor_link::EditorLink editors_;
  Clock::time_point next_census_;
  Clock::time_point runtime_frame_start_;
  bool has_failed_ = false;
  std::atomic<bool> is_probing_ = false;
  std::atomic<bool> runtime_has_news_ = false;

  std::mutex awaited_mutex_;
  std::condition_variable settled_;
  std::set<std::shared_ptr<ProgramPipeline>> awaited_;
};

}  // namespace kiln::layer
