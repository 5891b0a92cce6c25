#include "shadergen/frontends/glsl/glslang.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <mutex>

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "shadergen/base/error.hpp"
#include "shadergen/frontends/glsl/array_lengths.hpp"
#include "shadergen/frontends/glsl/constant_addresses.hpp"
#include "shadergen/frontends/glsl/constant_logic.hpp"
#include "shadergen/frontends/glsl/debug_info.hpp"
#include "shadergen/frontends/glsl/extents.hpp"
#include "shadergen/frontends/glsl/hazards.hpp"
#include "shadergen/frontends/glsl/info_log.hpp"
#include "shadergen/frontends/glsl/places.hpp"
#include "shadergen/frontends/glsl/source_refusal.hpp"
#include "shadergen/frontends/glsl/string_bytes.hpp"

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

/// For SPIR-V 1.6, newer glslang turns `discard` into a demotion, which needs a feature that GLSL never asked
/// for. It is a template because older releases lack the setting.
void keep_discard_terminating(auto& shader) {
  if constexpr (requires { shader.setDiscardIsTerminate(true); }) shader.setDiscardIsTerminate(true);
}

/// A TShader with the text that it points at.
class ShaderRun {
 public:
  ShaderRun(std::string_view text, Stage stage)
      : shader(initialized(language_of(stage))), text_(text.data()), length_(static_cast<int>(text.size())) {
    shader.setStringsWithLengthsAndNames(&text_, &length_, &name_, 1);
  }

  void aim_at(const GlslangSettings& settings) {
    // Vulkan 1.4 changed nothing in GLSL, and glslang 12 does not know it.
    const int vulkan_minor = std::min<int>(settings.vulkan.minor, 3);
    const Version spirv = settings.spirv;
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan,
                        static_cast<glslang::EShTargetClientVersion>(1 << 22 | vulkan_minor << 12));
    shader.setEnvTarget(glslang::EShTargetSpv,
                        static_cast<glslang::EShTargetLanguageVersion>(spirv.major << 16 | spirv.minor << 8));
  }

  bool parse(const GlslangSettings& settings, EShMessages extra = EShMsgDefault) {
    aim_at(settings);
    // As glslc does, which the module records. A VULKAN that is still there was undefined, and is a name.
    shader.setPreamble("#extension GL_GOOGLE_include_directive : enable\n#undef VULKAN\n");
    keep_discard_terminating(shader);
    const GlslOptions& options = settings.options;
    shader.setAutoMapBindings(options.auto_bind_uniforms);
    shader.setAutoMapLocations(options.auto_map_locations);
    const LanguageVersion version = parse_language_version(options.version).value_or(LanguageVersion());
    const auto rules = static_cast<EShMessages>(vulkan_rules | extra |
                                                (settings.debug_lines ? EShMsgDebugInfo : EShMsgDefault));
    return shader.parse(GetDefaultResources(), version.number, profile_named(version.profile),
                        !options.version.empty(), false, rules);
  }

  glslang::TShader shader;

 private:
  /// glslang is never finalized: a host may share it, and its tables take 100 ms to build again.
  static EShLanguage initialized(EShLanguage language) {
    [[maybe_unused]] static const bool once = glslang::InitializeProcess();
    return language;
  }

  const char* text_;
  int length_;
  const char* name_ = glslang_text_name.data();
};

std::optional<std::string> ask_for_macro(std::string_view name, LanguageVersion version,
                                         const GlslangSettings* settings) {
  ShaderRun run(name, settings != nullptr ? settings->stage : Stage::fragment);
  if (settings != nullptr) run.aim_at(*settings);
  std::string answer;
  glslang::TShader::ForbidIncluder includer;
  run.shader.preprocess(GetDefaultResources(), version.number, profile_named(version.profile), true, false,
                        settings != nullptr ? vulkan_rules : EShMsgDefault, &answer, includer);
  const Token token = Lexer(answer).next();
  return token.kind == Token::Kind::number ? std::optional(std::string(token.text)) : std::nullopt;
}

void add_remarks(std::string remarks, const TokenStream& stream, Draft& draft) {
  if (remarks.empty()) return;
  remarks.pop_back();
  std::ranges::replace(remarks, '\n', ';');
  draft.warnings.push_back(placed({Severity::warning, codes::glsl_warning, std::move(remarks)}, {}, stream));
}

/// With `unwanted`, a failure may have no diagnostics.
enum class Errors : std::uint8_t { explained, unwanted };

/// The diagnostics are only glslang's.
Result<Draft> run_glslang(const TokenStream& stream, Product product, Errors errors) {
  const GlslangSettings& settings = stream.settings;
  const GlslangText printed = print_for_glslang(stream.tokens);
  ShaderRun run(printed.text, settings.stage);
  bool is_good = run.parse(settings);
  std::string log = run.shader.getInfoLog();
  glslang::TProgram program;
  if (is_good) {
    program.addShader(&run.shader);
    const bool maps = settings.options.auto_bind_uniforms || settings.options.auto_map_locations;
    is_good = program.link(vulkan_rules) && (!maps || program.mapIO());
    log += program.getInfoLog();
  }
  if (!is_good && errors == Errors::unwanted) return tl::unexpected(Diagnostics());
  Diagnostics diagnostics = read_info_log(log, printed, stream);
  if (!is_good) {
    if (!has_errors(diagnostics))
      diagnostics.push_back({.code = codes::glsl_error,
                             .message = "glslang gave up without a reason",
                             .file = stream.file_name({})});
    return tl::unexpected(std::move(diagnostics));
  }
  Draft draft{.provenance = Provenance::compiled, .warnings = std::move(diagnostics), .hints = stream.hints};
  if (product == Product::diagnostics) return draft;

  spv::SpvBuildLogger logger;
  glslang::SpvOptions options;
  options.generateDebugInfo = settings.debug_lines;
  glslang::GlslangToSpv(*program.getIntermediate(run.shader.getStage()), draft.words, &logger, &options);
  declare_array_lengths_first(draft.words);
  if (settings.debug_lines) draft.words = with_users_files(draft.words, printed, stream);
  add_remarks(logger.getAllMessages(), stream, draft);
  return draft;
}

/// Steers glslang round the faults that leave too little in the module to repair it by.
Result<Draft> run_with_workarounds(const TokenStream& given, Product product, Errors errors) {
  StringStandIns strings;
  const std::optional<TokenStream> ascii = strings.substitute(given);
  const std::optional<TokenStream> hidden = with_constant_addresses_hidden(ascii ? *ascii : given);
  const TokenStream& plain = hidden ? *hidden : ascii ? *ascii : given;
  const std::optional<TokenStream> choosing = with_constant_logic_as_choices(plain);
  const TokenStream& stream = choosing ? *choosing : plain;
  Result<Draft> draft = run_glslang(stream, product, choosing ? Errors::unwanted : errors);
  // An error speaks of the operators that were written.
  if (!draft && choosing) draft = run_glslang(plain, product, errors);
  if (!draft || product != Product::module) return draft;

  // Below 1.4, a constructor that copies a block's bools gives ids that do not exist. `legalize` lowers 1.4.
  if (stream.settings.spirv < Version{1, 4} && !spirv::parse(draft->words)) {
    TokenStream raised = stream;
    raised.settings.spirv = {1, 4};
    if (Result<Draft> second = run_glslang(raised, product, Errors::unwanted)) draft = std::move(second);
  }
  strings.restore(draft->words);
  return draft;
}

/// glslang cannot be interrupted, and runs in the host's process.
Result<void> check_for_glslang(const TokenStream& stream) {
  try {
    check_depth(stream.tokens);
    check_sizes(stream.tokens);
    check_hazards(stream.tokens);
    return {};
  } catch (SourceRefusal& refusal) {
    return tl::unexpected(Diagnostics{placed(std::move(refusal.diagnostic), refusal.place, stream)});
  }
}

Result<Draft> translate_tokens(const TokenStream& stream, Product product, Errors errors) {
  Result<Draft> draft =
      check_for_glslang(stream).and_then([&] { return run_with_workarounds(stream, product, errors); });
  if (!draft && errors == Errors::unwanted) return draft;
  if (stream.restore_dialect) stream.restore_dialect(draft);
  // What tags are for is a guess until the shader compiles.
  const auto is_reported = [&](const Diagnostic& warning) {
    return draft || warning.code == codes::glsl_warning;
  };
  Diagnostics& diagnostics = draft ? draft->warnings : draft.error();
  std::ranges::copy_if(stream.warnings, std::inserter(diagnostics, diagnostics.begin()), is_reported);
  return draft;
}

}  // namespace

LanguageVersion version_in(std::string_view directive) {
  Lexer lexer = Lexer::within_line(directive);
  lexer.next();
  lexer.next();
  const int number = parse_number<int>(lexer.next().text).value_or(LanguageVersion().number);
  return {number, lexer.next().text};
}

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

std::optional<std::string> predefined_macro(std::string_view name, LanguageVersion version,
                                            const GlslangSettings* settings) {
  constexpr std::size_t most_kept = 4096;
  static std::mutex mutex;
  static std::map<std::string, std::optional<std::string>> answers;
  std::string question = fmt::format("{} {} {}", name, version.number, version.profile);
  if (settings != nullptr) {
    question += fmt::format(" {} {} {}", to_string(settings->stage), to_string(settings->vulkan),
                            to_string(settings->spirv));
  }
  std::unique_lock lock(mutex);
  if (const auto found = answers.find(question); found != answers.end()) return found->second;
  lock.unlock();
  std::optional<std::string> answer = ask_for_macro(name, version, settings);
  lock.lock();
  if (answers.size() == most_kept) answers.clear();
  answers.emplace(std::move(question), answer);
  return answer;
}

std::string list_built_ins(LanguageVersion version, const GlslangSettings& settings) {
  const std::string text = fmt::format("#version {} {}\nvoid main() {{}}\n", version.number, version.profile);
  ShaderRun run(text, settings.stage);
  run.parse({settings.stage, settings.vulkan, settings.spirv}, EShMsgBuiltinSymbolTable);
  return run.shader.getInfoDebugLog();
}

std::string log_of_parsing(std::string_view text, const GlslangSettings& settings) {
  ShaderRun run(text, settings.stage);
  run.parse(settings);
  return run.shader.getInfoLog();
}

Result<Draft> translate(const TokenStream& stream, Product product) {
  return translate_tokens(stream, product, Errors::explained);
}

std::optional<Draft> try_to_translate(const TokenStream& stream, Product product) {
  Result<Draft> draft = translate_tokens(stream, product, Errors::unwanted);
  return draft ? std::optional(std::move(*draft)) : std::nullopt;
}

}  // namespace kiln::glsl
