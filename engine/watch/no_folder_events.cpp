// Takes the place of folder_events.cpp in the runtime that loads only packs.
#include "engine/watch/folder_events.hpp"
#include "shadergen/base/error.hpp"

namespace kiln::watch {

class FolderEvents::Loop {};

FolderEvents::~FolderEvents() = default;

// NOLINTNEXTLINE(performance-unnecessary-value-param): the header decides.
Result<std::unique_ptr<FolderEvents>> FolderEvents::start(Listener /*listener*/) {
  return fail(codes::no_compiler,
              "this runtime loads only packs (see RuntimeDesc::pack), and cannot watch files");
}

// Nothing calls these, since `start` makes no object.
void FolderEvents::catch_up() {}

void FolderEvents::await_unlocking(const std::filesystem::path& /*file*/) {}

void FolderEvents::forget(const std::string& /*folder*/) {}

Result<void> FolderEvents::watch(const std::vector<std::filesystem::path>& /*folders*/) { return {}; }

}  // namespace kiln::watch
