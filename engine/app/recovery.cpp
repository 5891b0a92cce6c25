#include "engine/app/recovery.hpp"

#include <algorithm>

#include <kiln/inspector.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/app/notices.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/saved_values.hpp"

namespace kiln::app {
namespace {

/// So that two spellings of a path are one file.
std::filesystem::path real_path(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path real = weakly_canonical(file, error);
  return error ? file : real;
}

}  // namespace

std::vector<UnsavedEdit> Recovery::edits() {
  std::vector<UnsavedEdit> all = unsaved_edits(session_.runtime());
  std::ranges::move(graphs_.unsaved_edits(), std::back_inserter(all));
  if (session_.scene().has_unsaved_parameters()) all.push_back(session_.scene().unsaved_parameters());
  return all;
}

void Recovery::keep() {
  // All is written before anything is said, since the terminal may be gone.
  Diagnostics news;
  for (const UnsavedEdit& edit : edits()) {
    const Result<std::filesystem::path> copy = keep_edit(edit);
    news.push_back(copy ? Diagnostic{Severity::note, codes::file_unsaved,
                                     "the unsaved edits are in " + to_utf8(*copy) +
                                         ", and the next `kiln live` offers them back",
                                     to_utf8(edit.file)}
                        : copy.error().front());
  }
  if (desc_.log) std::ranges::for_each(news, desc_.log);
}

void Recovery::look_for_kept_edits() {
  const std::uint64_t saves = session_.runtime().history().count;
  if (std::exchange(saves_, saves) == saves) return;
  std::vector<std::filesystem::path> files = session_.scene().files();
  // Values need passes to go to.
  if (session_.scene().passes().empty()) std::erase(files, project::saved_values_file(desc_.input));
  for (const std::filesystem::path& file : files) {
    if (!searched_.insert(real_path(file)).second) continue;
    std::optional<KeptEdit> kept = find_kept_edit(file);
    if (!kept) continue;
    if (desc_.log) {
      desc_.log({Severity::note, codes::file_unsaved,
                 "an earlier run left unsaved edits in " + to_utf8(kept->copy) +
                     ": restore or discard them in the window",
                 to_utf8(file)});
    }
    offered_.push_back(std::move(*kept));
  }
}

Result<void> Recovery::restore(const UnsavedEdit& edit) {
  const auto is_of_its_file = [&](const UnsavedEdit& newer) {
    return real_path(newer.file) == real_path(edit.file);
  };
  if (std::ranges::any_of(edits(), is_of_its_file))
    return fail(codes::file_unsaved, "not restored, as it has newer edits that are not saved",
                to_utf8(edit.file));
  if (edit.file == project::saved_values_file(desc_.input)) return session_.scene().restore_parameters(edit);
  if (graph::is_graph_file(edit.file)) return graphs_.restore(edit);
  restore_source(session_.runtime(), edit);
  return {};
}

Result<void> Recovery::offer() {
  look_for_kept_edits();
  if (offered_.empty()) return {};
  std::string names;
  for (const KeptEdit& kept : offered_) names += to_utf8(kept.copy) + '\n';
  const Restoring answer = ask_to_restore(names);
  if (answer == Restoring::undecided) return {};

  Result<void> outcome;
  for (const KeptEdit& kept : std::exchange(offered_, {})) {
    if (answer == Restoring::later) continue;
    Result<void> done = answer == Restoring::restore ? restore(kept.edit) : Result<void>();
    if (done) done = remove_kept_edit(kept);
    if (!done) outcome = std::move(done);
  }
  return outcome;
}

}  // namespace kiln::app
