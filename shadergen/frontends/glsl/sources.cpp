#include "shadergen/frontends/glsl/sources.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/dependencies.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

/// Takes out "." and "..", except where ".." leaves a linked folder and so leads somewhere else.
fs::path tidy_path(const fs::path& path) {
  fs::path normal = path.lexically_normal();
  if (path.string().find("..") == std::string::npos) return normal;
  fs::path real_folder = real_path(path.parent_path());
  if (real_folder.empty() || real_folder == ".") return normal;
  const bool same_place = real_path(real_folder / path.filename()) == real_path(normal);
  return same_place ? normal : real_folder / path.filename();
}

void blank_version(std::string& text) {
  if (const Directive version = outline_of(text).version) replace_directive(text, version, "");
}

/// Before GLSL 3.30, #line gives the number of its own line rather than of the next.
bool numbers_own_line(std::string_view version_directive) {
  Lexer lexer(version_directive.substr(version_directive.empty() ? 0 : 1));
  lexer.next();
  const std::string_view number = lexer.next().text;
  return number == "140" || number == "150";
}

}  // namespace

Result<std::string> source_text(std::string bytes) {
  KILN_CHECK(refuse_utf16(bytes));
  if (bytes.find('\0') != std::string::npos)
    return fail(codes::not_a_shader, "the file holds binary data, not shader source");
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  // glslang ends a line at a lone carriage return, but does not count it.
  for (std::size_t at = bytes.find('\r'); at != std::string::npos; at = bytes.find('\r', at + 1)) {
    if (bytes[at + 1] != '\n') bytes[at] = '\n';
  }
  // An open last line would swallow the #line directive that glslang puts after an include.
  if (!bytes.ends_with('\n')) bytes += '\n';
  if (bytes.ends_with("\\\n") || bytes.ends_with("\\\r\n")) bytes += '\n';
  return bytes;
}

Result<void> Sources::set_main(const fs::path& path, std::string bytes) {
  KILN_CHECK(add(path, std::move(bytes)));
  take_version_from(0);
  return {};
}

Result<void> Sources::add_preamble() {
  if (const fs::path& file = options_.preamble_file; !file.empty()) {
    KILN_TRY(std::string bytes, read_and_record(file, options_, record_));
    KILN_CHECK(add_to_preamble(tidy_path(file), std::move(bytes)));
  }
  if (!options_.preamble.empty()) {
    KILN_CHECK(add_to_preamble(preamble_name, options_.preamble));
  }
  join_preamble();
  return {};
}

Result<void> Sources::add_to_preamble(const fs::path& path, std::string bytes) {
  KILN_TRY(const std::size_t index, add(path, std::move(bytes)));
  ++preamble_count_;
  take_version_from(index);
  blank_version(files_[index].text);
  return {};
}

void Sources::take_version_from(std::size_t index) {
  const SourceFile& file = files_[index];
  if (!version_.empty() || !file.outline.version) return;
  // Taking out `#pragma once` has moved what follows it.
  const Directive version = file.outline.pragma_once ? outline_of(file.text).version : file.outline.version;
  version_ = file.text.substr(version.offset, version.size);
  version_file_ = index;
}

void Sources::join_preamble() {
  if (!has_preamble()) return;
  std::string body = main().text;
  blank_version(body);
  text_with_preamble_ = version_ + '\n';
  for (std::size_t index = 1; index <= preamble_count_; ++index)
    text_with_preamble_ += fmt::format("#include \"{}\"\n", files_[index].label);
  text_with_preamble_ += fmt::format("#line {}\n{}", numbers_own_line(version_) ? 0 : 1, body);
}

const SourceFile* Sources::find(std::string_view label) const {
  const auto found = std::ranges::find(files_, label, &SourceFile::label);
  return found == files_.end() ? nullptr : &*found;
}

bool Sources::any_file_has(bool Outline::* trait) const {
  return std::ranges::any_of(files_, [&](const SourceFile& file) { return file.outline.*trait; });
}

Sources Sources::rewritten(const std::function<std::string(const SourceFile&)>& rewrite) const {
  Sources copy = *this;
  copy.guarded_texts_.clear();
  for (SourceFile& file : copy.files_) file.text = rewrite(file);
  copy.join_preamble();
  return copy;
}

void Sources::rewind() {
  open_files_ = {0};
  entered_ = {0};
  include_error_.reset();
}

std::optional<Inclusion> Sources::include(std::string_view name, bool quoted, std::size_t depth) {
  if (include_error_) return std::nullopt;
  open_files_.resize(depth);
  Result<Inclusion> inclusion =
      search(name, quoted).and_then([&](std::size_t index) { return enter(index); });
  if (inclusion) return *inclusion;
  include_error_ = std::move(inclusion.error().front());
  if (!include_error_->file.empty() && include_error_->line == 0) {
    include_error_->message =
        fmt::format("cannot include {}: {}", include_error_->file, include_error_->message);
  }
  return std::nullopt;
}

std::size_t Sources::original_of(const fs::path& path) {
  if (files_.empty()) return 0;
  while (real_paths_.size() < files_.size())
    real_paths_.push_back(real_path(files_[real_paths_.size()].path));
  real_paths_.push_back(real_path(path));
  return static_cast<std::size_t>(std::ranges::find(real_paths_, real_paths_.back()) - real_paths_.begin());
}

Result<std::size_t> Sources::add(const fs::path& path, std::string bytes) {
  Result<std::string> text = source_text(std::move(bytes));
  if (!text) {
    blame(text.error(), path.string());
    return errors_of(text);
  }
  Outline outline = outline_of(*text);
  SourceFile file{.path = path,
                  .label = fmt::format("@{}", files_.size()),
                  .text = std::move(*text),
                  .outline = std::move(outline),
                  .original = original_of(path)};
  if (const Directive& once = file.outline.pragma_once) {
    replace_directive(file.text, once, fmt::format("#define kiln_once_{}", file.original));
  }
  files_.push_back(std::move(file));
  return files_.size() - 1;
}

Result<std::size_t> Sources::open(const fs::path& path) {
  for (std::size_t index = 0; index < files_.size(); ++index) {
    // Only the main file's path may be untidy.
    if (index == 0 ? tidy_path(main().path) == path : files_[index].path.native() == path.native())
      return index;
  }
  KILN_TRY(std::string bytes, read_and_record(path, options_, record_));
  return add(path, std::move(bytes));
}

Result<std::size_t> Sources::search(std::string_view name, bool quoted) {
  if (name.empty()) return fail(codes::include_missing, "the #include names no file");
  for (std::size_t index = 1; index <= preamble_count_; ++index) {
    if (files_[index].label == name) return index;
  }
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  const fs::path relative(portable);

  std::vector<fs::path> folders;
  const fs::path& includer = files_[open_files_.back()].path;
  if (quoted || relative.is_absolute())
    folders.push_back((includer == preamble_name ? main().path : includer).parent_path());
  if (relative.is_relative()) {
    folders.insert(folders.end(), options_.include_dirs.begin(), options_.include_dirs.end());
  }
  std::string tried;
  for (const fs::path& folder : folders) {
    const fs::path candidate = tidy_path(folder / relative);
    Result<std::size_t> index = open(candidate);
    if (index || !has_code(index.error(), codes::file_missing)) return index;
    tried += (tried.empty() ? "tried " : ", ") + candidate.string();
  }
  if (tried.empty()) tried = "<...> searches only the include folders (-I), and none was given";
  return fail(codes::include_missing, fmt::format("cannot find the include \"{}\": {}", name, tried));
}

Result<Inclusion> Sources::enter(std::size_t index) {
  const SourceFile& file = files_[index];
  const Directive& once = file.outline.pragma_once;
  const bool seen = once && std::ranges::find(entered_, file.original) != entered_.end();
  const auto as = [&](std::string_view text) {
    return Inclusion{file.label, text, static_cast<std::uint32_t>(index)};
  };
  if (seen && !once.conditional) return as("\n");

  const auto times_open = static_cast<std::size_t>(std::ranges::count(
      open_files_, file.original, [&](std::size_t open) { return files_[open].original; }));
  if (times_open >= max_reentries) {
    return fail(
        codes::include_cycle,
        fmt::format("{} includes itself without end; give it #pragma once or a guard", file.path.string()));
  }
  if (open_files_.size() > max_include_depth) {
    return fail(codes::include_limit, fmt::format("includes nest more than {} deep", max_include_depth));
  }
  if (entered_.size() > max_inclusions) {
    return fail(codes::include_limit, fmt::format("files are included more than {} times", max_inclusions));
  }
  open_files_.push_back(index);
  entered_.push_back(file.original);
  if (!seen) return as(file.text);
  std::string& guarded = guarded_texts_[index];
  if (guarded.empty())
    guarded = fmt::format("#ifndef kiln_once_{}\n#line 1\n{}#endif\n", file.original, file.text);
  return as(guarded);
}

}  // namespace kiln::glsl
