#include "shadergen/frontends/dialects/detect.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/shadertoy.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/glsl/unreachable.hpp"

namespace kiln::glsl {
namespace {

tl::unexpected<Diagnostics> no_stage(const SourceFile& main, const Outline& outline) {
  if (outline.version || outline.has_main) {
    return fail(codes::unknown_stage,
                "cannot tell the shader's stage: use an extension such as .vert, .frag or .comp, or add "
                "#pragma shader_stage(...)",
                to_utf8(main.path));
  }
  return fail(
      codes::not_a_shader,
      "not a shader: expected GLSL (.vert, .frag, .comp and so on), a Shadertoy shader with mainImage, "
      "or SPIR-V",
      to_utf8(main.path));
}

tl::unexpected<Diagnostics> no_version(const SourceFile& main) {
  return fail(codes::glsl_no_version,
              "the shader has no #version line; start it with one, such as #version 450", to_utf8(main.path),
              1);
}

/// Either main or mainImage may come from an include or a macro, which only preprocessing shows.
bool turns_out_a_toy(const Sources& sources, const Result<TokenStream>& stream) {
  if (stream && std::ranges::find(stream->tokens, "main", &Token::text) != stream->tokens.end()) return false;
  return !sources.any_file_has(&Outline::has_main) && sources.any_file_has(&Outline::has_main_image);
}

}  // namespace

Result<TokenStream> read_source(const std::filesystem::path& file, std::string bytes,
                                const CompileOptions& options, Compilation& record) {
  Sources sources(options, record);
  KILN_TRY(const Input input, open_source(sources, file, std::move(bytes)));
  const Outline& main = sources.outline();
  if (main.is_blank)
    return fail(codes::source_empty, "the file is empty: it holds no code", to_utf8(file), 1);
  const bool may_be_toy = input.stage == Stage::fragment && (main.has_main_image || main.has_includes);

  if (input.has_stage && (!sources.version().text.empty() || !options.glsl.version.empty())) {
    if (may_be_toy && !main.has_main && !main.has_includes) return read_shadertoy(input);
    Result<TokenStream> stream = preprocess(input, Dialect::vulkan);
    const bool is_toy = may_be_toy && !main.has_main && turns_out_a_toy(sources, stream);
    return is_toy ? read_shadertoy(input) : std::move(stream);
  }
  if (may_be_toy) {
    Result<TokenStream> stream = read_shadertoy(input);
    // An include that was never read may have mainImage.
    const bool undecided = !stream && !main.has_main && main.has_includes;
    if (undecided || sources.any_file_has(&Outline::has_main_image)) return stream;
  }
  return input.has_stage ? no_version(sources.main()) : no_stage(sources.main(), main);
}

Result<Draft> compile_tokens(TokenStream stream, Unreachable unreachable) {
  const auto shared = std::make_shared<const TokenStream>(std::move(stream));
  Result<Draft> draft = translate_reachable(shared, unreachable);
  if (draft || shared->guessed_names.empty()) return draft;
  std::optional<Draft> with_cubes = translate_with_cubes(*shared, draft.error(), unreachable);
  return with_cubes ? Result<Draft>(std::move(*with_cubes)) : std::move(draft);
}

}  // namespace kiln::glsl
