// Keeps the window's unsaved code, graphs and values when it has to stop, and offers them back at the next
// start.
#pragma once

#include <set>

#include "engine/app/graph_editing.hpp"
#include "engine/app/kept_edits.hpp"

namespace kiln::app {

class Recovery {
 public:
  Recovery(const AppDesc& desc, Session& session, GraphEditing& graphs)
      : desc_(desc), session_(session), graphs_(graphs) {}

  /// The edits may be what ended the run, or an experiment that the user is giving up, so their files are
  /// left alone.
  void keep();

  /// Call it in each of ImGui's frames. It asks about what was kept for the files that the scene reads.
  [[nodiscard]] Result<void> offer();

 private:
  [[nodiscard]] std::vector<UnsavedEdit> edits();
  void look_for_kept_edits();
  [[nodiscard]] Result<void> restore(const UnsavedEdit& edit);

  const AppDesc& desc_;
  Session& session_;
  GraphEditing& graphs_;
  std::optional<std::uint64_t> saves_;
  std::set<std::filesystem::path> searched_;
  std::vector<KeptEdit> offered_;
};

}  // namespace kiln::app
