#include "tools/kiln/lsp/workspace/document.hpp"

#include <algorithm>

#include "engine/editor_link/messages.hpp"
#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/project/saved_values.hpp"

namespace kiln::lsp {

const std::shared_ptr<const language::Analysis>& LazyAnalysis::get() {
  std::call_once(once_, [this] {
    analysis_ = language::analyse(shader_, options_);
    if (shader_ != file_ && std::ranges::count(language::files_of(*analysis_), editor_link::file_key(file_),
                                               editor_link::file_key) == 0)
      analysis_ = language::analyse(file_, options_);
    is_ready_ = true;
  });
  return analysis_;
}

std::vector<LineSpan> inactive_lines(const language::Analysis& analysis, const std::filesystem::path& file,
                                     const Text& text) {
  std::vector<LineSpan> lines;
  for (const language::Range& range : language::inactive_ranges(analysis, file)) {
    if (range.end > range.begin)
      lines.emplace_back(text.line_at(range.begin), text.line_at(range.end - 1) + 1);
  }
  return lines;
}

const ProjectShader* Document::shader() const {
  if (!uses || uses->shaders.empty()) return nullptr;
  const auto chosen = std::ranges::find(uses->shaders, chosen_shader, &ProjectShader::id);
  return (chosen != uses->shaders.end() ? *chosen : uses->shaders.front()).get();
}

std::vector<std::string> Document::shader_labels() const {
  std::map<std::string_view, std::size_t> counts;
  for (const auto& one : uses->shaders) ++counts[one->source.record.name];
  std::vector<std::string> labels;
  for (const auto& one : uses->shaders)
    labels.push_back(counts[one->source.record.name] > 1 ? one->id : one->source.record.name);
  return labels;
}

bool Document::is_glsl() const {
  if (project::is_scene_file(file)) return false;
  const ProjectShader* through = shader();
  if (through == nullptr)
    return hlsl::language_of(file, uses ? uses->options.language : std::nullopt) == SourceLanguage::glsl;
  return hlsl::language_of(through->source.file, through->source.settings.language) == SourceLanguage::glsl;
}

}  // namespace kiln::lsp
