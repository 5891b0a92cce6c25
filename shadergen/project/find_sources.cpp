// From the files, folders and manifests on a command line to the shaders of a bake.
#include <algorithm>
#include <set>

#include "shadergen/base/files.hpp"
#include "shadergen/project/discovery.hpp"
#include "shadergen/project/saved_values.hpp"
#include "shadergen/project/sources.hpp"
#include "shadergen/project/toy_scene.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

class SourceFinder {
 public:
  SourceFinder(const Overrides& flags, fs::path output_folder)
      : flags_(flags),
        options_{.include_dirs = flags.include_dirs, .defines = flags.defines, .stage = flags.stage},
        output_folder_(std::move(output_folder)) {}

  Result<FoundSources> run(std::span<const std::string> inputs, const fs::path& root) {
    found_.root = root.empty() ? common_folder(inputs) : fs::path(absolute_name(root / ""));
    for (const std::string& input : inputs) {
      const std::size_t before = visits_;
      if (std::error_code error; fs::is_directory(input, error)) {
        add_folder(input);
      } else if (is_scene_file(input)) {
        add_manifest(input);
      } else {
        add_file(input);
      }
      if (visits_ == before && errors_.empty())
        errors_.push_back({.code = "bake-empty", .message = "it holds no shader", .file = input});
    }
    if (!errors_.empty()) return tl::unexpected(std::move(errors_));
    for (BakeSource& source : found_.sources) apply_flags(flags_, source);
    add_export_passes();
    return std::move(found_);
  }

 private:
  [[nodiscard]] static fs::path common_folder(std::span<const std::string> inputs) {
    fs::path common;
    for (const std::string& input : inputs) {
      std::error_code error;
      const fs::path folder =
          fs::path(absolute_name(fs::is_directory(input, error) ? input + '/' : input)).parent_path();
      if (common.empty()) common = folder;
      while (std::mismatch(common.begin(), common.end(), folder.begin(), folder.end()).first != common.end())
        common = common.parent_path();
    }
    return common;
  }

  [[nodiscard]] std::string name_of(const fs::path& file) const {
    return fs::path(absolute_name(file)).lexically_relative(found_.root).generic_string();
  }

  /// False if the file was reached before, perhaps through its folder.
  bool is_new(const std::string& name) { return reached_.insert(name).second; }

  void add_file(const fs::path& file) {
    ++visits_;
    const std::string name = name_of(file);
    if (is_new(name)) found_.sources.push_back({.record = {.name = name, .file = name}, .file = file});
  }

  void add_folder(const fs::path& root) {
    const Diagnostics unread =
        search_folders(root, [&](const fs::path& folder, std::span<const fs::path> files) {
          std::error_code absent;
          if (folder != root && equivalent(folder, output_folder_, absent)) return false;
          if (const fs::path manifest = scene_file_in(folder); exists(manifest, absent)) {
            const std::size_t before = visits_;
            add_manifest(manifest);
            // One that holds only tests does not stand for its folder.
            if (visits_ != before) return false;
          }
          found_.dependencies.push_back(folder);
          for (const fs::path& file : files) {
            if (is_shader_file(file, options_)) add_file(file);
          }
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
    for (BakeSource& pass : passes) {
      const auto has_its_name = [&](const BakeSource& other) {
        return other.record.name == pass.record.name;
      };
      if (std::ranges::none_of(found_.sources, has_its_name)) found_.sources.push_back(std::move(pass));
    }
  }

  const Overrides& flags_;
  /// For telling shaders from other files.
  CompileOptions options_;
  fs::path output_folder_;
  FoundSources found_;
  std::set<std::string> reached_;
  std::size_t visits_ = 0;
  Diagnostics errors_;
};

}  // namespace

Result<FoundSources> find_sources(std::span<const std::string> inputs, const Overrides& flags,
                                  const fs::path& root, const fs::path& output_folder) {
  return SourceFinder(flags, output_folder).run(inputs, root);
}

}  // namespace kiln::project
