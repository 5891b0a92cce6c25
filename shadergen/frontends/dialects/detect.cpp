#include "shadergen/frontends/dialects/detect.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/opengl.hpp"
#include "shadergen/frontends/dialects/opengl_signs.hpp"
#include "shadergen/frontends/dialects/shadertoy.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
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

void suggest_opengl(Diagnostics& errors) {
  errors.push_back({Severity::note, codes::source_language,
                    "this is compiled as Vulkan's GLSL; if it is OpenGL's, say so with -x opengl, or with "
                    "language = \"opengl\" in kiln.toml",
                    errors.front().file});
}

/// glslc's own ways to take such code keep their meaning.
bool allows_opengl(const CompileOptions& options) {
  const GlslOptions& glslc = options.glsl;
  return options.language != SourceLanguage::vulkan && glslc.version.empty() && !glslc.auto_bind_uniforms &&
         !glslc.auto_map_locations;
}

enum class Verdict : std::uint8_t { vulkan, opengl, shadertoy };

/// Decides a file's dialect, and keeps the tokens that it went by.
class DialectChooser {
 public:
  explicit DialectChooser(const Input& input) : input_(input) {}

  Verdict choose() {
    const bool may_be_toy = input_.stage == Stage::fragment && (main_.has_main_image || main_.has_includes);
    if (may_be_toy && !main_.has_main && !main_.has_includes) return Verdict::shadertoy;
    const bool reads_as_vulkan = input_.has_stage && has_version() && language_ != SourceLanguage::opengl &&
                                 !(may_be_opengl() && signs_.has_old_version());
    read(reads_as_vulkan ? Dialect::vulkan : Dialect::opengl);
    if (may_be_toy && !main_.has_main && turns_out_a_toy(sources_, stream_)) return Verdict::shadertoy;
    // What Vulkan's preprocessor refuses may still show signs.
    if (!stream_ && reads_as_vulkan && may_be_opengl()) {
      DialectChooser lenient(input_);
      lenient.read(Dialect::opengl);
      signs_ = lenient.signs_;
    }
    // Code for other players has a `main` beside its mainImage, in the words of WebGL 2.
    if (may_be_toy && !reads_as_vulkan && !(input_.has_stage && has_version()) && !signs_.has_old_word &&
        sources_.any_file_has(&Outline::has_main_image) && language_ != SourceLanguage::opengl)
      return Verdict::shadertoy;
    if (language_ == SourceLanguage::opengl) return Verdict::opengl;
    const bool is_shader = input_.has_stage || sources_.any_file_has(&Outline::has_main);
    return may_be_opengl() && is_shader && signs_.mean_opengl() ? Verdict::opengl : Verdict::vulkan;
  }

  [[nodiscard]] Stage stage() const { return input_.stage; }

  Result<TokenStream> take_opengl() {
    if (dialect_ != Dialect::opengl || (stream_ && stream_->settings.stage != input_.stage))
      read(Dialect::opengl);
    if (!stream_) return std::move(stream_);
    return rewrite_opengl(std::move(*stream_), signs_.version ? signs_.version->number : 100);
  }

  Result<TokenStream> take_vulkan() {
    Result<TokenStream> stream = std::move(stream_);
    if (input_.has_stage && has_version()) {
      if (dialect_ != Dialect::vulkan) stream = preprocess(input_, Dialect::vulkan);
    } else if (stream || !is_undecided()) {
      stream = input_.has_stage ? no_version(sources_.main()) : no_stage(sources_.main(), main_);
    }
    if (signs_.has_vulkan_word || (signs_.forbidden == 0 && !signs_.has_old_version())) return stream;
    if (stream) {
      stream->restore_dialect = [](Result<Draft>& draft) {
        if (!draft) suggest_opengl(draft.error());
      };
    } else if (!has_code(stream.error(), codes::not_a_shader)) {
      suggest_opengl(stream.error());
    }
    return stream;
  }

 private:
  [[nodiscard]] bool has_version() const {
    return signs_.version || !sources_.options().glsl.version.empty();
  }

  [[nodiscard]] bool may_be_opengl() const { return allows_opengl(sources_.options()); }

  /// Whether a fault in preprocessing hides what the file is. An include that was never read may have
  /// mainImage.
  [[nodiscard]] bool is_undecided() const {
    return main_.has_main ? may_be_opengl() && !has_version()
                          : main_.has_includes && input_.stage == Stage::fragment;
  }

  void read(Dialect dialect) {
    dialect_ = dialect;
    stream_ = preprocess(input_, dialect);
    if (!stream_) return;
    if (!input_.has_stage) input_.stage = guess_stage(stream_->tokens);
    signs_ = find_opengl_signs(stream_->tokens, input_.stage, signs_.version);
    signs_.lacks_stage = !input_.has_stage || has_stage_by_opengl_name();
  }

  [[nodiscard]] bool has_stage_by_opengl_name() const {
    const auto names_stage = [](const Token& token) {
      return token.kind == Token::Kind::directive &&
             token.text.find("shader_stage") != std::string_view::npos;
    };
    return !sources_.options().stage && stage_of_opengl_file(to_utf8(sources_.main().path.filename())) &&
           std::ranges::none_of(stream_->tokens, names_stage);
  }

  Input input_;
  Sources& sources_ = input_.sources;
  const Outline& main_ = sources_.outline();
  std::optional<SourceLanguage> language_ = sources_.options().language;
  Dialect dialect_ = Dialect::vulkan;
  Result<TokenStream> stream_;
  OpenGlSigns signs_{.version = stated_version(sources_)};
};

}  // namespace

Result<TokenStream> read_source(const std::filesystem::path& file, std::string bytes,
                                const CompileOptions& options, Compilation& record) {
  Sources sources(options, record);
  KILN_TRY(const Input input, open_source(sources, file, std::move(bytes)));
  if (sources.outline().is_blank)
    return fail(codes::source_empty, "the file is empty: it holds no code", to_utf8(file), 1);
  DialectChooser chooser(input);
  const Verdict verdict = chooser.choose();
  if (verdict == Verdict::shadertoy) return read_shadertoy(input);
  return verdict == Verdict::opengl ? chooser.take_opengl() : chooser.take_vulkan();
}

DialectAndStage detect_dialect(const Input& input) {
  DialectChooser chooser(input);
  const Verdict verdict = chooser.choose();
  if (verdict == Verdict::shadertoy) return {Dialect::webgl2};
  return {verdict == Verdict::opengl ? Dialect::opengl : Dialect::vulkan, chooser.stage()};
}

std::optional<Stage> opengl_stage(const std::filesystem::path& file, std::string bytes,
                                  const CompileOptions& options) {
  Compilation record;
  Sources sources(options, record);
  const Result<Input> input = open_source(sources, file, std::move(bytes));
  if (!input) return std::nullopt;
  DialectChooser chooser(*input);
  return chooser.choose() == Verdict::opengl ? std::optional(chooser.stage()) : std::nullopt;
}

bool versionless_text_is_opengl(std::string_view text, const CompileOptions& options) {
  if (options.language == SourceLanguage::opengl) return true;
  std::vector<Token> tokens;
  Lexer lexer(text);
  while (const Token token = lexer.next()) tokens.push_back(token);
  return allows_opengl(options) && find_opengl_signs(tokens, guess_stage(tokens), std::nullopt).mean_opengl();
}

Result<Draft> compile_tokens(TokenStream stream, Unreachable unreachable) {
  const auto shared = std::make_shared<const TokenStream>(std::move(stream));
  Result<Draft> draft = translate_reachable(shared, unreachable);
  if (draft || shared->guessed_names.empty()) return draft;
  std::optional<Draft> with_cubes = translate_with_cubes(*shared, draft.error(), unreachable);
  return with_cubes ? Result<Draft>(std::move(*with_cubes)) : std::move(draft);
}

}  // namespace kiln::glsl
