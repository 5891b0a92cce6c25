#include "shadergen/frontends/glsl/sources.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/dependencies.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::glsl {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Takes out "." and "..", except where ".." leaves a linked folder and so leads somewhere else.
fs::path tidy_path(const fs::path& path) {
  fs::path normal = platform::normal_path(path);
  if (to_utf8(path).find("..") == std::string::npos) return normal;
  fs::path real_folder = platform::real_path(path.parent_path());
  if (real_folder.empty() || real_folder == ".") return normal;
  const bool same_place = platform::real_path(real_folder / path.filename()) == platform::real_path(normal);
  return same_place ? normal : real_folder / path.filename();
}

}  // namespace

Result<std::string> source_text(std::string bytes) {
  KILN_CHECK(refuse_utf16(bytes));
  if (bytes.find('\0') != std::string::npos)
    return fail(codes::not_a_shader, "the file holds binary data, not shader source");
  if (bytes.starts_with(byte_order_mark)) bytes.erase(0, byte_order_mark.size());
  for (std::size_t at = bytes.find('\r'); at != std::string::npos; at = bytes.find('\r', at + 1)) {
    if (bytes[at + 1] != '\n') bytes[at] = '\n';
  }
  if (!bytes.ends_with('\n')) bytes += '\n';
  if (bytes.ends_with("\\\n") || bytes.ends_with("\\\r\n")) bytes += '\n';
  return bytes;
}

Result<void> Sources::set_main(const fs::path& path, std::string bytes) {
  KILN_CHECK(add(path, std::move(bytes)));
  outline_ = outline_of(main().text);
  take_version(0, outline_.version);
  return {};
}

Result<void> Sources::add_preamble() {
  if (const fs::path& file = options_.preamble_file; !file.empty()) {
    KILN_TRY(std::string bytes, read_and_record(file, options_, record_));
    KILN_CHECK(add_to_preamble(tidy_path(file), std::move(bytes)));
  }
  return options_.preamble.empty() ? Result<void>()
                                   : add_to_preamble(utf8_path(preamble_name), options_.preamble);
}

Result<void> Sources::add_to_preamble(const fs::path& path, std::string bytes) {
  KILN_TRY(const std::uint32_t index, add(path, std::move(bytes)));
  ++preamble_count_;
  take_version(index, outline_of(file(index).text).version);
  return {};
}

void Sources::take_version(std::uint32_t index, const Directive& directive) {
  if (!version_.text.empty() || !directive) return;
  version_ = {std::string_view(file(index).text).substr(directive.offset, directive.size), index,
              directive.line};
}

bool Sources::any_file_has(bool Outline::* trait) const {
  return outline_.*trait || std::any_of(files_->begin() + 1, files_->end(), [&](const SourceFile& other) {
           return outline_of(other.text).*trait;
         });
}

std::uint32_t Sources::original_of(std::uint32_t index) {
  while (originals_.size() <= index) {
    const auto next = static_cast<std::uint32_t>(originals_.size());
    originals_.push_back(
        by_real_path_.try_emplace(to_utf8(platform::real_path(file(next).path)), next).first->second);
  }
  return originals_[index];
}

Result<std::uint32_t> Sources::add(const fs::path& path, std::string bytes) {
  const std::size_t mark_size = bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  Result<std::string> text = source_text(std::move(bytes));
  if (!text) {
    blame(text.error(), to_utf8(path));
    return errors_of(text);
  }
  files_->push_back({path, std::move(*text), mark_size});
  return static_cast<std::uint32_t>(files_->size() - 1);
}

Result<std::uint32_t> Sources::open(const fs::path& path) {
  for (std::uint32_t index = 0; index < files_->size(); ++index) {
    // Only the main file's path may be untidy.
    if (index == 0 ? tidy_path(main().path) == path : file(index).path.native() == path.native())
      return index;
  }
  KILN_TRY(std::string bytes, read_and_record(path, options_, record_));
  return add(path, std::move(bytes));
}

Result<std::uint32_t> Sources::find_include(std::string_view name, bool quoted, std::uint32_t from) {
  if (name.empty()) return fail(codes::include_missing, "the #include names no file");
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  const fs::path relative = utf8_path(portable);
  const bool has_root = !platform::root_of(relative).empty();

  std::vector<fs::path> folders;
  const fs::path& includer = file(from).path;
  if (quoted || has_root)
    folders.push_back((includer == utf8_path(preamble_name) ? main().path : includer).parent_path());
  if (!has_root) {
    folders.insert(folders.end(), options_.include_dirs.begin(), options_.include_dirs.end());
  }
  std::string tried;
  for (const fs::path& folder : folders) {
    const fs::path candidate = tidy_path(platform::joined_as_on_disk(folder, relative));
    Result<std::uint32_t> index = open(candidate);
    if (index || !has_code(index.error(), codes::file_missing)) return index;
    tried += (tried.empty() ? "tried " : ", ") + to_utf8(candidate);
  }
  if (tried.empty()) tried = "<...> searches only the include folders (-I), and none was given";
  return fail(codes::include_missing, fmt::format("cannot find the include \"{}\": {}", name, tried));
}

}  // namespace kiln::glsl
