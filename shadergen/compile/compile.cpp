// Tells what kind of file it is, and hands it to that front end.
#include <kiln/compile.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/base/dependencies.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/compile/refusals.hpp"
#include "shadergen/frontends/dialects/detect.hpp"
#include "shadergen/frontends/dialects/toy_export.hpp"
#include "shadergen/frontends/external/external.hpp"
#include "shadergen/frontends/glsl/outline.hpp"
#include "shadergen/frontends/glsl/tags.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/frontends/hlsl/front_end.hpp"
#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/passes/finish.hpp"
#include "shadergen/platform/stack.hpp"

namespace kiln {
namespace {

bool starts_like_spirv(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

/// A parameter's description may choose its widget, as a comment does in GLSL.
Result<Draft> graph_draft(const std::filesystem::path& file, std::string_view text,
                          const CompileOptions& options, Compilation& record) {
  KILN_TRY(Draft draft, graph::translate(file, text, options, record));
  for (ParameterHint& hint : draft.hints) {
    for (const glsl::TagFault& fault : glsl::read_described_widget(hint)) {
      draft.warnings.push_back({Severity::warning, codes::parameter_hint,
                                "in the description of '" + hint.name + "': " + fault.message,
                                to_utf8(file)});
    }
  }
  return draft;
}

Result<Draft> spirv_draft(std::string_view bytes) {
  KILN_TRY(std::vector<spirv::Word> words, spirv::to_words(bytes));
  return Draft{.words = std::move(words)};
}

Result<Draft> glsl_draft(const std::filesystem::path& file, const std::string& bytes,
                         const CompileOptions& options, Compilation& record, Unreachable unreachable) {
  Result<glsl::TokenStream> stream = glsl::read_source(file, bytes, options, record);
  Result<Draft> draft = stream ? glsl::compile_tokens(std::move(*stream), unreachable) : errors_of(stream);
  if (draft || !hlsl::looks_like_hlsl(bytes)) return draft;
  const glsl::Outline outline = glsl::outline_of(bytes);
  if (outline.version || outline.has_main_image) return draft;
  return fail(
      codes::source_language,
      "the file holds HLSL, but is taken for GLSL: end its name in .hlsl, or state the language with -x "
      "hlsl, or with language = \"hlsl\" in kiln.toml");
}

QuickCompilation compile_on_this_stack(const std::filesystem::path& file, const CompileOptions& options,
                                       Validation validation, Unreachable unreachable) {
  Compilation compilation;
  Stopwatch stopwatch(compilation.steps);
  Result<Draft> draft = make_draft(file, options, compilation, stopwatch, unreachable);
  compilation.shader = draft ? complete_draft(*draft, options, stopwatch, validation) : errors_of(draft);
  Diagnostics& diagnostics = compilation.shader ? compilation.shader->warnings : compilation.shader.error();
  if (draft && !compilation.shader) diagnostics = explain_refusal(file, options, std::move(diagnostics));
  if (draft) diagnostics.insert(diagnostics.begin(), draft->warnings.begin(), draft->warnings.end());
  blame(diagnostics, to_utf8(file));
  if (!draft) return {std::move(compilation)};
  return {std::move(compilation), std::move(draft->tokens), std::move(draft->check_unreachable)};
}

QuickCompilation compile_file(const std::filesystem::path& file, const CompileOptions& options,
                              Validation validation, Unreachable unreachable) {
  QuickCompilation result;
  platform::with_deep_stack([&] { result = compile_on_this_stack(file, options, validation, unreachable); });
  return result;
}

}  // namespace

SourceKind kind_of_source(const std::filesystem::path& file, std::string_view bytes,
                          std::optional<SourceLanguage> stated) {
  const std::string extension = lower_case_extension(file);
  if (extension == ".spv" || starts_like_spirv(bytes)) return SourceKind::spirv;
  if (hlsl::language_of(file, stated) != SourceLanguage::glsl) return SourceKind::hlsl_or_slang;
  return extension == ".json" ? SourceKind::json : SourceKind::glsl;
}

Result<Draft> make_draft(const std::filesystem::path& file, const CompileOptions& options,
                         Compilation& record, Stopwatch& stopwatch, Unreachable unreachable) {
  Result<std::string> bytes = read_and_record(file, options, record);
  stopwatch.lap("read");
  if (!bytes) return errors_of(bytes);

  const auto timed = [&](const char* step, Result<Draft> draft) {
    stopwatch.lap(step);
    return draft;
  };
  if (!options.compiler.command.empty())
    return timed("external compiler", run_external_compiler(file, options, record));
  switch (kind_of_source(file, *bytes, options.language)) {
    case SourceKind::spirv:
      return spirv_draft(*bytes);
    case SourceKind::hlsl_or_slang:
      return timed("external compiler", hlsl::translate(file, *bytes, options, record));
    case SourceKind::json:
      if (graph::is_graph_file(file)) return timed("graph", graph_draft(file, *bytes, options, record));
      return timed("glslang", glsl::compile_export(file, *bytes, options, unreachable));
    case SourceKind::glsl:
      break;
  }
  return timed("glslang", glsl_draft(file, *bytes, options, record, unreachable));
}

Result<Shader> complete_draft(const Draft& draft, const CompileOptions& options, Stopwatch& stopwatch,
                              Validation validation) {
  Result<spirv::Module> module = spirv::parse(draft.words);
  stopwatch.lap("parse");
  if (!module) return errors_of(module);
  const FinishOptions steps{
      .provenance = draft.provenance,
      .validate = validation == Validation::now || draft.provenance == Provenance::foreign,
      .optimize = options.optimize,
      .strip = options.strip,
      .keep_names = options.keep_names,
      .entry_point = options.entry_point,
      .stage = options.stage,
      .stopwatch = &stopwatch};
  KILN_TRY(Shader shader, finish(std::move(*module), options.target, steps));
  shader.upside_down = draft.upside_down;
  shader.hints = draft.hints;
  shader.opengl = draft.opengl;
  return shader;
}

Compilation compile(const std::filesystem::path& file, const CompileOptions& options) {
  return compile(file, options, Validation::now);
}

Compilation compile(const std::filesystem::path& file, const CompileOptions& options, Validation validation) {
  return compile_file(file, options, validation, Unreachable::checked_now).compilation;
}

QuickCompilation compile_quickly(const std::filesystem::path& file, const CompileOptions& options) {
  return compile_file(file, options, Validation::left_to_caller, Unreachable::checked_later);
}

}  // namespace kiln
