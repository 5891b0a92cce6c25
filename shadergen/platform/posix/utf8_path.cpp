#include <kiln/utf8_path.hpp>

namespace kiln {

// A path is any bytes here, so one in another encoding still names its file.
std::filesystem::path utf8_path(std::string_view text) { return text; }

std::string to_utf8(const std::filesystem::path& path) { return path.native(); }

std::string to_generic_utf8(const std::filesystem::path& path) { return path.generic_string(); }

}  // namespace kiln
