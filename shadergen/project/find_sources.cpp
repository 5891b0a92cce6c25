// From the files, folders and manifests on a command line to the shaders of a bake.
#include <algorithm>
#include <ranges>
#include <set>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/discovery.hpp"
#include "shadergen/project/saved_values.hpp"
#include "shadergen/project/sources.hpp"
#include "shadergen/project/toy_scene.hpp"
#include "shadergen/project/viewer_passes.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

class SourceFinder {
 public:
  SourceFinder(const Overrides& flags, fs::path output_folder)
      : flags_(flags), output_folder_(std::move(output_folder)) {}

  Result<FoundSources> run(std::span<const fs::path> inputs, const fs::path& root) {
    found_.root = root.empty() ? common_folder(inputs) : whole(root / "");
    for (const fs::path& input : inputs) {
      const std::size_t before = visits_;
      if (platform::is_folder(input)) {
        add_folder(input);
      } else if (is_scene_file(input)) {
        add_manifest(input);
      } else {
        add_file(input);
      }
      if (visits_ == before && errors_.empty())
        errors_.push_back(
            {.code = codes::bake_empty, .message = "it holds no shader", .file = to_utf8(input)});
    }
    if (!errors_.empty()) return tl::unexpected(std::move(errors_));
    add_opengl_style_files();
    for (BakeSource& source : found_.sources) apply_flags(flags_, source);
    add_export_passes();
    add_glslviewer_passes();
    add_entry_points();
    return std::move(found_);
  }

 private:
  static fs::path whole(const fs::path& path) { return platform::normal_path(platform::absolute_path(path)); }

  static bool lies_in(const fs::path& path, const fs::path& folder) {
    const fs::path below = platform::relative_path(path, folder);
    return !below.empty() && *below.begin() != "..";
  }

  /// Of the inputs that are on the first one's drive.
  [[nodiscard]] static fs::path common_folder(std::span<const fs::path> inputs) {
    fs::path common;
    for (const fs::path& input : inputs) {
      const fs::path folder = whole(platform::is_folder(input) ? input / "" : input).parent_path();
      if (common.empty()) common = folder;
      while (!platform::relative_path(folder, common).empty() && !lies_in(folder, common))
        common = common.parent_path();
    }
    return common;
  }

  /// A file on another drive than the root has only its absolute name.
  [[nodiscard]] std::string name_of(const fs::path& file) const {
    const fs::path name = platform::relative_path(whole(file), found_.root);
    return to_utf8(name.empty() ? whole(file) : name);
  }

  /// False if the file was reached before, perhaps through its folder.
  bool is_new(const std::string& name) { return reached_.insert(platform::name_key(name)).second; }

  /// What the nearest manifest that declares no shaders says of the files in a folder.
  [[nodiscard]] BuildSettings settings_in(const fs::path& folder) const {
    const fs::path place = whole(folder / "");
    for (const Description& manifest : std::views::reverse(found_.manifests)) {
      if (manifest.shaders.empty() && manifest.passes.empty() &&
          lies_in(place, whole(manifest.file).parent_path()))
        return manifest.build;
    }
    return {};
  }

  void add_files(const fs::path& folder, std::span<const fs::path> files) {
    const BuildSettings build = settings_in(folder);
    CompileOptions options{
        .include_dirs = flags_.include_dirs, .defines = flags_.defines, .stage = flags_.stage};
    options.include_dirs.insert(options.include_dirs.end(), build.include_dirs.begin(),
                                build.include_dirs.end());
    flags_.source.over(build.source).copy_to(options);
    for (const fs::path& file : files) {
      if (is_shader_file(file, options)) {
        add_file(file, build);
      } else if (is_opengl_style_file(file, options)) {
        ++visits_;
        opengl_style_files_.emplace_back(file, build);
      }
    }
  }

  /// One that a shader includes is a piece of that shader, though it has a `main`.
  void add_opengl_style_files() {
    if (opengl_style_files_.empty()) return;
    std::set<fs::path> included;
    const auto add_includes = [&](const fs::path& file, std::vector<fs::path> folders) {
      folders.insert(folders.begin(), flags_.include_dirs.begin(), flags_.include_dirs.end());
      add_included_files(file, folders, included);
    };
    for (const BakeSource& source : found_.sources) add_includes(source.file, source.include_dirs);
    for (const auto& [file, build] : opengl_style_files_) add_includes(file, build.include_dirs);
    for (const auto& [file, build] : opengl_style_files_) {
      if (!included.contains(platform::real_path(file))) add_file(file, build);
    }
  }

  void add_file(const fs::path& file, const BuildSettings& build = {}) {
    ++visits_;
    const std::string name = name_of(file);
    if (!is_new(name)) return;
    found_.sources.push_back({.record = {.name = name, .file = name},
                              .file = file,
                              .include_dirs = build.include_dirs,
                              .settings = build.source});
  }

  void add_folder(const fs::path& root) {
    const Diagnostics unread =
        search_folders(root, [&](const fs::path& folder, std::span<const fs::path> files) {
          if (folder != root && platform::is_same_file(folder, output_folder_)) return false;
          if (const fs::path manifest = scene_file_in(folder); platform::is_present(manifest)) {
            const std::size_t before = visits_;
            add_manifest(manifest);
            // One that holds only tests does not stand for its folder.
            if (visits_ != before) return false;
          }
          found_.dependencies.push_back(folder);
          add_files(folder, files);
          return true;
        });
    errors_.insert(errors_.end(), unread.begin(), unread.end());
  }

  void add_manifest(const fs::path& file) {
    Result<Description> manifest =
        read_file(file).and_then([&](const std::string& text) { return parse_description(text, file); });
    if (manifest) visits_ += manifest->shaders.size() + manifest->passes.size();
    if (!is_new(name_of(file))) return;
    if (!manifest) {
      errors_.insert(errors_.end(), manifest.error().begin(), manifest.error().end());
      return;
    }
    found_.dependencies.push_back(file);
    add_viewer_defines(
        *manifest,
        {.include_dirs = flags_.include_dirs, .defines = flags_.defines, .language = flags_.source.language});
    ManifestSources declared = sources_of(*manifest, [this](const fs::path& path) { return name_of(path); });
    std::ranges::move(declared.sources, std::back_inserter(found_.sources));
    found_.manifests.push_back(std::move(*manifest));
  }

  /// Adds the passes before each export's Image, unless a define chooses one. An export at fault is left for
  /// the bake to report.
  void add_export_passes() {
    std::vector<BakeSource> passes;
    for (const BakeSource& source : found_.sources) {
      if (!is_toy_export(source.file) || has_named(source.record.defines, glsl::toy_pass_define) ||
          has_named(source.record.axes, glsl::toy_pass_define))
        continue;
      const auto toys = glsl::parse_export(read_file(source.file).value_or(""), source.file);
      if (!toys) continue;
      for (const glsl::ToyPass& pass : toys->front().passes) {
        if (pass.kind != glsl::ToyPass::Kind::image) passes.push_back(export_pass_source(source, pass.name));
      }
    }
    add_passes(std::move(passes));
  }

  /// The same for the passes of a shader for glslViewer.
  void add_glslviewer_passes() {
    std::vector<BakeSource> passes;
    for (const BakeSource& source : found_.sources)
      std::ranges::move(viewer_pass_sources(source), std::back_inserter(passes));
    add_passes(std::move(passes));
  }

  void add_passes(std::vector<BakeSource> passes) {
    for (BakeSource& pass : passes) {
      const auto has_its_name = [&](const BakeSource& other) {
        return other.record.name == pass.record.name;
      };
      if (std::ranges::none_of(found_.sources, has_its_name)) found_.sources.push_back(std::move(pass));
    }
  }

  void add_entry_points() {
    const std::size_t count = found_.sources.size();
    for (std::size_t at = 0; at < count; ++at) {
      std::ranges::move(entry_point_sources({.stage = flags_.stage}, found_.sources[at]),
                        std::back_inserter(found_.sources));
    }
  }

  const Overrides& flags_;
  fs::path output_folder_;
  FoundSources found_;
  std::set<std::string> reached_;
  std::vector<std::pair<fs::path, BuildSettings>> opengl_style_files_;
  std::size_t visits_ = 0;
  Diagnostics errors_;
};

}  // namespace

Result<FoundSources> find_sources(std::span<const fs::path> inputs, const Overrides& flags,
                                  const fs::path& root, const fs::path& output_folder) {
  return SourceFinder(flags, output_folder).run(inputs, root);
}

}  // namespace kiln::project
