#include "engine/layer/sources/out_folder.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/layer/sources/decompile.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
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

Result<std::string> text_of(const ModuleDesc& module) {
  return decompile(module).map([](const std::string& text) { return std::string(decompiled_notice) + text; });
}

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

std::filesystem::path OutFolder::existing_file(const ModuleDesc& module) {
  if (!earlier_files_) {
    earlier_files_.emplace();
    std::error_code error;
    for (std::filesystem::directory_iterator at(folder_, error), end; at != end; at.increment(error)) {
      const std::string name = to_utf8(at->path().filename());
      // An editor's lock and swap files are hidden, and named after the file.
      if (name.starts_with('.') || !has_decompiled_name(at->path())) continue;
      // Of a file and the user's copy of it, the one that was saved last counts.
      std::filesystem::path& file = (*earlier_files_)[name.substr(name.rfind('-'))];
      if (std::error_code absent;
          file.empty() || last_write_time(at->path(), absent) > last_write_time(file, absent))
        file = at->path();
    }
  }
  const auto found = earlier_files_->find(name_ending(module));
  return found != earlier_files_->end() ? found->second : std::filesystem::path();
}

std::optional<Candidate> OutFolder::edited_file(const ModuleDesc& module) {
  const std::filesystem::path file = existing_file(module);
  if (file.empty()) return std::nullopt;
  // The user may have written by hand what cannot be decompiled.
  const std::string original = text_of(module).value_or("");
  if (read_file(file).value_or(original) == original) return std::nullopt;
  return decompiled_candidate(module, file, original);
}

Result<Candidate> OutFolder::file_for(const ModuleDesc& module, std::string_view name) {
  KILN_TRY(const std::string text, text_of(module));
  std::filesystem::path file = existing_file(module);
  if (file.empty()) file = folder_ / utf8_path(plain_name(name) + name_ending(module));
  if (std::error_code absent; !exists(file, absent)) {
    KILN_CHECK(make_folder_for(file));
    KILN_CHECK(write_file(file, text));
  }
  return decompiled_candidate(module, file, text);
}

}  // namespace kiln::layer
