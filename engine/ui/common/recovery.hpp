// Keeps a window's unsaved edits when it has to stop, and offers them back in a later run.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string_view>

#include "engine/ui/common/kept_edits.hpp"

namespace kiln::ui {

using Log = std::function<void(const Diagnostic&)>;

/// The edits may be what ended the run, or an experiment that the user is giving up, so their files are left
/// alone. `command` is the one that will offer them back, as in "kiln live".
void keep_edits(std::span<const UnsavedEdit> edits, std::string_view command, const Log& log);

class RestoreOffer {
 public:
  /// It looks once for each file.
  void look_beside(std::span<const std::filesystem::path> files, const Log& log);

  /// Call it in each of ImGui's frames. It asks about what was found, and restores nothing over one of the
  /// edits that `unsaved` gives.
  [[nodiscard]] Result<void> ask(const std::function<std::vector<UnsavedEdit>()>& unsaved,
                                 const std::function<Result<void>(const UnsavedEdit&)>& restore);

 private:
  std::set<std::filesystem::path> searched_;
  std::vector<KeptEdit> offered_;
};

}  // namespace kiln::ui
