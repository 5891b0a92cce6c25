#include "shadergen/frontends/dialects/shadertoy.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/toy_source.hpp"
#include "shadergen/frontends/glsl/unreachable.hpp"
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

constexpr std::array<std::string_view, 4> channel_names{"iChannel0", "iChannel1", "iChannel2", "iChannel3"};

bool names_entry(const TokenStream& stream) {
  return std::ranges::any_of(stream.tokens, [](const Token& token) {
    return token.text == "mainImage" || token.text == "mainCubemap";
  });
}

/// Writes the edited source as a whole shader.
class ToyWriter {
 public:
  ToyWriter(const ToySource& source, TokenStream& out) : source_(source), out_(out) {}

  void run() {
    out_.tokens.reserve(source_.tokens.size() * 5 / 4 + toy_prelude.size() / 2);
    write_prelude();
    auto insertion = source_.insertions.begin();
    for (std::size_t at = 0; at + 1 < source_.tokens.size(); ++at) {
      // What opens a body stays on its brace's line, so that a probe does not take it for the first
      // statement.
      const Place place = source_.tokens[at != 0 && source_.tokens[at - 1].is('{') ? at - 1 : at].place;
      for (; insertion != source_.insertions.end() && insertion->before == at; ++insertion) {
        out_.append(insertion->text, place);
        for (std::size_t copy = insertion->repeat_begin; copy < insertion->repeat_end; ++copy)
          write(copy, place);
      }
      if (!source_.tokens[at].dropped) write(at, source_.tokens[at].place);
    }
  }

 private:
  [[nodiscard]] bool mentions(std::string_view start) const {
    return std::ranges::any_of(source_.tokens,
                               [&](const Token& token) { return token.text.starts_with(start); });
  }

  void write_prelude() {
    std::string prelude(toy_prelude);
    for (std::size_t channel = 0; channel < channel_names.size(); ++channel) {
      const std::string_view declared = source_.channel_types[channel];
      prelude += fmt::format("layout(set = 0, binding = {}) uniform {} {};\n", channel + 1,
                             declared.empty() ? "sampler2D" : declared, channel_names[channel]);
      if (declared.empty() && mentions(channel_names[channel]))
        out_.guessed_names.push_back(channel_names[channel]);
    }
    if (mentions("iGlobal")) prelude += old_uniform_names;
    out_.append(std::move(prelude), {});
  }

  void write(std::size_t index, Place place) {
    Token& token = out_.tokens.emplace_back(source_.tokens[index]);
    token.place = place;
    if (!token.is_word()) return;
    if (!is_users_name(source_, index)) {
      token.text = modern_spelling(token.text);
      return;
    }
    std::string_view& prefixed = prefixed_[token.text];
    if (prefixed.empty()) prefixed = out_.keep(std::string(toy_name_prefix).append(token.text));
    token.text = prefixed;
  }

  const ToySource& source_;
  TokenStream& out_;
  std::unordered_map<std::string_view, std::string_view> prefixed_;
};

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

void restore_toy(Result<Draft>& draft) {
  restore_toy_messages(draft ? draft->warnings : draft.error());
  if (!draft) return;
  if (!draft->words.empty()) tidy_toy_module(draft->words);
  draft->upside_down = true;
}

}  // namespace

Result<TokenStream> read_shadertoy(const Input& input) {
  const Input toy{input.sources,
                  input.defines + "#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 1\n#endif\n"};
  Result<TokenStream> stream = preprocess(toy, Dialect::webgl2);
  if (stream && !names_entry(*stream)) stream = preprocess(toy, Dialect::webgl2, macro_entry);
  if (!stream) return stream;

  ToySource source;
  source.tokens.reserve(stream->tokens.size() + 1);
  for (const Token& token : stream->tokens) source.tokens.push_back({token});
  source.tokens.emplace_back();
  edit_declarations(source);
  stream->tokens.clear();
  ToyWriter(source, *stream).run();
  stream->restore_dialect = restore_toy;
  return stream;
}

std::optional<Draft> translate_with_cubes(const TokenStream& stream, const Diagnostics& errors,
                                          Unreachable unreachable) {
  if (errors.front().message.find("no matching") == std::string::npos) return std::nullopt;
  const std::vector<std::string_view>& channels = stream.guessed_names;
  for (unsigned cubes = 1; cubes < 1U << channels.size(); ++cubes) {
    TokenStream guess = stream;
    for (std::size_t at = 0; at < channels.size(); ++at) {
      if ((cubes >> at & 1) == 0) continue;
      // The name's first mention is its declaration.
      std::ranges::find(guess.tokens, channels[at], &Token::text)[-1].text = "samplerCube";
      guess.warnings.push_back(
          {Severity::warning, codes::toy_channel_type,
           fmt::format("{0} is taken for a cube map; to settle it, declare `uniform samplerCube "
                       "{0};`, or sampler3D for a volume",
                       channels[at])});
    }
    if (Result<Draft> draft =
            translate_reachable(std::make_shared<const TokenStream>(std::move(guess)), unreachable))
      return std::move(*draft);
  }
  return std::nullopt;
}

}  // namespace kiln::glsl
