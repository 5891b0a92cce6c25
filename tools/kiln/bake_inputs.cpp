#include "tools/kiln/bake_inputs.hpp"

#include <algorithm>
#include <set>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/glsl/sources.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/description.hpp"
#include "shadergen/project/scene_file.hpp"

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// Tells a shader from an include, and from whatever else lies in a folder.
bool looks_like_shader(const fs::path& file) {
  if (glsl::stage_of_file(file.filename().native())) return true;
  const std::string extension = lower_case_extension(file);
  // What was compiled from a source beside it would only repeat that.
  if (std::error_code absent; extension == ".spv") {
    std::string source = file.stem().string();
    if (const std::size_t variant = source.find('='); variant != std::string::npos)
      source.erase(std::min(source.rfind('.', variant), source.size()));
    return !exists(file.parent_path() / source, absent);
  }
  if (extension != ".json" && extension != ".glsl") return false;
  if (graph::is_graph_file(file)) return true;
  const Result<std::string> text = read_file(file).and_then([](std::string bytes) {
    // A shader in UTF-16 must be found, to be refused.
    std::erase_if(bytes, [](char c) { return c == '\0' || c == '\xFE' || c == '\xFF'; });
    return glsl::source_text(std::move(bytes));
  });
  if (!text) return extension == ".glsl";
  if (extension == ".json") return text->find("\"renderpass\"") != std::string::npos;
  const glsl::Outline outline = glsl::outline_of(*text);
  return outline.has_main_image || outline.pragma_stage || (outline.version && outline.has_main);
}

void forget_macro(PackedShader& shader, const std::string& name) {
  std::erase_if(shader.defines, [&](const Define& define) { return define.name == name; });
  std::erase_if(shader.axes, [&](const VariantAxis& axis) { return axis.name == name; });
}

void set_axis(PackedShader& shader, const VariantAxis& axis) {
  forget_macro(shader, axis.name);
  shader.axes.push_back(axis);
}

/// An axis stays one, with a single value, so that its exclusions still apply.
void set_define(PackedShader& shader, const Define& define) {
  if (scene::find_named(shader.axes, define.name) != nullptr)
    return set_axis(shader, {define.name, {define.value}, define.value});
  forget_macro(shader, define.name);
  shader.defines.push_back(define);
}

/// Each switch that nobody has mentioned becomes an axis. A graph at fault is left for the bake to report.
void add_switch_axes(bake::Source& source) {
  if (!graph::is_graph_file(source.file)) return;
  Compilation record;
  const auto switches = graph::switches_of(source.file, {.include_dirs = source.include_dirs}, record);
  for (const graph::Switch& toggle : switches.value_or(std::vector<graph::Switch>())) {
    if (scene::find_named(source.record.axes, toggle.name) == nullptr &&
        scene::find_named(source.record.defines, toggle.name) == nullptr)
      source.record.axes.push_back({toggle.name, {"0", "1"}, toggle.on ? "1" : "0"});
  }
}

/// A pass compiles each of its stages with the defines of all, so each gets the axes of all.
void build_as_in_pass(const scene::PassSpec& pass, bake::Source& source) {
  for (const scene::ShaderSpec& stage : pass.shaders) {
    for (const VariantAxis& axis : stage.build.axes) set_axis(source.record, axis);
    source.exclusions.insert(source.exclusions.end(), stage.build.exclusions.begin(),
                             stage.build.exclusions.end());
  }
  for (const Define& define : pass.defines) {
    const VariantAxis* axis = scene::find_named(source.record.axes, define.name);
    if (axis == nullptr || std::ranges::count(axis->values, define.value) == 0)
      set_define(source.record, define);
  }
}

class Gatherer {
 public:
  Gatherer(const VariantFlags& flags, const fs::path& output_folder)
      : flags_(flags), output_folder_(output_folder.empty() ? "" : full_path(output_folder / "")) {}

  Result<BakeInputs> run(std::span<const std::string> inputs, const fs::path& root) {
    found_.root = root.empty() ? common_folder(inputs) : full_path(root / "");
    for (const std::string& input : inputs) {
      const std::size_t before = visits_;
      if (std::error_code error; fs::is_directory(input, error)) {
        add_folder(input);
      } else if (lower_case_extension(input) == ".toml") {
        add_manifest(input);
      } else {
        add_file(input);
      }
      if (visits_ == before && errors_.empty())
        errors_.push_back({.code = "bake-empty", .message = "it holds no shader", .file = input});
    }
    if (!errors_.empty()) return tl::unexpected(std::move(errors_));
    for (bake::Source& source : found_.sources) apply_flags(source);
    return std::move(found_);
  }

 private:
  [[nodiscard]] fs::path full_path(const fs::path& path) const {
    return (current_ / path).lexically_normal();
  }

  [[nodiscard]] fs::path common_folder(std::span<const std::string> inputs) const {
    fs::path common;
    for (const std::string& input : inputs) {
      std::error_code error;
      const fs::path folder = full_path(fs::is_directory(input, error) ? input + '/' : input).parent_path();
      if (common.empty()) common = folder;
      while (std::mismatch(common.begin(), common.end(), folder.begin(), folder.end()).first != common.end())
        common = common.parent_path();
    }
    return common;
  }

  [[nodiscard]] std::string name_of(const fs::path& file) const {
    return full_path(file).lexically_relative(found_.root).generic_string();
  }

  /// False if the file was reached before, perhaps through its folder.
  bool is_new(const std::string& name) { return reached_.insert(name).second; }

  void add_file(const fs::path& file) {
    ++visits_;
    const std::string name = name_of(file);
    if (is_new(name)) found_.sources.push_back({.record = {.name = name, .file = name}, .file = file});
  }

  void add_folder(const fs::path& folder) {
    std::error_code error;
    if (const fs::path manifest = scene::scene_file_in(folder); exists(manifest, error)) {
      const std::size_t before = visits_;
      add_manifest(manifest);
      // One that holds only tests does not stand for its folder.
      if (visits_ != before) return;
    }
    found_.dependencies.push_back(folder);
    for (fs::directory_iterator at(folder, error), end; at != end; at.increment(error)) {
      const fs::path& path = at->path();
      if (path.filename().native().starts_with('.')) continue;
      if (std::error_code broken; !at->is_directory(broken)) {
        if (looks_like_shader(path)) add_file(path);
      } else if (!at->is_symlink(broken) &&
                 (output_folder_.empty() || full_path(path / "") != output_folder_)) {
        add_folder(path);
      }
    }
    if (error)
      errors_.push_back(
          {.code = "file-unreadable", .message = "cannot read it: " + error.message(), .file = folder});
  }

  void add_manifest(const fs::path& file) {
    Result<scene::Description> manifest = read_file(file).and_then(
        [&](const std::string& text) { return scene::parse_description(text, file); });
    if (manifest) visits_ += manifest->shaders.size() + manifest->passes.size();
    if (!is_new(name_of(file))) return;
    if (!manifest) {
      errors_.insert(errors_.end(), manifest.error().begin(), manifest.error().end());
      return;
    }
    found_.dependencies.push_back(file);
    if (manifest->build.target) found_.targets.emplace_back(file, *manifest->build.target);
    if (manifest->build.optimize || !manifest->shaders.empty() || !manifest->passes.empty())
      found_.optimize.emplace_back(file, manifest->build.optimize);

    std::vector<bake::Source> sources;
    for (const scene::ShaderSpec& shader : manifest->shaders) {
      bake::Source& source = sources.emplace_back(source_of(*manifest, shader));
      source.record.defines = shader.defines;
      source.record.axes = shader.build.axes;
      source.exclusions = shader.build.exclusions;
    }
    for (const scene::PassSpec& pass : manifest->passes) {
      for (const scene::ShaderSpec& shader : pass.shaders) add_pass_shader(*manifest, pass, shader, sources);
    }
    std::ranges::move(sources, std::back_inserter(found_.sources));
  }

  [[nodiscard]] bake::Source source_of(const scene::Description& manifest,
                                       const scene::ShaderSpec& shader) const {
    const std::string file = name_of(shader.file);
    return {
        .record = {.name = shader.name.empty() ? file : name_of(manifest.file.parent_path() / shader.name),
                   .file = file},
        .file = shader.file,
        .include_dirs = manifest.build.include_dirs,
        .compiler = shader.build.compiler};
  }

  void add_pass_shader(const scene::Description& manifest, const scene::PassSpec& pass,
                       const scene::ShaderSpec& shader, std::vector<bake::Source>& sources) const {
    bake::Source source = source_of(manifest, shader);
    build_as_in_pass(pass, source);
    const PackedShader& wanted = source.record;
    const auto same_name =
        std::ranges::find(sources, wanted.name, [](const bake::Source& other) { return other.record.name; });
    if (same_name != sources.end()) {
      if (std::ranges::is_permutation(same_name->record.defines, wanted.defines) &&
          std::ranges::is_permutation(same_name->record.axes, wanted.axes))
        return;
      source.record.name += "@" + pass.name;
    }
    sources.push_back(std::move(source));
  }

  void apply_flags(bake::Source& source) const {
    for (const Define& define : flags_.defines) set_define(source.record, define);
    for (const VariantAxis& axis : flags_.axes) set_axis(source.record, axis);
    source.exclusions.insert(source.exclusions.end(), flags_.exclusions.begin(), flags_.exclusions.end());
    source.include_dirs.insert(source.include_dirs.begin(), flags_.include_dirs.begin(),
                               flags_.include_dirs.end());
    add_switch_axes(source);
  }

  const VariantFlags& flags_;
  std::error_code no_current_;
  fs::path current_ = fs::current_path(no_current_);
  fs::path output_folder_;
  BakeInputs found_;
  std::set<std::string> reached_;
  std::size_t visits_ = 0;
  Diagnostics errors_;
};

}  // namespace

Result<BakeInputs> gather_inputs(std::span<const std::string> inputs, const VariantFlags& flags,
                                 const fs::path& root, const fs::path& output_folder) {
  return Gatherer(flags, output_folder).run(inputs, root);
}

}  // namespace kiln::cli
