#include "shadergen/language/analysis.hpp"

#include <unordered_set>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/dependencies.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/frontends/dialects/shadertoy.hpp"
#include "shadergen/frontends/dialects/toy_names.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/language/built_in_scope.hpp"
#include "shadergen/language/flat_tokens.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/stack.hpp"

namespace kiln::language {
namespace {

namespace fs = std::filesystem;

/// Where a bad define, stage or preamble stops the compiler, it goes on without.
glsl::Input open_anyway(glsl::Sources& sources, const fs::path& shader, std::string bytes) {
  if (Result<glsl::Input> input = glsl::open_source(sources, shader, std::move(bytes)))
    return std::move(*input);
  const CompileOptions& options = sources.options();
  const std::optional<Stage> stage =
      options.stage ? options.stage : glsl::stage_of_file(to_utf8(shader.filename()));
  return {sources, glsl::define_directives(options.defines).value_or(""), stage.value_or(Stage::fragment),
          stage.has_value()};
}

bool mentions_toy_uniform(std::string_view text) {
  glsl::Lexer lexer(text);
  Token token = next_flat_token(lexer);
  while (token && !glsl::is_toy_uniform(token.text)) token = next_flat_token(lexer);
  return static_cast<bool>(token);
}

glsl::DialectAndStage detect_kind(glsl::Input input) {
  const glsl::Sources& sources = input.sources;
  // Shadertoy's Common, when no pass includes it, is no shader that the compiler would know.
  if (!sources.outline().has_main && sources.version().text.empty() && !sources.options().language &&
      input.stage == Stage::fragment && mentions_toy_uniform(sources.main().text))
    return {glsl::Dialect::webgl2};
  glsl::PreprocessorObserver forgiving;
  input.observer = &forgiving;
  return glsl::detect_dialect(input);
}

/// The dialects are compiled as 4.60, but Shadertoy's site has little beyond GLSL ES 3.00.
glsl::LanguageVersion version_for_built_ins(const glsl::Sources& sources, glsl::Dialect dialect) {
  if (dialect == glsl::Dialect::webgl2) return {310, "es"};
  if (dialect == glsl::Dialect::opengl) return {460};
  return glsl::parse_language_version(sources.options().glsl.version)
      .value_or(glsl::stated_version(sources).value_or(glsl::LanguageVersion{460}));
}

void preprocess_into(Analysis& analysis, glsl::Input input, std::string_view ending) {
  DirectiveRecorder recorder(input.sources, analysis.choices, analysis.directives);
  input.stage = analysis.kind.stage;
  input.observer = &recorder;
  analysis.stream = glsl::preprocess(input, analysis.kind.dialect, ending).value();
  analysis.version = input.sources.version().text;
}

std::vector<std::size_t> find_line_starts(std::string_view text) {
  std::vector<std::size_t> starts{0};
  for (std::size_t at = text.find('\n'); at != text.npos; at = text.find('\n', at + 1))
    starts.push_back(at + 1);
  return starts;
}

/// `options` may read its files in another way than the analysis's own.
void read_shader(Analysis& analysis, const CompileOptions& options, bool knows_kind) {
  Compilation record;
  glsl::Sources sources(options, record);
  analysis.stream.files = sources.files();
  Result<std::string> bytes = read_and_record(analysis.shader, options, record);
  if (!bytes) return;
  glsl::Input input = open_anyway(sources, analysis.shader, std::move(*bytes));
  if (sources.files()->empty()) return;

  if (!knows_kind) analysis.kind = detect_kind(input);
  const bool is_toy = analysis.kind.dialect == glsl::Dialect::webgl2;
  if (is_toy) input.defines += glsl::toy_defines;
  preprocess_into(analysis, input, is_toy ? glsl::toy_macro_entry : "");
  for (const glsl::SourceFile& file : *analysis.stream.files) {
    analysis.real_paths.push_back(platform::real_path(file.path));
    analysis.line_starts.push_back(find_line_starts(file.text));
  }
  analysis.built_ins = &BuiltInScope::of(
      analysis.kind.dialect, version_for_built_ins(sources, analysis.kind.dialect), analysis.stream.settings);
  analysis.bindings = bind_names(analysis.stream.tokens, {analysis.built_ins});
}

/// The #define lines of the macros that the text may come to use. A large shader has thousands of others.
std::string defines_needed_by(std::string_view text, const SymbolsByName& macros, std::size_t checkpoints) {
  std::string defines;
  std::unordered_set<const Symbol*> needed;
  std::vector<std::string_view> unread{text};
  const auto need = [&](std::string_view name) {
    const Symbol* macro = find_visible(macros, name, checkpoints);
    if (macro == nullptr || !needed.insert(macro).second) return;
    defines.append(macro->definition) += '\n';
    unread.push_back(macro->definition);
  };
  while (!unread.empty()) {
    glsl::Lexer lexer(unread.back());
    unread.pop_back();
    while (const Token token = next_flat_token(lexer)) {
      if (token.text == "##" || token.text == "include") {
        for (const auto& entry : macros) need(entry.first);
        return defines;
      }
      if (token.is_word()) need(token.text);
    }
  }
  return defines;
}

}  // namespace

std::optional<std::uint32_t> Analysis::find_file(const fs::path& path) const {
  for (std::uint32_t index = 0; index < real_paths.size(); ++index) {
    if (file(index).path.native() == path.native()) return index;
  }
  const auto found = std::ranges::find(real_paths, platform::real_path(path));
  if (found == real_paths.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - real_paths.begin());
}

bool Analysis::is_on_disk(std::uint32_t index) const {
  return file(index).path != utf8_path(glsl::preamble_name);
}

std::optional<glsl::Spelling> Analysis::extent_of(TokenSpan tokens) const {
  const auto find = [&](const Token& token) -> std::optional<glsl::Spelling> {
    if (!token.is_from_macro) return spelling_of(token.text);
    const std::uint32_t index = stream.sections[token.place.section].file;
    const std::string_view text = file(index).text;
    if (token.place.line == 0 || token.place.line > line_starts[index].size()) return std::nullopt;
    const std::size_t offset = line_starts[index][token.place.line - 1] + token.place.column - 1;
    if (offset >= text.size()) return std::nullopt;
    return spelling_of(glsl::Lexer::within_line(text.substr(offset)).next().text);
  };
  if (tokens.empty()) return std::nullopt;
  const std::optional<glsl::Spelling> first = find(tokens.front());
  const std::optional<glsl::Spelling> last = find(tokens.back());
  if (!first || !last || first->file != last->file) return std::nullopt;
  // A macro may put its arguments in any order.
  const std::size_t begin = std::min(first->offset, last->offset);
  return glsl::Spelling{first->file, begin, std::max(range_of(*first).end, range_of(*last).end) - begin};
}

std::string_view Analysis::word_at(const Position& position) const {
  const std::optional<std::uint32_t> index = find_file(position.file);
  if (!index || position.offset < file(*index).mark_size) return {};
  const std::string_view text = file(*index).text;
  const std::size_t offset = position.offset - file(*index).mark_size;
  if (offset >= text.size()) return {};
  const char* const place = text.data() + offset;
  // Whole lines first, which is quick, and which tells code from comments.
  glsl::Lexer lines(text);
  Token line = lines.next_line();
  while (line && line.text.data() + line.text.size() < place) line = lines.next_line();
  glsl::Lexer words = glsl::Lexer::within_line(line.text);
  for (Token word = words.next(); word && word.text.data() <= place; word = words.next()) {
    if (word.is_word() && place <= word.text.data() + word.text.size()) return word.text;
  }
  return {};
}

std::string bytes_of(const glsl::SourceFile& file) {
  return (file.mark_size != 0 ? "\xEF\xBB\xBF" : "") + file.text;
}

std::shared_ptr<const Analysis> analyse(const fs::path& shader, CompileOptions options) {
  const auto analysis = std::make_shared<Analysis>();
  analysis->shader = shader;
  analysis->options = std::move(options);
  platform::with_deep_stack([&] { read_shader(*analysis, analysis->options, false); });
  return analysis;
}

std::shared_ptr<const Analysis> analyse_again(const Analysis& analysis, BranchChoices choices,
                                              const FileTexts& changed) {
  const auto again = std::make_shared<Analysis>();
  again->shader = analysis.shader;
  again->options = analysis.options;
  again->kind = analysis.kind;
  again->choices = std::move(choices);
  CompileOptions options = analysis.options;
  options.read_file = [&](const fs::path& path) -> Result<std::string> {
    if (const std::optional<std::uint32_t> index = analysis.find_file(path)) {
      const auto found = changed.find(analysis.real_paths[*index]);
      return found != changed.end() ? found->second : bytes_of(analysis.file(*index));
    }
    return analysis.options.read_file ? analysis.options.read_file(path) : read_file(path);
  };
  platform::with_deep_stack([&] { read_shader(*again, options, true); });
  return again;
}

std::unique_ptr<const Analysis> analyse_excerpt(const Analysis& analysis, const ResumePoint& point,
                                                std::string_view text) {
  auto excerpt = std::make_unique<Analysis>();
  excerpt->kind = analysis.kind;
  excerpt->built_ins = analysis.built_ins;
  Compilation record;
  glsl::Sources sources(analysis.options, record);
  excerpt->stream.files = sources.files();
  if (!sources.set_main(analysis.file(point.file).path, fmt::format("{}\n{}", analysis.version, text)))
    return excerpt;
  platform::with_deep_stack([&] {
    preprocess_into(*excerpt,
                    {sources, defines_needed_by(text, analysis.directives.macros, point.checkpoints)}, "");
    excerpt->bindings =
        bind_names(excerpt->stream.tokens, {analysis.built_ins, &analysis.bindings, point.tokens});
  });
  return excerpt;
}

std::vector<fs::path> files_of(const Analysis& analysis) {
  std::vector<fs::path> paths{analysis.shader};
  for (std::uint32_t index = 1; index < analysis.real_paths.size(); ++index) {
    if (analysis.is_on_disk(index)) paths.push_back(analysis.file(index).path);
  }
  return paths;
}

}  // namespace kiln::language
