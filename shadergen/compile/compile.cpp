// Tells what kind of file it is, and hands it to that front end.
#include <kiln/compile.hpp>

#include "shadergen/base/dependencies.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/dialects/toy_export.hpp"
#include "shadergen/frontends/external/external.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/passes/finish.hpp"

namespace kiln {
namespace {

bool starts_like_spirv(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

Result<Draft> spirv_draft(std::string_view bytes) {
  KILN_TRY(std::vector<spirv::Word> words, spirv::to_words(bytes));
  return Draft{.words = std::move(words)};
}

Result<Draft> glsl_draft(Result<glsl::Translation> translation, Stopwatch& stopwatch) {
  stopwatch.lap("glslang");
  if (!translation) return errors_of(translation);
  return Draft{.words = std::move(translation->words),
               .provenance = Provenance::compiled,
               .warnings = std::move(translation->warnings),
               .upside_down = translation->upside_down,
               .hints = std::move(translation->hints)};
}

Result<Draft> graph_draft(Result<graph::Code> code, Stopwatch& stopwatch) {
  stopwatch.lap("graph");
  if (!code) return errors_of(code);
  return Draft{
      .words = std::move(code->words), .provenance = Provenance::compiled, .hints = std::move(code->hints)};
}

}  // namespace

SourceKind kind_of_source(const std::filesystem::path& file, std::string_view bytes) {
  const std::string extension = lower_case_extension(file);
  if (extension == ".spv" || starts_like_spirv(bytes)) return SourceKind::spirv;
  if (extension == ".hlsl" || extension == ".slang") return SourceKind::foreign_language;
  return extension == ".json" ? SourceKind::json : SourceKind::glsl;
}

Result<Draft> make_draft(const std::filesystem::path& file, const CompileOptions& options,
                         Compilation& record, Stopwatch& stopwatch) {
  Result<std::string> bytes = read_and_record(file, options, record);
  stopwatch.lap("read");
  if (!bytes) return errors_of(bytes);

  if (!options.compiler.command.empty()) {
    Result<Draft> draft = run_external_compiler(file, options, record);
    stopwatch.lap("external compiler");
    return draft;
  }
  switch (kind_of_source(file, *bytes)) {
    case SourceKind::spirv:
      return spirv_draft(*bytes);
    case SourceKind::foreign_language:
      return fail("not-a-shader",
                  "Kiln takes HLSL and Slang as SPIR-V: compile the file to a .spv first, or name a compiler "
                  "for it in a kiln.toml");
    case SourceKind::json:
      if (graph::is_graph_file(file))
        return graph_draft(graph::translate(file, *bytes, options, record), stopwatch);
      return glsl_draft(glsl::compile_export(file, *bytes, options), stopwatch);
    case SourceKind::glsl:
      break;
  }
  return glsl_draft(glsl::compile_source(file, std::move(*bytes), options, record), stopwatch);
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
      .entry_point = options.entry_point,
      .stage = options.stage,
      .stopwatch = &stopwatch};
  KILN_TRY(Shader shader, finish(std::move(*module), options.target, steps));
  shader.upside_down = draft.upside_down;
  shader.hints = draft.hints;
  return shader;
}

Compilation compile(const std::filesystem::path& file, const CompileOptions& options) {
  return compile(file, options, Validation::now);
}

Compilation compile(const std::filesystem::path& file, const CompileOptions& options, Validation validation) {
  Compilation compilation;
  Stopwatch stopwatch(compilation.steps);
  Result<Draft> draft = make_draft(file, options, compilation, stopwatch);
  compilation.shader = draft ? complete_draft(*draft, options, stopwatch, validation) : errors_of(draft);
  Diagnostics& diagnostics = compilation.shader ? compilation.shader->warnings : compilation.shader.error();
  if (draft) diagnostics.insert(diagnostics.begin(), draft->warnings.begin(), draft->warnings.end());
  blame(diagnostics, file.string());
  return compilation;
}

}  // namespace kiln
