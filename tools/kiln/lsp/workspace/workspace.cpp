#include "tools/kiln/lsp/workspace/workspace.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/project/saved_values.hpp"

namespace kiln::lsp {
namespace {

bool is_any(const Document& /*document*/) { return true; }

bool may_have_other_shaders(const Document& document) { return !document.uses || document.uses->is_include; }

void outdate_analysis(Document& document, bool by_its_own_text) {
  if (!by_its_own_text) {
    document.earlier_analysis = nullptr;
  } else if (document.analysis && (document.analysis->is_ready() || !document.earlier_analysis)) {
    document.earlier_analysis = document.analysis;
  }
  document.analysis = nullptr;
  document.analysing.renew();
  document.has_started_analysing = false;
  document.inactive.reset();
}

Result<void> check_axes(const ProjectShader& shader, const VariantChoice& choice) {
  const PackedShader& record = shader.source.record;
  for (const auto& [name, value] : choice) {
    const VariantAxis* axis = project::find_named(record.axes, name);
    if (axis == nullptr) {
      return fail(codes::bad_variant, fmt::format("{} has no variant axis {}{}", record.name, name,
                                                  suggest(name, project::names_of(record.axes))));
    }
    if (std::ranges::count(axis->values, value) == 0) {
      return fail(codes::bad_variant, fmt::format("{} cannot be {}; its values are {}", name,
                                                  value.value_or("undefined"), pack::describe_values(*axis)));
    }
  }
  return {};
}

}  // namespace

Workspace::Workspace(const MainThread& main, std::function<void()> on_news)
    : on_news_(std::move(on_news)),
      disk_({.changed =
                 [this, &main](const std::filesystem::path& file, const std::string& key) {
                   main.post([this, file, key] { disk_changed(file, key); });
                 },
             .warn = [&main](const Diagnostic& warning) { main.log(to_string(warning)); }}),
      checker_(main, on_news_),
      finder_(main),
      analyser_(main) {}

Workspace::~Workspace() {
  for (const auto& [uri, document] : documents_) document.search.cancel();
}

void Workspace::set_roots(std::vector<std::filesystem::path> roots) {
  roots_ = std::move(roots);
  search(may_have_other_shaders, ShaderFinder::Scope::workspace);
}

void Workspace::open(OpenFile contents) {
  if (const Document* again = find(contents.uri)) close(*again);
  active_uri_ = contents.uri;
  Document& document = documents_[active_uri_];
  static_cast<OpenFile&>(document) = std::move(contents);
  const std::filesystem::path& file = document.file;
  document.key = disk_.read(file).key;
  document.is_unsaved = differs_from_disk(document);
  take_snapshot();
  // No shader reads a TOML file, and only a kiln.toml is ours.
  if (project::is_scene_file(file)) document.uses = FileUses{.is_include = false};
  if (document.is_unsaved || is_manifest(file)) text_changed(document.key, std::nullopt);
  search([&](const Document& other) { return &other == &document; }, ShaderFinder::Scope::workspace);
}

void Workspace::change(Document& document, std::int64_t version, std::shared_ptr<const Text> text) {
  const LineEdit edit = edit_between(*document.text, *text);
  active_uri_ = document.uri;
  document.version = version;
  document.text = std::move(text);
  document.is_unsaved = differs_from_disk(document);
  take_snapshot();
  text_changed(document.key, edit);
  // It may have just become a shader.
  if (document.shader() == nullptr && !document.is_searching)
    search([&](const Document& other) { return &other == &document; }, ShaderFinder::Scope::project);
}

void Workspace::save(Document& document) {
  document.is_unsaved = false;
  disk_.changed(document.file);
}

void Workspace::close(const Document& document) {
  const std::string key = document.key;
  const bool differs = differs_from_disk(document);
  document.search.cancel();
  document.analysing.cancel();
  documents_.erase(std::string(document.uri));
  take_snapshot();
  update_shaders();
  if (differs) text_changed(key, std::nullopt);
  if (documents_.empty()) disk_.forget_all();
}

Result<void> Workspace::select(Document& document, const std::string& shader, const VariantChoice& axes) {
  const ProjectShader* chosen = document.shader();
  if (chosen == nullptr) return fail(codes::bad_variant, "no shader reads this file");
  if (!shader.empty()) {
    const std::vector<std::string> labels = document.shader_labels();
    const auto found = std::ranges::find(labels, shader);
    if (found == labels.end())
      return fail(codes::bad_variant, fmt::format("no shader '{}' reads this file", shader));
    chosen = document.uses->shaders[static_cast<std::size_t>(found - labels.begin())].get();
  }
  if (Result<void> checked = check_axes(*chosen, axes); !checked) return checked;
  VariantChoice choice = axes;
  choice.insert(choices_[chosen->manifest].begin(), choices_[chosen->manifest].end());
  if (const std::uint32_t variant = chosen->variant_of(choice); !axes.empty() && chosen->excludes(variant)) {
    return fail(codes::bad_variant,
                fmt::format("kiln.toml excludes the variant {}",
                            pack::describe(pack::defines_of(chosen->source.record.axes, variant))));
  }
  choices_[chosen->manifest] = std::move(choice);
  document.chosen_shader = chosen->id;
  for (auto& [uri, other] : documents_) outdate_analysis(other, false);
  update_shaders();
  return {};
}

std::uint32_t Workspace::variant_of(const ProjectShader& shader) const {
  return shader.baked_variant_of(choice_for(shader, choices_));
}

void Workspace::start_work() {
  const Document* active = find(active_uri_);
  checker_.start(files_, active != nullptr && active->shader() != nullptr ? active->shader()->id : "");
  // Diagnostics come first.
  for (auto& [uri, document] : documents_) {
    if (!document.has_started_analysing && (document.is_alone() || !awaits_first_result(document)))
      start_analysing(document);
  }
}

Document* Workspace::find(const std::string& uri) {
  const auto found = documents_.find(uri);
  return found != documents_.end() ? &found->second : nullptr;
}

std::map<std::string, std::vector<Problem>> Workspace::problems() const {
  std::vector<const Findings*> all = checker_.findings();
  for (const auto& [uri, document] : documents_) {
    all.push_back(&document.findings);
    // A broken manifest hides the file's shaders.
    if (document.is_alone() && document.uses->manifest_errors.empty())
      all.push_back(&document.findings_alone);
  }
  return problems_by_file(all);
}

bool Workspace::awaits_first_result(const Document& document) const {
  if (document.is_alone()) return !document.inactive;
  return !document.uses ||
         (document.shader() != nullptr && checker_.awaits_first_result(document.shader()->id));
}

bool Workspace::is_checking(const Document& document) const {
  return !document.uses || document.is_searching ||
         std::ranges::any_of(document.uses->shaders,
                             [&](const auto& one) { return checker_.is_checking(one->id); });
}

std::shared_ptr<LazyAnalysis> Workspace::analysis_of(Document& document) {
  if (document.analysis) return document.analysis;
  const ProjectShader* shader = document.shader();
  CompileOptions options =
      shader != nullptr ? shader->options_of(variant_of(*shader)) : document.uses->options;
  options.read_file = files_.reader();
  return document.analysis = std::make_shared<LazyAnalysis>(
             shader != nullptr ? shader->source.file : document.file, document.file, std::move(options));
}

NameSearch Workspace::name_search(Document& document) {
  return {files_, roots_, choices_, analysis_of(document)};
}

void Workspace::take_snapshot() {
  Snapshot::OpenFiles open;
  // A file may be open under two names, and then the one that was last typed in counts.
  for (const auto& [uri, document] : documents_) {
    if (uri == active_uri_ || !open.contains(document.key)) open[document.key] = document;
  }
  files_ = Snapshot(disk_, std::move(open));
}

void Workspace::text_changed(const std::string& key, std::optional<LineEdit> edit) {
  outdate_analyses(key);
  checker_.text_changed(key, edit);
  for (auto& [uri, document] : documents_) {
    if (document.key == key && is_manifest(document.file))
      document.findings = check_manifest(document.file, files_);
  }
}

void Workspace::disk_changed(const std::filesystem::path& file, const std::string& key) {
  const bool is_open = files_.find_open(key) != nullptr;
  if (!is_open) outdate_analyses(key);
  checker_.disk_changed(key, is_open);
  for (auto& [uri, document] : documents_) {
    if (document.key == key) document.is_unsaved &= differs_from_disk(document);
    if (is_manifest(document.file)) document.findings = check_manifest(document.file, files_);
  }
  // A save may change who includes what, and which passes a shader for glslViewer has.
  const auto is_affected = [&](const Document& document) {
    return document.key == key || may_have_other_shaders(document);
  };
  search(is_manifest(file) ? std::function(is_any) : is_affected, ShaderFinder::Scope::workspace);
  on_news_();
}

void Workspace::outdate_analyses(const std::string& key) {
  for (auto& [uri, document] : documents_) {
    const ProjectShader* shader = document.shader();
    if (document.key == key || shader == nullptr || shader->is_external() ||
        checker_.may_read(shader->id, key))
      outdate_analysis(document, document.key == key);
  }
}

bool Workspace::differs_from_disk(const Document& document) {
  const FileText saved = disk_.read(document.file);
  return !saved.text || (*saved.text)->bytes() != document.text->bytes();
}

void Workspace::search(const std::function<bool(const Document&)>& is_wanted, ShaderFinder::Scope scope) {
  const auto finder = std::make_shared<ShaderFinder>(files_, roots_);
  for (auto& entry : documents_) {
    Document& document = entry.second;
    if (project::is_scene_file(document.file) || !is_wanted(document)) continue;
    document.is_searching = true;
    const Cancellation cancellation = document.search.renew();
    finder_.run(
        [finder, scope, cancellation, file = document.file] {
          return cancellation.is_cancelled() ? FileUses() : finder->uses_of(file, scope, cancellation);
        },
        [this, &document, cancellation, text = document.text](FileUses uses) {
          if (cancellation.is_cancelled()) return;
          take_uses(document, std::move(uses));
          if (document.shader() == nullptr && document.text != text)
            search([&](const Document& other) { return &other == &document; }, ShaderFinder::Scope::project);
          on_news_();
        });
  }
}

void Workspace::take_uses(Document& document, FileUses uses) {
  document.is_searching = false;
  document.findings = blame_manifest(document.file, uses.manifest_errors, files_);
  // While the manifest is broken, the last good one serves.
  if (!uses.manifest_errors.empty() && document.uses) return;
  const ProjectShader* before = document.shader();
  const std::optional<FileUses> earlier = std::exchange(document.uses, std::move(uses));
  const ProjectShader* now = document.shader();
  const bool is_seen_alike =
      before != nullptr && now != nullptr
          ? before->id == now->id && before->builds_like(*now)
          : before == now && earlier && earlier->options.include_dirs == document.uses->options.include_dirs;
  if (!is_seen_alike) outdate_analysis(document, false);
  update_shaders();
}

void Workspace::update_shaders() {
  std::map<std::string, Checker::Wanted> wanted;
  for (const auto& [uri, document] : documents_) {
    const ProjectShader* chosen = document.shader();
    if (chosen == nullptr) continue;
    for (const std::shared_ptr<const ProjectShader>& shader : document.uses->shaders)
      wanted[shader->id].shader = shader;
    wanted[chosen->id].variant = variant_of(*chosen);
  }
  checker_.set_shaders(wanted);
}

void Workspace::start_analysing(Document& document) {
  document.has_started_analysing = true;
  if (!document.is_glsl()) {
    document.inactive.emplace();
    return;
  }
  using Analysed = std::pair<std::vector<LineSpan>, Findings>;
  analyser_.run(
      [analysis = analysis_of(document), file = document.file, text = document.text, files = files_,
       is_alone = document.is_alone(), cancellation = document.analysing] {
        if (cancellation.is_cancelled()) return Analysed();
        return Analysed(inactive_lines(*analysis->get(), file, *text),
                        is_alone ? check_alone(file, *analysis->get(), files) : Findings());
      },
      [this, &document, cancellation = document.analysing](Analysed analysed) {
        if (cancellation.is_cancelled()) return;
        std::tie(document.inactive, document.findings_alone) = std::move(analysed);
        on_news_();
      });
}

}  // namespace kiln::lsp
