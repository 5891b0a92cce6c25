// Drawing a frame or a pass again from the images and buffers that it started with, for pausing and probing.
#pragma once

#include <set>

#include "engine/scene/record_pass.hpp"

namespace kiln::scene {

using ResourceNames = std::set<std::string, std::less<>>;

/// Copies of images and buffers, on the device, to go back to.
class ResourceBackup {
 public:
  /// Copies these resources, and drops any other copy. It uses its memory again where that fits.
  [[nodiscard]] Result<void> keep(const Recording& recording, Resources& resources,
                                  const ResourceNames& names);
  /// Skips a resource that has gone, or has changed its shape.
  void restore(const Recording& recording, Resources& resources);
  void forget(const Recording& recording) { keep_only(recording, {}); }

 private:
  void keep_only(const Recording& recording, const ResourceNames& names);

  Resources::Images images_;
  Resources::Buffers buffers_;
};

/// Keeps what a frame started from, so that it can be drawn again and again and still count as one.
class Rewind {
 public:
  [[nodiscard]] Result<void> keep(const Recording& recording, Resources& resources,
                                  std::span<const Pass> passes, std::uint32_t frames_drawn);
  void restore(const Recording& recording, Resources& resources, std::span<Pass> passes,
               std::uint32_t& frames_drawn);
  void forget(const Recording& recording);

  [[nodiscard]] bool is_empty() const { return !frames_drawn_; }

 private:
  ResourceBackup resources_;
  /// Pass::last_run and last_run_revision, by name.
  std::map<std::string, std::pair<std::int64_t, std::uint64_t>, std::less<>> runs_;
  std::optional<std::uint32_t> frames_drawn_;
};

/// A pass that does not run in each frame can be probed only by running it again. This does so from the
/// inputs of its latest real run, and then puts everything back.
class Reruns {
 public:
  /// Saves the pass's inputs just before it runs. If there is no memory for that, or a buffer that the pass
  /// reaches by address has moved since, a rerun reads newer contents.
  void keep_start(const FrameContext& frame, std::span<const Pass> passes, const Pass& pass);

  /// With `leave_images`, those that no other pass writes stay as the rerun drew them.
  [[nodiscard]] Result<void> rerun(const FrameContext& frame, std::span<const Pass> passes, Pass& pass,
                                   bool leave_images);

  /// Forgets the passes that have gone, or run in each frame by now.
  void keep_only(const Recording& recording, std::span<const Pass> passes);
  /// Frees what only `rerun` needs.
  void free_scratch(const Recording& recording) { present_.forget(recording); }

 private:
  struct Start {
    ResourceBackup inputs;
    BuiltinUniforms builtins;
    ResourceNames names;
    /// Those that the pass could follow, by their buffers' names.
    std::map<std::string, VkDeviceAddress> addresses;
  };

  /// By the pass's name.
  std::map<std::string, Start, std::less<>> starts_;
  ResourceBackup present_;
};

}  // namespace kiln::scene
