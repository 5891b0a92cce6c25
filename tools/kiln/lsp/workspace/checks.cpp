#include "tools/kiln/lsp/workspace/checks.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/bake/bake.hpp"
#include "shadergen/bake/grouped_diagnostics.hpp"
#include "shadergen/base/error.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/dialects/detect.hpp"
#include "shadergen/frontends/glsl/unreachable.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/project/tests.hpp"

namespace kiln::lsp {
namespace {

/// A diagnostic's number follows #line, but its excerpt is the text that was read. Of the renumbered lines
/// with that text, this is the one whose number comes closest. From 1, or 0 if there is none.
std::uint32_t find_renumbered_line(const Text& text, const Diagnostic& diagnostic) {
  if (diagnostic.source_line.empty()) return 0;
  std::uint32_t found = 0;
  std::int64_t least_distance = std::numeric_limits<std::int64_t>::max();
  std::optional<std::int64_t> shift;
  for (std::uint32_t at = 0; at < text.line_count(); ++at) {
    const std::string_view line = text.line(at);
    if (shift && line == diagnostic.source_line) {
      const std::int64_t distance = std::abs(at + *shift - diagnostic.line);
      if (distance < least_distance) found = at + 1;
      least_distance = std::min(distance, least_distance);
    }
    if (const std::string_view code = trimmed(line); code.starts_with('#')) {
      glsl::Lexer words(code.substr(1));
      if (words.next().text == "line")
        shift = parse_number<std::uint32_t>(words.next().text).value_or(0) - std::int64_t{at} - 1;
    }
  }
  return found;
}

/// Gathers the findings of one check of `main_file`.
class Collector {
 public:
  Collector(std::filesystem::path main_file, const Snapshot& files)
      : main_file_(std::move(main_file)), files_(files) {
    note_input(files_.read(main_file_).key);
  }

  /// Several threads may read at once.
  [[nodiscard]] FileReader reader() {
    return files_.reader([this](const std::string& key) { note_input(key); });
  }

  void add(bake::AttributedDiagnostic found, std::size_t variant_count) {
    Diagnostic& diagnostic = found.diagnostic;
    std::string key = settle_file(diagnostic);
    diagnostic.source_line.clear();
    if (diagnostic.severity == Severity::note && !findings_.problems.empty())
      return findings_.problems.back().notes.push_back(std::move(diagnostic));
    findings_.problems.push_back({.diagnostic = std::move(diagnostic),
                                  .key = std::move(key),
                                  .variants = std::move(found.variants),
                                  .is_in_all_variants = found.variant_count == variant_count});
  }

  void add(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) add({diagnostic}, 0);
  }

  [[nodiscard]] Findings take() { return std::move(findings_); }

 private:
  void note_input(const std::string& key) {
    const std::lock_guard lock(mutex_);
    findings_.inputs.insert(key);
  }

  /// Returns the file's key. What an editor cannot open, such as a name that #line gave, goes to the main
  /// file.
  std::string settle_file(Diagnostic& diagnostic) {
    if (diagnostic.file.empty()) diagnostic.file = to_utf8(main_file_);
    const std::filesystem::path named =
        platform::joined(main_file_.parent_path(), utf8_path(diagnostic.file));
    for (const std::filesystem::path& file : {named, main_file_}) {
      FileText read = files_.read(file);
      if (!read.text) continue;
      const Text& text = **read.text;
      const bool is_in_place = file == named && text.line(diagnostic.line - 1) == diagnostic.source_line;
      const std::uint32_t renumbered = is_in_place ? 0 : find_renumbered_line(text, diagnostic);
      if (renumbered == 0 && file != named) continue;
      if (renumbered != 0) diagnostic.line = renumbered;
      diagnostic.file = to_utf8(file);
      note_input(read.key);
      return std::move(read.key);
    }
    const std::string line = diagnostic.line != 0 ? fmt::format(":{}", diagnostic.line) : "";
    diagnostic = {diagnostic.severity, diagnostic.code,
                  fmt::format("{}{}: {}", diagnostic.file, line, diagnostic.message), to_utf8(main_file_)};
    return files_.read(main_file_).key;
  }

  std::filesystem::path main_file_;
  const Snapshot& files_;
  std::mutex mutex_;
  Findings findings_;
};

Diagnostics front_end_diagnostics(const std::filesystem::path& file, const CompileOptions& options) {
  Result<std::string> bytes = options.read_file(file);
  if (!bytes || kind_of_source(file, *bytes, options.language) != SourceKind::glsl) return {};
  Compilation record;
  Result<glsl::TokenStream> stream = glsl::read_source(file, std::move(*bytes), options, record);
  if (!stream) return std::move(stream.error());
  Diagnostics found = glsl::check_changes(*stream);
  if (!has_errors(found) || stream->guessed_names.empty()) return found;
  // The dialect has other guesses to try.
  Result<Draft> draft = glsl::compile_tokens(std::move(*stream));
  return std::move(draft ? draft->warnings : draft.error());
}

}  // namespace

Findings check_quickly(const ProjectShader& shader, std::uint32_t variant, const Snapshot& files) {
  Collector collector(shader.source.file, files);
  CompileOptions options = shader.options_of(variant);
  options.read_file = collector.reader();
  // A bake says each thing once.
  bake::GroupedDiagnostics grouped;
  grouped.add(front_end_diagnostics(shader.source.file, options), shader.source, variant);
  for (bake::AttributedDiagnostic& found : grouped.attributed())
    collector.add({std::move(found.diagnostic)}, 0);
  return collector.take();
}

Findings check_by_baking(const ProjectShader& shader, const Snapshot& files,
                         const Cancellation& cancellation) {
  Collector collector(shader.source.file, files);
  // One core is left for the keystroke that comes next.
  const auto jobs = static_cast<std::uint32_t>(std::max<std::size_t>(platform::usable_cores(), 2) - 1);
  bake::Outcome outcome =
      bake::bake({shader.source},
                 {.code = shader.code, .jobs = jobs, .read_file = collector.reader(), .is_cancelled = [&] {
                    return cancellation.is_cancelled();
                  }});
  if (outcome.attributed.empty()) collector.add(outcome.diagnostics);
  for (bake::AttributedDiagnostic& found : outcome.attributed)
    collector.add(std::move(found), outcome.counts.variants);
  return collector.take();
}

Findings check_alone(const std::filesystem::path& file, const language::Analysis& analysis,
                     const Snapshot& files) {
  Collector collector(file, files);
  collector.add(language::certain_faults(analysis));
  return collector.take();
}

Findings refuse_untrusted(const ProjectShader& shader, const Snapshot& files) {
  const std::vector<std::string>& command = shader.source.compiler.command;
  Collector collector(shader.source.file, files);
  collector.add(
      {{Severity::warning, codes::compiler_untrusted,
        fmt::format("the shader is not checked, since that would run {} and the workspace is not trusted",
                    command.empty() ? "another compiler" : "'" + command.front() + "'")}});
  return collector.take();
}

Findings check_manifest(const std::filesystem::path& file, const Snapshot& files) {
  Collector collector(file, files);
  const FileReader read = collector.reader();
  const Result<project::Manifest> manifest =
      read(file).and_then([&](const std::string& text) { return project::parse_manifest(text, file); });
  if (!manifest) {
    collector.add(manifest.error());
    return collector.take();
  }
  const auto check_files = [&](const std::vector<project::ShaderSpec>& shaders) {
    for (const project::ShaderSpec& shader : shaders) {
      const FileText found = files.read(shader.file);
      if (found.text) continue;
      const Diagnostic& error = found.text.error().front();
      collector.add(
          {{error.severity, error.code, fmt::format("{}: {}", to_utf8(shader.file.filename()), error.message),
            to_utf8(file), shader.line}});
    }
  };
  check_files(manifest->scene.shaders);
  for (const project::PassSpec& pass : manifest->scene.passes) check_files(pass.shaders);
  for (const project::TestSpec& test : manifest->tests) collector.add(test.faults);
  return collector.take();
}

Findings blame_manifest(const std::filesystem::path& file, Diagnostics errors, const Snapshot& files) {
  Collector collector(file, files);
  if (errors.empty()) return {};
  collector.add(
      {{Severity::error, errors.front().code, "its kiln.toml cannot be used: " + errors.front().message}});
  for (Diagnostic& error : errors) error.severity = Severity::note;
  collector.add(errors);
  return collector.take();
}

}  // namespace kiln::lsp
