// A pass that does not run in each frame can be probed only by running it again. This does so from the inputs
// of its latest real run, and then puts everything back.
#pragma once

#include "engine/scene/record_pass.hpp"
#include "engine/scene/resource_backup.hpp"

namespace kiln::scene {

class Reruns {
 public:
  /// Saves the pass's inputs just before it runs. If there is no memory for that, a rerun reads newer
  /// contents.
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
  };

  /// By the pass's name.
  std::map<std::string, Start, std::less<>> starts_;
  ResourceBackup present_;
};

}  // namespace kiln::scene
