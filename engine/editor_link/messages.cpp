#include "engine/editor_link/messages.hpp"

#include "engine/watch/watcher.hpp"

namespace kiln::editor_link {

std::string file_key(const std::filesystem::path& file) { return watch::entry_key(watch::real_path(file)); }

}  // namespace kiln::editor_link
