// Tells what kind of file it is, and hands it to that front end.
#include <kiln/compile.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/stopwatch.hpp"
#include "shadergen/compile/make_shader.hpp"
#include "shadergen/glsl/front_end.hpp"

namespace kiln {
namespace {

std::string lower_case_extension(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  for (char& c : extension) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return extension;
}

bool starts_like_spirv(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

Result<Shader> shader_from(spirv::Words words, Provenance provenance, const CompileOptions& options,
                           Stopwatch& stopwatch) {
  Result<spirv::Module> module = spirv::parse(words);
  stopwatch.lap("parse");
  if (!module) return errors_of(module);
  return make_shader(std::move(*module),
                     {.target = options.target, .entry_point = options.entry_point, .stage = options.stage},
                     {.provenance = provenance, .optimize = options.optimize, .stopwatch = &stopwatch});
}

Result<Shader> load_spirv(std::string_view bytes, const CompileOptions& options, Stopwatch& stopwatch) {
  Result<std::vector<spirv::Word>> words = spirv::to_words(bytes);
  if (!words) return errors_of(words);
  return shader_from(*words, Provenance::foreign, options, stopwatch);
}

Result<Shader> build_glsl(const std::filesystem::path& file, std::string bytes, const CompileOptions& options,
                          Compilation& record, Stopwatch& stopwatch) {
  Result<glsl::Translation> translation = glsl::compile_source(file, std::move(bytes), options, record);
  stopwatch.lap("glslang");
  if (!translation) return errors_of(translation);

  Result<Shader> shader = shader_from(translation->words, Provenance::compiled, options, stopwatch);
  Diagnostics& diagnostics = shader ? shader->warnings : shader.error();
  diagnostics.insert(diagnostics.begin(), translation->warnings.begin(), translation->warnings.end());
  if (shader) shader->upside_down = translation->upside_down;
  return shader;
}

Result<Shader> compile_file(const std::filesystem::path& file, const CompileOptions& options,
                            Compilation& record) {
  Stopwatch stopwatch(record.steps);
  Result<std::string> bytes = glsl::read_and_record(file, options, record);
  stopwatch.lap("read");
  if (!bytes) return errors_of(bytes);

  const std::string extension = lower_case_extension(file);
  if (extension == ".spv" || starts_like_spirv(*bytes)) return load_spirv(*bytes, options, stopwatch);
  if (extension == ".hlsl" || extension == ".slang") {
    return fail("not-a-shader", "Kiln takes HLSL and Slang as SPIR-V: compile the file to a .spv first");
  }
  if (extension == ".json") {
    return fail("not-a-shader", "JSON is not shader source: save a Shadertoy shader's code as a .glsl file");
  }
  return build_glsl(file, std::move(*bytes), options, record, stopwatch);
}

}  // namespace

Compilation compile(const std::filesystem::path& file, const CompileOptions& options) {
  Compilation compilation;
  compilation.shader = compile_file(file, options, compilation);
  blame(compilation.shader ? compilation.shader->warnings : compilation.shader.error(), file.string());
  return compilation;
}

}  // namespace kiln
