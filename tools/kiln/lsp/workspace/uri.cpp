#include "tools/kiln/lsp/workspace/uri.hpp"

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/text.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::lsp {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape = text[0] == '%' && text.size() >= 3 &&
                           std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    bytes += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return bytes;
}

/// As in "/C:/work".
bool starts_with_drive(std::string_view path) {
  return platform::is_windows && path.size() > 2 && path[2] == ':';
}

}  // namespace

std::optional<std::filesystem::path> path_of_uri(std::string_view uri) {
  constexpr std::string_view scheme = "file:";
  if (lower_case(uri.substr(0, scheme.size())) != scheme) return std::nullopt;
  std::string path = percent_decoded(uri.substr(scheme.size()));
  for (const std::string_view this_machine : {"///", "//localhost/"}) {
    if (path.starts_with(this_machine)) path.erase(0, this_machine.size() - 1);
  }
  // What is left of another machine's name is a share, which only Windows has.
  if (!path.starts_with('/') || path.find('\0') != std::string::npos ||
      (path.starts_with("//") && !platform::is_windows))
    return std::nullopt;
  return utf8_path(starts_with_drive(path) ? path.substr(1) : path);
}

std::string uri_of_path(const std::filesystem::path& path) {
  // Out of a linked folder, ".." does not lead where the path's text says.
  const std::filesystem::path normal = platform::normal_path(path);
  const bool is_misleading = normal != path && !platform::is_same_file(normal, path);
  std::string text = to_utf8(is_misleading ? platform::real_path(path) : normal);
  if (!text.starts_with('/')) text.insert(0, 1, '/');
  // As VS Code spells a drive, since an editor may compare URIs as text.
  if (starts_with_drive(text)) text.replace(1, 1, lower_case(text.substr(1, 1)));
  std::string uri = text.starts_with("//") ? "file:" : "file://";
  for (const char c : text) {
    const bool is_plain = is_word_character(c) || std::string_view("-./~").find(c) != std::string_view::npos;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

}  // namespace kiln::lsp
