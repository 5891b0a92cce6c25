#include "shadergen/frontends/hlsl/workspace.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/external/external.hpp"
#include "shadergen/frontends/glsl/sources.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::hlsl {
namespace {

std::filesystem::path absolute_and_normal(const std::filesystem::path& path) {
  return platform::normal_path(platform::absolute_path(path.empty() ? "." : path));
}

bool is_on_disk(const InputFile& file) { return read_file(file.path) == file.bytes; }

}  // namespace

Result<Workspace> Workspace::make(const InputFiles& inputs, const std::filesystem::path& scratch) {
  Workspace workspace;
  if (inputs.preamble_count != 0 || !std::ranges::all_of(inputs.files, is_on_disk))
    workspace.folder_ = absolute_and_normal(scratch / "sources");
  const std::filesystem::path& main = inputs.files[0].path;
  workspace.input_ = workspace.argument_for(main);
  for (const InputFile& file : inputs.files) {
    workspace.users_names_.try_emplace(workspace.place_of(file.path), file.path == preamble_text_path(main)
                                                                          ? std::string(glsl::preamble_name)
                                                                          : to_utf8(file.path));
  }
  if (!workspace.folder_.empty()) {
    KILN_CHECK(workspace.copy(inputs));
  }
  return workspace;
}

std::filesystem::path Workspace::place_of(const std::filesystem::path& path) const {
  std::filesystem::path whole = absolute_and_normal(path);
  if (folder_.empty()) return whole;
  // A drive or a share becomes a folder.
  std::string root = to_utf8(platform::root_of(whole));
  std::erase_if(root, [](char c) { return c == '/' || c == ':'; });
  return folder_ / utf8_path(root) / platform::below_root(whole);
}

Result<void> Workspace::copy(const InputFiles& inputs) {
  for (const InputFile& file : inputs.files) {
    KILN_CHECK(make_folder_for(place_of(file.path)));
    KILN_CHECK(write_file(place_of(file.path), file.bytes));
  }
  if (inputs.preamble_count == 0) return {};
  // Including the user's file leaves its lines as they are.
  std::string text;
  for (std::size_t at = 1; at <= inputs.preamble_count; ++at)
    text += fmt::format("#include \"{}\"\n", argument_for(inputs.files[at].path));
  text += fmt::format("#include \"{}\"\n", input_);
  input_ = "kiln-main.h";
  users_names_[folder_ / utf8_path(input_)] = to_utf8(inputs.files[0].path);
  return write_file(folder_ / utf8_path(input_), text);
}

std::string Workspace::argument_for(const std::filesystem::path& path) const {
  return path_as_argument(folder_, place_of(path));
}

std::string Workspace::users_name(std::string_view name) const {
  const auto found = users_names_.find(absolute_and_normal(platform::joined(folder_, utf8_path(name))));
  return found == users_names_.end() ? std::string(name) : found->second;
}

bool Workspace::still_holds(const InputFiles& inputs) const {
  return !folder_.empty() || std::ranges::all_of(inputs.files, is_on_disk);
}

}  // namespace kiln::hlsl
