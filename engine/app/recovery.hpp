// Keeps the window's unsaved code, graphs and values when it has to stop, and offers them back at the next
// start.
#pragma once

#include "engine/app/graph_editing.hpp"
#include "engine/ui/common/recovery.hpp"

namespace kiln::app {

class Recovery {
 public:
  Recovery(const AppDesc& desc, Session& session, GraphEditing& graphs)
      : desc_(desc), session_(session), graphs_(graphs) {}

  void keep() { ui::keep_edits(edits(), "kiln live", desc_.log); }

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
  ui::RestoreOffer offer_;
};

}  // namespace kiln::app
