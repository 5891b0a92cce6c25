#include "tools/kiln/lsp/workspace/shader_finder.hpp"

#include <algorithm>
#include <ranges>

#include <kiln/utf8_path.hpp>

#include "engine/editor_link/messages.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/frontends/glsl/sources.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/discovery.hpp"

namespace kiln::lsp {
namespace {

namespace fs = std::filesystem;

/// A workspace may hold a whole engine, so only these files are opened.
bool is_named_like_a_shader(const fs::path& file) {
  const std::string name = to_utf8(file.filename());
  return glsl::stage_of_file(name) || glsl::stage_of_opengl_file(name) ||
         lower_case_extension(file) == ".glsl" || hlsl::language_of(file) != SourceLanguage::glsl;
}

void add_files_of_interest(std::span<const fs::path> files, std::vector<fs::path>& found) {
  std::ranges::copy_if(files, std::back_inserter(found), [](const fs::path& file) {
    return is_manifest(file) || is_named_like_a_shader(file);
  });
}

/// Those beside the files, and those in the folders above theirs.
std::vector<fs::path> files_near(const std::vector<fs::path>& origins) {
  std::set<fs::path> folders;
  for (const fs::path& file : origins) folders.insert({file.parent_path(), file.parent_path().parent_path()});
  std::vector<fs::path> found;
  for (const fs::path& folder : std::views::reverse(folders)) {
    (void)project::search_folders(folder, [&](const fs::path&, std::span<const fs::path> files) {
      add_files_of_interest(files, found);
      return false;
    });
  }
  return found;
}

/// `common` has all but the source and the id.
ProjectShaders shaders_of(project::FoundSources found, const ProjectShader& common) {
  ProjectShaders shaders;
  for (project::BakeSource& source : found.sources) {
    std::ranges::sort(source.record.axes, {}, &VariantAxis::name);
    auto shader = std::make_shared<ProjectShader>(common);
    shader->id = to_utf8(found.root / utf8_path(source.record.name));
    if (shader->subject.empty()) shader->subject = source.file;
    shader->source = std::move(source);
    shaders.push_back(std::move(shader));
  }
  return shaders;
}

}  // namespace

bool is_manifest(const fs::path& file) { return lower_case(to_utf8(file.filename())) == "kiln.toml"; }

ShaderFinder::ShaderFinder(const Snapshot& files, std::vector<fs::path> roots)
    : saved_(files.saved_only()), read_(files.passing_reader()), roots_(std::move(roots)) {
  for (const auto& [key, open] : files.open_files()) {
    if (!project::is_scene_file(open.file)) open_files_.push_back(open.file);
  }
}

FileUses ShaderFinder::uses_of(const fs::path& file, Scope scope, const Cancellation& cancellation) {
  Project& project = project_of(file.parent_path());
  FileUses uses{.options = options_in(project), .manifest_errors = project.errors};
  if (!project.errors.empty()) return uses;
  const std::string& key = key_of(file);
  const auto is_its_own = [&](const auto& shader) { return key_of(shader->source.file) == key; };

  std::ranges::copy_if(project.declared, std::back_inserter(uses.shaders), is_its_own);
  if (Readers declared; uses.shaders.empty()) {
    add_declared_readers(project, {key}, declared);
    uses.shaders = std::move(declared.shaders);
  }
  if (uses.shaders.empty()) {
    if (project::is_shader_file(file, uses.options)) {
      uses.shaders = undeclared_shaders(project, file);
    } else if (project::is_opengl_style_file(file, uses.options)) {
      // One that a shader includes is a piece of that shader, though it has a `main`.
      uses.shaders = readers_among(files_near({file}), {key}, cancellation);
      if (!std::ranges::all_of(uses.shaders, is_its_own)) std::erase_if(uses.shaders, is_its_own);
      if (uses.shaders.empty()) uses.shaders = undeclared_shaders(project, file);
    } else if (scope == Scope::workspace) {
      uses.shaders = all_that_read({file}, cancellation);
    }
  }
  uses.is_include = std::ranges::none_of(uses.shaders, is_its_own);
  return uses;
}

ProjectShaders ShaderFinder::all_that_read(const std::vector<fs::path>& wanted,
                                           const Cancellation& cancellation) {
  return readers_among(files_around(wanted, cancellation), keys_of(wanted), cancellation);
}

std::vector<ShaderFinder::Includer> ShaderFinder::all_that_include(const std::vector<fs::path>& wanted,
                                                                   const Cancellation& cancellation) {
  const Keys keys = keys_of(wanted);
  std::vector<Includer> includers;
  for (const fs::path& other : files_around(wanted, cancellation)) {
    if (is_manifest(other) || cancellation.is_cancelled()) continue;
    Project& project = project_of(other.parent_path());
    if (hlsl::language_of(other, project.build.source.language) == SourceLanguage::glsl &&
        reaches(project, other, {}, keys))
      includers.push_back({other, options_in(project)});
  }
  return includers;
}

std::set<fs::path> ShaderFinder::doubtful_includers(const std::vector<fs::path>& wanted,
                                                    const Cancellation& cancellation) {
  std::set<fs::path> names{fs::path()};
  for (const fs::path& file : wanted) names.insert(file.filename());
  std::set<fs::path> includers;
  for (const fs::path& other : files_around(wanted, cancellation)) {
    if (is_manifest(other) || cancellation.is_cancelled()) continue;
    if (std::ranges::any_of(includes_of(project_of(other.parent_path()), other).lost,
                            [&](const fs::path& name) { return names.contains(name); }))
      includers.insert(other);
  }
  return includers;
}

ShaderFinder::Project& ShaderFinder::project_of(const fs::path& folder) {
  if (const auto known = project_by_folder_.find(folder); known != project_by_folder_.end())
    return *known->second;
  const fs::path manifest = project::scene_file_in(folder);
  // Reading it also watches for one that is made later.
  const FileText read = saved_.read(manifest);
  Project* found = nullptr;
  if (read.text) {
    found = &(projects_[manifest] = {.manifest = manifest, .text = *read.text});
    load(*found);
  } else {
    found = platform::below_root(folder).empty() ? &projects_[{}] : &project_of(folder.parent_path());
  }
  return *(project_by_folder_[folder] = found);
}

void ShaderFinder::load(Project& project) {
  const Result<project::Description> description =
      project::parse_description(project.text->bytes(), project.manifest);
  const Result<project::CodeSettings> code = description.and_then(
      [](const project::Description& one) { return project::choose_settings({&one, 1}, {}); });
  if (!code) {
    project.errors = code.error();
    return;
  }
  project.build = description->build;
  project.code = *code;
  if (description->shaders.empty() && description->passes.empty()) return;
  Result<project::FoundSources> found = project::find_sources({&project.manifest, 1}, {}, {}, {});
  if (!found) {
    project.errors = std::move(found.error());
    return;
  }
  project.declared =
      shaders_of(std::move(*found), {.code = *code,
                                     .manifest = project.manifest,
                                     .manifest_text = project.text,
                                     .subject = description->passes.empty() ? fs::path() : project.manifest});
}

CompileOptions ShaderFinder::options_in(const Project& project) const {
  CompileOptions options = project::compile_options(
      project.code, {.include_dirs = project.build.include_dirs, .settings = project.build.source}, {});
  options.read_file = read_;
  return options;
}

ProjectShaders ShaderFinder::undeclared_shaders(const Project& project, const fs::path& file) const {
  const project::Overrides flags{.include_dirs = project.build.include_dirs, .source = project.build.source};
  Result<project::FoundSources> found =
      project::find_sources({&file, 1}, flags, project.manifest.parent_path(), {});
  if (!found) return {};
  return shaders_of(std::move(*found),
                    {.code = project.code, .manifest = project.manifest, .manifest_text = project.text});
}

const std::string& ShaderFinder::key_of(const fs::path& file) {
  const auto [found, is_new] = keys_.try_emplace(file);
  if (is_new) found->second = editor_link::file_key(file);
  return found->second;
}

ShaderFinder::Keys ShaderFinder::keys_of(const std::vector<fs::path>& files) {
  Keys keys;
  for (const fs::path& file : files) keys.insert(key_of(file));
  return keys;
}

const ShaderFinder::Includes& ShaderFinder::includes_of(Project& project, const fs::path& file) {
  const auto [found, is_new] = project.includes.try_emplace(file);
  if (!is_new) return found->second;
  const std::string text = read_(file).and_then(glsl::source_text).value_or("");
  for (const glsl::IncludeDirective& include : glsl::include_directives(text)) {
    fs::path next = project::find_include(include.name, file, project.build.include_dirs);
    if (next.empty()) {
      found->second.lost.push_back(include.name.filename());
    } else {
      found->second.found.push_back(std::move(next));
    }
  }
  return found->second;
}

bool ShaderFinder::reaches(Project& project, const fs::path& shader, const fs::path& preamble,
                           const Keys& keys) {
  std::set<std::string_view> seen;
  std::vector unread{shader};
  if (!preamble.empty()) unread.push_back(preamble);
  while (!unread.empty()) {
    const fs::path file = std::move(unread.back());
    unread.pop_back();
    if (keys.contains(key_of(file))) return true;
    if (!seen.insert(key_of(file)).second) continue;
    const std::vector<fs::path>& includes = includes_of(project, file).found;
    unread.insert(unread.end(), includes.begin(), includes.end());
  }
  return false;
}

void ShaderFinder::add_reader(const std::shared_ptr<const ProjectShader>& shader, Readers& readers) {
  if (!readers.ids.insert(shader->id).second) return;
  readers.shaders.push_back(shader);
  readers.file_keys.insert(key_of(shader->source.file));
}

void ShaderFinder::add_declared_readers(Project& project, const Keys& keys, Readers& readers) {
  for (const std::shared_ptr<const ProjectShader>& shader : project.declared) {
    if (reaches(project, shader->source.file, shader->source.settings.preamble_file, keys))
      add_reader(shader, readers);
  }
}

void ShaderFinder::add_undeclared_reader(const fs::path& file, const Keys& keys, Readers& readers) {
  Project& project = project_of(file.parent_path());
  if (readers.file_keys.contains(key_of(file)) ||
      !reaches(project, file, project.build.source.preamble_file, keys))
    return;
  const CompileOptions options = options_in(project);
  if (!project::is_shader_file(file, options) && !project::is_opengl_style_file(file, options)) return;
  for (const std::shared_ptr<const ProjectShader>& shader : undeclared_shaders(project, file))
    add_reader(shader, readers);
}

ProjectShaders ShaderFinder::readers_among(const std::vector<fs::path>& files, const Keys& keys,
                                           const Cancellation& cancellation) {
  Readers readers;
  // Manifests come first, since a file that one declares is built only as it says.
  for (const fs::path& file : files) {
    if (is_manifest(file)) add_declared_readers(project_of(file.parent_path()), keys, readers);
  }
  for (const fs::path& file : files) {
    if (!is_manifest(file) && !cancellation.is_cancelled()) add_undeclared_reader(file, keys, readers);
  }
  return std::move(readers.shaders);
}

std::vector<fs::path> ShaderFinder::files_around(const std::vector<fs::path>& wanted,
                                                 const Cancellation& cancellation) {
  std::set<fs::path> roots(roots_.begin(), roots_.end());
  for (const fs::path& file : wanted) {
    const fs::path& manifest = project_of(file.parent_path()).manifest;
    if (!manifest.empty()) roots.insert(manifest.parent_path());
  }
  std::vector<fs::path> files = files_near(wanted);
  for (const fs::path& root : roots) {
    const std::vector<fs::path>& below = files_below(root, cancellation);
    files.insert(files.end(), below.begin(), below.end());
  }
  files.insert(files.end(), open_files_.begin(), open_files_.end());
  return files;
}

const std::vector<fs::path>& ShaderFinder::files_below(const fs::path& root,
                                                       const Cancellation& cancellation) {
  static const std::vector<fs::path> none;
  if (const auto known = files_by_root_.find(root); known != files_by_root_.end()) return known->second;
  std::vector<fs::path> found;
  (void)project::search_folders(root, [&](const fs::path&, std::span<const fs::path> files) {
    add_files_of_interest(files, found);
    return !cancellation.is_cancelled();
  });
  return cancellation.is_cancelled() ? none : files_by_root_[root] = std::move(found);
}

}  // namespace kiln::lsp
