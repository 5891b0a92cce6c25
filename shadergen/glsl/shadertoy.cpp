#include "shadergen/glsl/shadertoy.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/glsl/toy_source.hpp"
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
};
layout(set = 0, binding = 1) uniform sampler2D iChannel0;
layout(set = 0, binding = 2) uniform sampler2D iChannel1;
layout(set = 0, binding = 3) uniform sampler2D iChannel2;
layout(set = 0, binding = 4) uniform sampler2D iChannel3;
layout(location = 0) out vec4 kiln_colour;
)";

/// Variables rather than other spellings, so that a local may hide one name and not the other.
constexpr std::string_view old_uniform_names =
    "float iGlobalTime = iTime, iGlobalDelta = iTimeDelta; int iGlobalFrame = iFrame;\n";

Result<std::string> preprocess_toy(const Input& input) {
  std::string text(input.text);
  if (input.sources.main().outline.version) replace_directive(text, outline_of(text).version, "");
  // The preprocessor's output starts with lines of its own, so ours must be numbered afresh.
  text.insert(0, fmt::format("#line 1 \"{}\"\n", input.sources.main().label));
  const std::string preamble = input.preamble + "#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 1\n#endif\n";
  return preprocess({.sources = input.sources, .text = text, .preamble = preamble}, Dialect::webgl2);
}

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
    const std::string_view text = source.tokens[at].text;
    // Symbols that touch may be one operator.
    if (at == insertion.repeat_begin || text.data() != std::to_address(source.tokens[at - 1].text.end()))
      out += ' ';
    spell_token(source, at, out);
  }
}

std::string vulkan_text(const ToySource& source, std::string_view text) {
  std::string out(toy_prelude);
  if (text.find("iGlobal") != std::string_view::npos) out += old_uniform_names;
  out.reserve(out.size() + text.size() * 3 / 2);
  std::size_t copied = 0;
  auto insertion = source.insertions.begin();
  for (std::size_t at = 0; at + 1 < source.tokens.size(); ++at) {
    const ToyToken& token = source.tokens[at];
    const auto start = static_cast<std::size_t>(token.text.data() - text.data());
    append_gap(text.substr(copied, start - copied), out);
    copied = start + token.text.size();
    for (; insertion != source.insertions.end() && insertion->before == at; ++insertion) {
      append_insertion(source, *insertion, out);
    }
    if (!token.dropped) spell_token(source, at, out);
  }
  out += '\n';
  return out;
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
    if (diagnostic.code == "glsl-no-main") {
      diagnostic.message = "the shader has no mainImage function";
    } else if (diagnostic.message.starts_with(fmt::format("'{}mainImage' : no matching", toy_name_prefix))) {
      diagnostic.message = "mainImage must be declared as void mainImage(out vec4, in vec2)";
    } else {
      diagnostic.message = restore_names(diagnostic.message);
    }
  }
}

}  // namespace

Result<Translation> compile_shadertoy(const Input& input, const Target& target) {
  Result<std::string> expanded = preprocess_toy(input);
  if (!expanded) return errors_of(expanded);
  ToySource source = tokenize_toy(*expanded);
  edit_declarations(source);

  const std::string text = vulkan_text(source, *expanded);
  Result<Translation> translation = translate({.sources = input.sources, .text = text}, target);
  restore_toy_messages(translation ? translation->warnings : translation.error());
  if (translation) {
    tidy_toy_module(translation->words);
    translation->upside_down = true;
  }
  return translation;
}

}  // namespace kiln::glsl
