#include "engine/app/recovery.hpp"

#include <algorithm>

#include <kiln/inspector.hpp>

#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/saved_values.hpp"

namespace kiln::app {

std::vector<UnsavedEdit> Recovery::edits() {
  std::vector<UnsavedEdit> all = unsaved_edits(session_.runtime());
  std::ranges::move(graphs_.unsaved_edits(), std::back_inserter(all));
  if (session_.scene().has_unsaved_parameters()) all.push_back(session_.scene().unsaved_parameters());
  return all;
}

void Recovery::look_for_kept_edits() {
  const std::uint64_t saves = session_.runtime().history().count;
  if (std::exchange(saves_, saves) == saves) return;
  std::vector<std::filesystem::path> files = session_.scene().files();
  // Values need passes to go to.
  if (session_.scene().passes().empty()) std::erase(files, project::saved_values_file(desc_.input));
  offer_.look_beside(files, desc_.log);
}

Result<void> Recovery::restore(const UnsavedEdit& edit) {
  if (edit.file == project::saved_values_file(desc_.input)) return session_.scene().restore_parameters(edit);
  if (graph::is_graph_file(edit.file)) return graphs_.restore(edit);
  restore_source(session_.runtime(), edit);
  return {};
}

Result<void> Recovery::offer() {
  look_for_kept_edits();
  return offer_.ask([&] { return edits(); }, [&](const UnsavedEdit& edit) { return restore(edit); });
}

}  // namespace kiln::app
