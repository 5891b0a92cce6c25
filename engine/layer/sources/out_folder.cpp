#include "engine/layer/sources/out_folder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/layer/sources/decompile.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/platform/file.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::layer {
namespace {

constexpr std::size_t name_digits = 8;

/// "-1a2b3c4d.frag"
std::string name_ending(const ModuleDesc& module) {
  const bake::Digest digest =
      bake::digest_of(bake::digest_bytes(spirv::to_bytes(module.words)), module.entry_point);
  return fmt::format("-{:08x}.{}", static_cast<std::uint32_t>(digest.low), glsl::extension_of(module.stage));
}

/// A debug name may hold anything, and a file's name must suit every system.
std::string plain_name(std::string_view name) {
  constexpr std::size_t longest = 48;
  std::string plain;
  for (const char c : name.substr(0, longest)) {
    if (is_word_character(c)) {
      plain += c;
    } else if (!plain.empty() && plain.back() != '-') {
      plain += '-';
    }
  }
  if (plain.ends_with('-')) plain.pop_back();
  return plain.empty() ? "shader" : plain;
}

std::string with_notice(std::string_view glsl) {
  return fmt::format("{} ({:08x}). Save an edit to see it. Delete the file to start afresh.\n{}",
                     decompiled_notice, static_cast<std::uint32_t>(bake::digest_bytes(glsl).low), glsl);
}

bool is_as_written(std::string_view text) { return text == with_notice(text.substr(text.find('\n') + 1)); }

Candidate decompiled_candidate(const ModuleDesc& module, const std::filesystem::path& file,
                               std::string_view text) {
  return {ShaderSource(file, module.stage), Evidence::decompiled, {{file, bake::digest_bytes(text)}}};
}

}  // namespace

bool has_decompiled_name(const std::filesystem::path& file) {
  const std::string stem = to_utf8(file.stem());
  return stem.size() > name_digits && glsl::stage_of_file(to_utf8(file.filename())) &&
         stem.find_last_not_of("0123456789abcdef") == stem.size() - name_digits - 1 &&
         stem[stem.size() - name_digits - 1] == '-';
}

OutFolder::OutFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
  const auto entries = platform::list_folder(folder_);
  if (!entries) return;
  const auto saved = [](const std::filesystem::path& file) {
    return platform::status_of(file).value_or(platform::FileStatus()).modified;
  };
  for (const platform::FolderEntry& entry : *entries) {
    const std::string name = to_utf8(entry.path.filename());
    // An editor's lock and swap files are hidden, and named after the file.
    if (name.starts_with('.') || !has_decompiled_name(entry.path)) continue;
    // Of a file and the user's copy of it, the one that was saved last counts.
    std::filesystem::path& file = earlier_files_[name.substr(name.rfind('-'))];
    if (file.empty() || saved(entry.path) > saved(file)) file = entry.path;
  }
}

std::filesystem::path OutFolder::earlier_file(const ModuleDesc& module) const {
  if (earlier_files_.empty()) return {};
  const auto found = earlier_files_.find(name_ending(module));
  return found != earlier_files_.end() ? found->second : std::filesystem::path();
}

bool OutFolder::has_edited_file(const ModuleDesc& module) const {
  const std::filesystem::path file = earlier_file(module);
  return !file.empty() && !read_file(file).map(is_as_written).value_or(true);
}

Result<Candidate> OutFolder::file_for(const ModuleDesc& module, std::string_view name) const {
  std::filesystem::path file = earlier_file(module);
  if (file.empty()) file = folder_ / utf8_path(plain_name(name) + name_ending(module));
  const Result<std::string> found = read_file(file);
  if (found && is_as_written(*found)) return decompiled_candidate(module, file, *found);
  const Result<std::string> text = decompile(module).map(with_notice);
  // The user may have written by hand what cannot be decompiled.
  if (found) return decompiled_candidate(module, file, text.value_or(""));
  if (!text) return tl::unexpected(text.error());

  Result<void> written =
      has_code(found.error(), codes::file_missing) ? make_folder_for(file) : tl::unexpected(found.error());
  if (written) written = write_file(file, *text);
  if (written) return decompiled_candidate(module, file, *text);
  return fail(codes::file_unwritable, fmt::format("its GLSL cannot be kept in {} (choose another --out): {}",
                                                  to_utf8(folder_), written.error().front().message));
}

}  // namespace kiln::layer
