#include "engine/layer/sources/source_tree.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <kiln/utf8_path.hpp>

#include "engine/layer/sources/out_folder.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::layer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_source_size = std::size_t{8} << 20;

/// Besides the stages' own.
constexpr auto shader_extensions = std::to_array<std::string_view>(
    {".glsl",  ".hlsl",   ".slang",    ".shader",  ".vs",      ".fs",      ".ps",  ".gs",
     ".vsh",   ".fsh",    ".psh",      ".gsh",     ".csh",     ".vp",      ".fp",  ".glslv",
     ".glslf", ".vertex", ".fragment", ".compute", ".vshader", ".fshader", ".tcs", ".tes"});
constexpr auto build_extensions =
    std::to_array<std::string_view>({".ninja", ".make", ".mk", ".cmake", ".sh", ".bat", ".cmd", ".ps1"});
constexpr auto build_names = std::to_array<std::string_view>(
    {"kiln.toml", "makefile", "gnumakefile", "cmakelists.txt", "justfile", "meson.build", "build.rs"});

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::count(names, name) != 0;
}

bool is_build_file(const std::string& lower_name, std::string_view extension) {
  const bool may_compile =
      lower_name.find("shader") != std::string::npos || lower_name.starts_with("compile");
  return is_among(build_names, lower_name) || is_among(build_extensions, extension) ||
         (extension == ".py" && may_compile);
}

bool is_within(const fs::path& file, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

}  // namespace

std::size_t shared_ending(const fs::path& one, const fs::path& other) {
  std::size_t count = 0;
  for (auto a = one.end(), b = other.end(); a != one.begin() && b != other.begin(); ++count) {
    --a;
    --b;
    if (*a != *b) break;
  }
  return count;
}

SourceTree::SourceTree(const Settings& settings, const std::atomic<bool>& stopping, TreeLimits limits)
    : stopping_(stopping), limits_(limits) {
  list(settings);
  std::ranges::sort(sources_);
  std::ranges::sort(build_files_);
}

void SourceTree::list(const Settings& settings) {
  // Folders go by their real paths, so each is listed once however many links lead to it.
  std::set<fs::path::string_type> seen;
  const auto add_root = [&](const fs::path& folder) {
    const fs::path real = platform::real_path(folder);
    if (!platform::is_folder(real) || !seen.insert(real.native()).second) return;
    folders_.push_back(real);
    roots_.push_back(real);
  };
  std::ranges::for_each(settings.source_folders, add_root);

  const auto deadline = std::chrono::steady_clock::now() + limits_.time;
  std::size_t entries = 0;
  Paths links;
  for (current_folder_ = 0; current_folder_ < folders_.size(); ++current_folder_) {
    const std::vector<platform::FolderEntry> listed =
        platform::list_folder(folders_[current_folder_]).value_or(std::vector<platform::FolderEntry>());
    for (const auto& [path, is_folder] : listed) {
      is_cut_short_ = ++entries > limits_.entries || stopping_ || std::chrono::steady_clock::now() > deadline;
      if (is_cut_short_) return;
      const std::string name = to_utf8(path.filename());
      if (name.starts_with('.') || name == "node_modules") continue;
      if (!is_folder) {
        add_file(path, settings);
      } else if (platform::is_link(path)) {
        links.push_back(path);
      } else if (seen.insert(path.native()).second) {
        folders_.push_back(path);
      }
    }
    if (current_folder_ + 1 < folders_.size()) continue;
    // Links come last. One that leads back up would bring in all that the user has left out.
    for (const fs::path& link : std::exchange(links, {})) {
      if (!is_within(link, platform::real_path(link))) add_root(link);
    }
  }
}

void SourceTree::add_file(const fs::path& path, const Settings& settings) {
  const std::string name = to_utf8(path.filename());
  const std::string extension = lower_case_extension(path);
  if (has_decompiled_name(path) && (path.parent_path() == settings.out_folder ||
                                    read(path).bytes.value_or("").starts_with(decompiled_notice)))
    return;
  names_.emplace(name, current_folder_);
  if (is_build_file(lower_case(name), extension)) return build_files_.push_back(path);
  const bool is_module = extension == ".spv" || extension == ".spirv";
  if (!is_module && !glsl::stage_of_file(name) && !is_among(shader_extensions, extension)) return;
  const platform::Expected<platform::FileStatus> status = platform::status_of(path);
  if (!status || status->type != fs::file_type::regular) return;
  if (is_module) {
    modules_.emplace(status->size, ModuleFile{path});
  } else {
    sources_.push_back(path);
  }
  // A sum does not depend on the order of the listing.
  state_.low += bake::digest_of(to_utf8(path), status->modified.time_since_epoch().count()).low;
}

void SourceTree::take_snapshot() {
  std::uint64_t total = 0;
  for (auto source = sources_.begin(); source != sources_.end() && total < limits_.source_bytes && !stopping_;
       ++source) {
    if (const File& file = read(*source); file.bytes) total += file.bytes->size();
  }
  total = 0;
  for (auto& [size, module] : modules_) {
    total += size;
    if (total > limits_.module_bytes || stopping_) break;
    module.digest = bake::digest_bytes(read_file(module.path).value_or(""));
  }
}

SourceTree::Paths SourceTree::modules_equal_to(std::string_view bytes) {
  const bake::Digest wanted = bake::digest_bytes(bytes);
  Paths equal;
  for (auto [at, end] = modules_.equal_range(bytes.size()); at != end; ++at) {
    ModuleFile& module = at->second;
    if (!module.digest) module.digest = bake::digest_bytes(read_file(module.path).value_or(""));
    if (module.digest == wanted) equal.push_back(module.path);
  }
  std::ranges::sort(equal);
  return equal;
}

SourceTree::Paths SourceTree::files_ending_like(const fs::path& path) const {
  Paths found;
  std::size_t longest = 0;
  for (auto [at, end] = names_.equal_range(to_utf8(path.filename())); at != end; ++at) {
    fs::path file = folders_[at->second] / path.filename();
    const std::size_t shared = shared_ending(file, path);
    if (shared > longest) found.clear();
    if (shared >= longest) found.push_back(std::move(file));
    longest = std::max(longest, shared);
  }
  std::ranges::sort(found);
  return found;
}

bool SourceTree::covers(const fs::path& file) const {
  return std::ranges::any_of(roots_, [&](const fs::path& root) { return is_within(file, root); });
}

const SourceTree::File& SourceTree::read(const fs::path& file) {
  const auto [known, is_new] = files_.try_emplace(file.native());
  if (is_new) {
    File& made = known->second;
    made.bytes = read_file(file, max_source_size);
    made.modified = platform::status_of(file).value_or(platform::FileStatus()).modified;
    if (made.bytes) made.digest = bake::digest_bytes(*made.bytes);
  }
  return known->second;
}

}  // namespace kiln::layer
