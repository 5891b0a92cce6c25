#include "engine/ui/common/recovery.hpp"

#include <algorithm>
#include <utility>

#include <kiln/utf8_path.hpp>

#include "engine/ui/common/notices.hpp"
#include "shadergen/base/error.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::ui {
namespace {

using platform::real_path;

Result<void> check_none_is_of(const std::filesystem::path& file, std::span<const UnsavedEdit> edits) {
  if (std::ranges::none_of(edits,
                           [&](const UnsavedEdit& edit) { return real_path(edit.file) == real_path(file); }))
    return {};
  return fail(codes::file_unsaved, "not restored, as it has newer edits that are not saved", to_utf8(file));
}

}  // namespace

void keep_edits(std::span<const UnsavedEdit> edits, std::string_view command, const Log& log) {
  // All is written before anything is said, since the terminal may be gone.
  Diagnostics news;
  for (const UnsavedEdit& edit : edits) {
    const Result<std::filesystem::path> copy = keep_edit(edit);
    news.push_back(copy ? Diagnostic{Severity::note, codes::file_unsaved,
                                     "the unsaved edits are in " + to_utf8(*copy) + ", and the next `" +
                                         std::string(command) + "` offers them back",
                                     to_utf8(edit.file)}
                        : copy.error().front());
  }
  if (log) std::ranges::for_each(news, log);
}

void RestoreOffer::look_beside(std::span<const std::filesystem::path> files, const Log& log) {
  for (const std::filesystem::path& file : files) {
    if (!searched_.insert(real_path(file)).second) continue;
    std::optional<KeptEdit> kept = find_kept_edit(file);
    if (!kept) continue;
    if (log) {
      log({Severity::note, codes::file_unsaved,
           "an earlier run left unsaved edits in " + to_utf8(kept->copy) +
               ": restore or discard them in the window",
           to_utf8(file)});
    }
    offered_.push_back(std::move(*kept));
  }
}

Result<void> RestoreOffer::ask(const std::function<std::vector<UnsavedEdit>()>& unsaved,
                               const std::function<Result<void>(const UnsavedEdit&)>& restore) {
  if (offered_.empty()) return {};
  std::string names;
  for (const KeptEdit& kept : offered_) names += to_utf8(kept.copy) + '\n';
  const Restoring answer = ask_to_restore(names);
  if (answer == Restoring::undecided) return {};

  Result<void> outcome;
  for (const KeptEdit& kept : std::exchange(offered_, {})) {
    if (answer == Restoring::later) continue;
    Result<void> done;
    if (answer == Restoring::restore)
      done = check_none_is_of(kept.edit.file, unsaved()).and_then([&] { return restore(kept.edit); });
    if (done) done = remove_kept_edit(kept);
    if (!done) outcome = std::move(done);
  }
  return outcome;
}

}  // namespace kiln::ui
