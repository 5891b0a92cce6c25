#include "shadergen/frontends/glsl/glslang.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/dry_run.hpp"
#include "shadergen/frontends/glsl/hints.hpp"
#include "shadergen/frontends/glsl/info_log.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"
#include "shadergen/passes/legalize/legalize.hpp"

namespace kiln::glsl {
namespace {

constexpr auto vulkan_rules =
    static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgCascadingErrors);

EShLanguage language_of(Stage stage) {
  constexpr std::array languages{
      EShLangVertex,  EShLangTessControl, EShLangTessEvaluation, EShLangGeometry, EShLangFragment,
      EShLangCompute, EShLangTask,        EShLangMesh,           EShLangRayGen,   EShLangIntersect,
      EShLangAnyHit,  EShLangClosestHit,  EShLangMiss,           EShLangCallable};
  static_assert(languages.size() == static_cast<std::size_t>(Stage::callable) + 1);
  return languages[static_cast<std::size_t>(stage)];
}

EProfile profile_named(std::string_view name) {
  if (name == "es") return EEsProfile;
  if (name == "core") return ECoreProfile;
  return name.empty() ? ENoProfile : ECompatibilityProfile;
}

class SourceIncluder final : public glslang::TShader::Includer {
 public:
  explicit SourceIncluder(Sources& sources) : sources_(sources) { sources.rewind(); }

  IncludeResult* includeLocal(const char* name, const char* /*includer*/, std::size_t depth) override {
    return hand_over(sources_.include(name, true, depth));
  }
  IncludeResult* includeSystem(const char* name, const char* /*includer*/, std::size_t depth) override {
    return hand_over(sources_.include(name, false, depth));
  }
  /// glslang does not release what is open when a syntax error stops it, so the results stay ours.
  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  IncludeResult* hand_over(const std::optional<Inclusion>& file) {
    if (!file) return nullptr;
    return &results_.emplace_back(std::string(file->label), file->text.data(), file->text.size(), nullptr);
  }

  Sources& sources_;
  std::deque<IncludeResult> results_;
};

/// For SPIR-V 1.6, newer glslang turns `discard` into a demotion, which needs a feature that GLSL never asked
/// for. It is a template because older releases lack the setting.
void keep_discard_terminating(auto& shader) {
  if constexpr (requires { shader.setDiscardIsTerminate(true); }) shader.setDiscardIsTerminate(true);
}

/// A TShader with the strings that it points at.
class ShaderRun {
 public:
  explicit ShaderRun(const Input& input)
      : includer(input.sources),
        shader(initialized(language_of(input.stage))),
        options(input.is_users ? input.sources.options().glsl : GlslOptions()),
        sources_(input.sources),
        preamble_("#extension GL_GOOGLE_include_directive : enable\n" + input.preamble),
        text_(input.text.data()),
        length_(static_cast<int>(input.text.size())),
        label_(input.sources.main().label.c_str()) {
    shader.setStringsWithLengthsAndNames(&text_, &length_, &label_, 1);
    shader.setPreamble(preamble_.c_str());
    keep_discard_terminating(shader);
  }

  void aim_at(const Target& target) {
    // Vulkan 1.4 changed nothing in GLSL, and glslang 12 does not know it.
    const int vulkan_minor = std::min<int>(target.vulkan.minor, 3);
    const Version spirv = generated_version(target);
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan,
                        static_cast<glslang::EShTargetClientVersion>(1 << 22 | vulkan_minor << 12));
    shader.setEnvTarget(glslang::EShTargetSpv,
                        static_cast<glslang::EShTargetLanguageVersion>(spirv.major << 16 | spirv.minor << 8));
  }

  /// Only preprocesses, if there is `text` to fill.
  bool run(std::string* text = nullptr) {
    const LanguageVersion version = parse_language_version(options.version).value_or(LanguageVersion());
    const EProfile profile = profile_named(version.profile);
    const bool forced = !options.version.empty();
    if (text != nullptr) {
      return shader.preprocess(GetDefaultResources(), version.number, profile, forced, false, vulkan_rules,
                               text, includer);
    }
    shader.setAutoMapBindings(options.auto_bind_uniforms);
    shader.setAutoMapLocations(options.auto_map_locations);
    const auto rules =
        static_cast<EShMessages>(vulkan_rules | (options.embed_source ? EShMsgDebugInfo : EShMsgDefault));
    return shader.parse(GetDefaultResources(), version.number, profile, forced, false, rules, includer);
  }

  [[nodiscard]] tl::unexpected<Diagnostics> failure(std::string_view log) const {
    Diagnostics diagnostics = read_info_log(log, sources_);
    if (!has_errors(diagnostics)) {
      diagnostics.push_back({.code = codes::glsl_error,
                             .message = "glslang gave up without a reason",
                             .file = sources_.main().path.string()});
    }
    return tl::unexpected(std::move(diagnostics));
  }

  SourceIncluder includer;
  glslang::TShader shader;
  GlslOptions options;

 private:
  /// glslang is never finalized: a host may share it, and its tables take 100 ms to build again.
  static EShLanguage initialized(EShLanguage language) {
    [[maybe_unused]] static const bool once = glslang::InitializeProcess();
    return language;
  }

  const Sources& sources_;
  std::string preamble_;
  const char* text_;
  int length_;
  const char* label_;
};

/// glslang names files by their labels.
std::vector<spirv::Word> with_file_names(spirv::Words words, const Sources& sources) {
  spirv::Code renamed;
  renamed.append(words.first(spirv::header_words));
  for (const spirv::Instruction instruction : spirv::instructions_of(words)) {
    const SourceFile* file =
        instruction.op() == spirv::Op::String ? sources.find(instruction.string(2)) : nullptr;
    if (file != nullptr) {
      renamed.emit(spirv::Op::String, instruction[1], std::string_view(file->path.string()));
    } else {
      renamed.append(instruction.words());
    }
  }
  return {renamed.words().begin(), renamed.words().end()};
}

Result<std::string> run_preprocessor(const Input& input, Dialect dialect) {
  ShaderRun run(input);
  std::string text;
  bool done = false;
  if (dialect == Dialect::webgl2) {
    // Relaxed, an undefined macro in an #if is 0, as it is in the desktop players.
    const auto rules = static_cast<EShMessages>(EShMsgRelaxedErrors | EShMsgSuppressWarnings);
    done = run.shader.preprocess(GetDefaultResources(), 300, EEsProfile, true, false, rules, &text,
                                 run.includer);
  } else {
    run.aim_at(input.sources.options().target);
    done = run.run(&text);
  }
  if (!done) return run.failure(run.shader.getInfoLog());
  return text;
}

/// These vary with the version of GLSL, the stage, the target and glslang's release, so glslang is asked.
std::optional<std::string> predefined_value(const Input& input, Dialect dialect, std::string_view name) {
  const std::string_view directive = dialect == Dialect::vulkan ? input.sources.version() : "";
  const std::string question = fmt::format("{}\n{}\n", directive, name);
  Compilation unrecorded;
  Sources apart(input.sources.options(), unrecorded);
  if (!apart.set_main({}, question)) return std::nullopt;
  const std::string answer =
      run_preprocessor({.sources = apart, .text = question, .stage = input.stage, .is_users = input.is_users},
                       dialect)
          .value_or("");
  Lexer lexer(answer);
  while (const Token token = lexer.next()) {
    if (token.kind == Token::Kind::number) return std::string(token.text);
  }
  return std::nullopt;
}

Result<void> check_input(const Input& input, Dialect dialect) {
  return check_limits(input, [&](std::string_view name) { return predefined_value(input, dialect, name); });
}

}  // namespace

Result<LanguageVersion> parse_language_version(std::string_view text) {
  LanguageVersion version;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), version.number);
  version.profile = {rest, text.data() + text.size()};
  constexpr std::array desktop{140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
  const bool is_desktop =
      version.profile.empty() || version.profile == "core" || version.profile == "compatibility";
  const bool known = is_desktop ? std::ranges::count(desktop, version.number) != 0
                                : version.profile == "es" && (version.number == 310 || version.number == 320);
  if (error == std::errc() && known) return version;
  return fail(codes::glsl_version,
              fmt::format("\"{}\" is no version of GLSL for Vulkan, as 450, 460core and 310es are", text));
}

std::string glslang_version() {
  const glslang::Version version = glslang::GetVersion();
  return fmt::format("{}.{}.{}{}", version.major, version.minor, version.patch, version.flavor);
}

Result<std::string> preprocess(const Input& input, Dialect dialect) {
  KILN_CHECK(check_input(input, dialect));
  return run_preprocessor(input, dialect);
}

Result<Draft> translate(const Input& input) {
  // Text of Kiln's making comes from `preprocess`, and so has been checked.
  if (input.is_users) {
    KILN_CHECK(check_input(input, Dialect::vulkan));
  }
  ShaderRun run(input);
  run.aim_at(input.sources.options().target);
  if (!run.run()) return run.failure(run.shader.getInfoLog());
  std::string log = run.shader.getInfoLog();

  glslang::TProgram program;
  program.addShader(&run.shader);
  const bool maps = run.options.auto_bind_uniforms || run.options.auto_map_locations;
  const bool linked = program.link(vulkan_rules) && (!maps || program.mapIO());
  log += program.getInfoLog();
  if (!linked) return run.failure(log);

  Draft draft{.provenance = Provenance::compiled, .warnings = read_info_log(log, input.sources)};
  spv::SpvBuildLogger logger;
  glslang::SpvOptions options;
  options.generateDebugInfo = input.sources.options().debug_lines;
  glslang::GlslangToSpv(*program.getIntermediate(run.shader.getStage()), draft.words, &logger, &options);
  if (input.is_users) {
    read_hints(input, [](const Input& marked) { return preprocess(marked, Dialect::vulkan); }, draft);
  }
  if (options.generateDebugInfo) draft.words = with_file_names(draft.words, input.sources);
  if (std::string remarks = logger.getAllMessages(); !remarks.empty()) {
    remarks.pop_back();
    std::ranges::replace(remarks, '\n', ';');
    draft.warnings.push_back({.severity = Severity::warning,
                              .code = codes::glsl_warning,
                              .message = std::move(remarks),
                              .file = input.sources.main().path.string()});
  }
  return draft;
}

}  // namespace kiln::glsl
