#include "shadergen/frontends/dialects/detect.hpp"

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/shadertoy.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"

namespace kiln::glsl {
namespace {

tl::unexpected<Diagnostics> no_stage(const SourceFile& main) {
  if (main.outline.version || main.outline.has_main) {
    return fail(codes::unknown_stage,
                "cannot tell the shader's stage: use an extension such as .vert, .frag or .comp, or add "
                "#pragma shader_stage(...)",
                main.path.string());
  }
  return fail(
      codes::not_a_shader,
      "not a shader: expected GLSL (.vert, .frag, .comp and so on), a Shadertoy shader with mainImage, "
      "or SPIR-V",
      main.path.string());
}

tl::unexpected<Diagnostics> no_version(const SourceFile& main) {
  return fail(codes::glsl_no_version,
              "the shader has no #version line; start it with one, such as #version 450", main.path.string(),
              1);
}

}  // namespace

Result<Draft> compile_source(const std::filesystem::path& file, std::string bytes,
                             const CompileOptions& options, Compilation& record) {
  Sources sources(options, record);
  KILN_TRY(const Input input, open_source(sources, file, std::move(bytes)));
  const Outline& main = sources.main().outline;
  if (main.is_blank)
    return fail(codes::source_empty, "the file is empty: it holds no code", file.string(), 1);
  const bool may_be_toy = input.stage == Stage::fragment && (main.has_main_image || main.has_includes);

  if (input.has_stage && (!sources.version().empty() || !options.glsl.version.empty())) {
    if (may_be_toy && !main.has_main && !main.has_includes) return compile_shadertoy(input);
    // Either main or mainImage may come from an include, which only compiling shows.
    Result<Draft> draft = translate(input);
    const bool is_toy = !draft && may_be_toy && !sources.any_file_has(&Outline::has_main) &&
                        sources.any_file_has(&Outline::has_main_image);
    return is_toy ? compile_shadertoy(input) : std::move(draft);
  }
  if (may_be_toy) {
    Result<Draft> draft = compile_shadertoy(input);
    const bool undecided = sources.include_error() && !main.has_main;
    if (undecided || sources.any_file_has(&Outline::has_main_image)) return draft;
  }
  return input.has_stage ? no_version(sources.main()) : no_stage(sources.main());
}

}  // namespace kiln::glsl
