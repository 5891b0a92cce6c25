#include "shadergen/frontends/dialects/shadertoy.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/frontends/dialects/toy_source.hpp"
#include "shadergen/frontends/glsl/hints.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::glsl {
namespace {

constexpr std::string_view toy_prelude = R"(#version 460
#extension GL_EXT_null_initializer : require
layout(set = 0, binding = 0, std140) uniform Shadertoy {
  vec3 iResolution;
  float iTime;
  vec4 iMouse;
  vec4 iDate;
  float iTimeDelta;
  float iFrameRate;
  int iFrame;
  float iSampleRate;
  float iChannelTime[4];
  vec3 iChannelResolution[4];
  int iKeepAlpha;
  int iCubeFace;
};
layout(location = 0) out vec4 kiln_colour;
)";

/// Variables rather than other spellings, so that a local may hide one name and not the other.
constexpr std::string_view old_uniform_names =
    "float iGlobalTime = iTime, iGlobalDelta = iTimeDelta; int iGlobalFrame = iFrame;\n";

/// Short shaders make mainImage a macro, which the site's `main` expands.
constexpr std::string_view macro_entry = R"(#ifdef mainImage
void kiln_macro(out vec4 kiln_out, vec2 kiln_in) { mainImage(kiln_out, kiln_in); }
#undef mainImage
void mainImage(out vec4 kiln_out, vec2 kiln_in) { kiln_macro(kiln_out, kiln_in); }
#endif
)";

Result<std::string> preprocess_toy(const Input& input, std::string_view ending = {}) {
  std::string text = std::string(input.text).append(ending);
  if (!input.sources.version().empty()) replace_directive(text, outline_of(text).version, "");
  // The preprocessor's output starts with lines of its own, so ours must be numbered afresh.
  text.insert(0, fmt::format("#line 1 \"{}\"\n", input.sources.main().label));
  const std::string preamble = input.preamble + "#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 1\n#endif\n";
  return preprocess({.sources = input.sources, .text = text, .preamble = preamble}, Dialect::webgl2);
}

/// Copies what lies between two tokens: blanks and #line. Other directives were meant for WebGL.
void append_gap(std::string_view gap, std::string& out) {
  for (std::size_t hash = gap.find('#'); hash != std::string_view::npos; hash = gap.find('#')) {
    const std::size_t end = std::min(gap.find('\n', hash), gap.size());
    out += gap.substr(0, gap.substr(hash).starts_with("#line") ? end : hash);
    gap.remove_prefix(end);
  }
  out += gap;
}

void append_insertion(const ToySource& source, const ToyInsertion& insertion, std::string& out) {
  out += insertion.text;
  for (std::size_t at = insertion.repeat_begin; at < insertion.repeat_end; ++at) {
    // Symbols that touch may be one operator.
    if (at == insertion.repeat_begin || !source.tokens[at - 1].touches(source.tokens[at])) out += ' ';
    spell_token(source, at, out);
  }
}

/// Code that is copied from the site does not say which channels are cube maps, but compiles only if they
/// are.
std::optional<Draft> translate_with_cubes(const Input& input, const ToySource& source,
                                          std::string_view text) {
  unsigned open = 0;
  for (unsigned channel = 0; channel < source.channel_types.size(); ++channel) {
    if (source.channel_types[channel].empty() && text.find(fmt::format("iChannel{}", channel)) != text.npos)
      open |= 1U << channel;
  }
  for (unsigned cubes = 1; cubes <= open; ++cubes) {
    if ((cubes & ~open) != 0) continue;
    Result<Draft> draft = translate({.sources = input.sources, .text = vulkan_text(source, text, cubes)});
    if (!draft) continue;
    for (unsigned channel = 0; cubes >> channel != 0; ++channel) {
      if ((cubes >> channel & 1) == 0) continue;
      draft->warnings.push_back(
          {Severity::warning, codes::toy_channel_type,
           fmt::format("iChannel{0} is taken for a cube map; to settle it, declare `uniform samplerCube "
                       "iChannel{0};`, or sampler3D for a volume",
                       channel)});
    }
    return std::move(*draft);
  }
  return std::nullopt;
}

/// Gives the user's names back, and drops RelaxedPrecision: desktop browsers ignore mediump and lowp.
void tidy_toy_module(std::vector<std::uint32_t>& words) {
  using spirv::Op;
  constexpr spirv::Word relaxed = spirv::word(spirv::Decoration::RelaxedPrecision);
  const auto start = words.begin() + spirv::header_words;
  auto end = start;
  spirv::Code head;
  for (const spirv::Instruction instruction : spirv::Instructions{{start, words.end()}}) {
    const Op op = instruction.op();
    // The first of the types, which follow all names and decorations.
    if (op == Op::TypeVoid) break;
    end += instruction.size();
    const bool relaxes = (op == Op::Decorate && instruction[2] == relaxed) ||
                         (op == Op::MemberDecorate && instruction[3] == relaxed);
    if (op == Op::Name) {
      head.emit(op, instruction[1], restore_names(instruction.string(2)));
    } else if (op == Op::MemberName) {
      head.emit(op, instruction[1], instruction[2], restore_names(instruction.string(3)));
    } else if (!relaxes) {
      head.append(instruction.words());
    }
  }
  words.erase(std::ranges::copy(head.words(), start).out, end);
}

void restore_toy_messages(Diagnostics& diagnostics) {
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.code == codes::glsl_no_main) {
      diagnostic.message = "the shader has no mainImage function";
    } else if (diagnostic.message.starts_with(fmt::format("'{}mainImage' : no matching", toy_name_prefix))) {
      diagnostic.message = "mainImage must be declared as void mainImage(out vec4, in vec2)";
    } else if (diagnostic.message.starts_with(
                   fmt::format("'{}mainCubemap' : no matching", toy_name_prefix))) {
      diagnostic.message =
          "mainCubemap must be declared as void mainCubemap(out vec4, in vec2, in vec3, in vec3)";
    } else {
      diagnostic.message = restore_names(diagnostic.message);
    }
  }
}

}  // namespace

ToySource tokenize_toy(std::string_view text) {
  ToySource source;
  source.tokens.reserve(text.size() / 2);
  Lexer lexer(text);
  Token token;
  do {
    token = lexer.next();
    if (token.kind != Token::Kind::directive) source.tokens.push_back({token});
  } while (token);
  return source;
}

std::string vulkan_text(const ToySource& source, std::string_view text, unsigned cubes) {
  std::string out(toy_prelude);
  for (std::size_t channel = 0; channel < source.channel_types.size(); ++channel) {
    const std::string_view declared = source.channel_types[channel];
    const std::string_view assumed = (cubes >> channel & 1) != 0 ? "samplerCube" : "sampler2D";
    out += fmt::format("layout(set = 0, binding = {}) uniform {} iChannel{};\n", channel + 1,
                       declared.empty() ? assumed : declared, channel);
  }
  if (text.find("iGlobal") != std::string_view::npos) out += old_uniform_names;
  out.reserve(out.size() + text.size() * 3 / 2);
  std::size_t copied = 0;
  auto insertion = source.insertions.begin();
  for (std::size_t at = 0; at + 1 < source.tokens.size(); ++at) {
    const ToyToken& token = source.tokens[at];
    const auto start = static_cast<std::size_t>(token.text.data() - text.data());
    const std::string_view gap = text.substr(copied, start - copied);
    copied = start + token.text.size();
    // What opens a body stays on its brace's line, so that a probe does not take it for the first statement.
    const bool opens_body = at != 0 && source.tokens[at - 1].is('{');
    if (!opens_body) append_gap(gap, out);
    for (; insertion != source.insertions.end() && insertion->before == at; ++insertion) {
      append_insertion(source, *insertion, out);
    }
    if (opens_body) append_gap(gap, out);
    if (!token.dropped) spell_token(source, at, out);
  }
  out += '\n';
  return out;
}

Result<Draft> compile_shadertoy(const Input& input) {
  Result<std::string> expanded = preprocess_toy(input);
  if (expanded && !outline_of(*expanded).has_main_image) expanded = preprocess_toy(input, macro_entry);
  if (!expanded) return errors_of(expanded);
  ToySource source = tokenize_toy(*expanded);
  edit_declarations(source);

  const std::string text = vulkan_text(source, *expanded, 0);
  Result<Draft> draft = translate({.sources = input.sources, .text = text});
  if (!draft && draft.error().front().message.find("no matching") != std::string::npos) {
    if (auto with_cubes = translate_with_cubes(input, source, *expanded)) draft = std::move(*with_cubes);
  }
  restore_toy_messages(draft ? draft->warnings : draft.error());
  if (draft) {
    read_hints(input, [](const Input& marked) { return preprocess_toy(marked); }, *draft);
    tidy_toy_module(draft->words);
    draft->upside_down = true;
  }
  return draft;
}

}  // namespace kiln::glsl
