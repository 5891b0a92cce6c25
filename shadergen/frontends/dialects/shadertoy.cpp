#include "shadergen/frontends/dialects/shadertoy.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/names.hpp"
#include "shadergen/frontends/dialects/numbering.hpp"
#include "shadergen/frontends/dialects/plain_uniforms.hpp"
#include "shadergen/frontends/dialects/toy_names.hpp"
#include "shadergen/frontends/dialects/zeroing.hpp"
#include "shadergen/frontends/glsl/unreachable.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

constexpr std::string_view toy_head = "#version 460\n#extension GL_EXT_null_initializer : require\n";

/// The user's plain uniforms follow these, so that a host has no other block to bind.
constexpr std::string_view toy_block = R"(layout(set = 0, binding = 0, std140) uniform Shadertoy {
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
)";

/// A failed assertion paints its pixel red, green, blue or yellow, by its number.
constexpr std::string_view assertions = R"(bvec4 kiln_failed = bvec4(false);
void st_assert(bool holds, int number) { if (!holds) kiln_failed[min(uint(number), 3u)] = true; }
void st_assert(bool holds) { if (!holds) kiln_failed.x = true; }
)";
constexpr std::string_view show_assertions =
    "if(kiln_failed.x)colour=vec4(1,0,0,1);if(kiln_failed.y)colour=vec4(0,1,0,1);"
    "if(kiln_failed.z)colour=vec4(0,0,1,1);if(kiln_failed.w)colour=vec4(1,1,0,1);";

/// The direction that samples this pixel of this face.
constexpr std::string_view cube_ray =
    "vec2 q=2*place/iResolution.xy-1;vec3 origin=vec3(0),ray=normalize(vec3[](vec3(1,-q.y,-q.x),"
    "vec3(-1,-q.y,q.x),vec3(q.x,1,q.y),vec3(q.x,-1,-q.y),vec3(q.x,-q.y,1),vec3(-q,-1))[iCubeFace]);";

/// Variables rather than other spellings, so that a local may hide one name and not the other.
constexpr std::string_view old_uniform_names =
    "float iGlobalTime = iTime, iGlobalDelta = iTimeDelta; int iGlobalFrame = iFrame;\n";

bool names_entry(const TokenStream& stream) {
  return std::ranges::any_of(stream.tokens, [](const Token& token) {
    return token.text == "mainImage" || token.text == "mainCubemap";
  });
}

void restore_toy(Result<Draft>& draft) {
  restore_names(draft);
  for (Diagnostic& diagnostic : draft ? draft->warnings : draft.error()) {
    if (diagnostic.code == codes::glsl_no_main) {
      diagnostic.message = "the shader has no mainImage function";
    } else if (diagnostic.message.starts_with("no matching function for the call 'mainImage(")) {
      diagnostic.message = "mainImage must be declared as void mainImage(out vec4, in vec2)";
    } else if (diagnostic.message.starts_with("no matching function for the call 'mainCubemap(")) {
      diagnostic.message =
          "mainCubemap must be declared as void mainCubemap(out vec4, in vec2, in vec3, in vec3)";
    }
  }
  if (draft) draft->upside_down = true;
}

class ToyRewriter {
 public:
  explicit ToyRewriter(TokenStream& stream) : stream_(stream), source_(stream.tokens) {
    mark_es_keywords(source_);
    globals_ = read_globals(source_);
  }

  Result<void> run() {
    mark_toy_names(source_, globals_);
    for (std::size_t at = 0; at < source_.size(); ++at)
      asserts_ |= source_[at].text == "st_assert" && !source_[at].is_users;
    PlainUniforms uniforms(source_, globals_);
    for (const Global& global : globals_) sort(global, uniforms);
    add_main();
    zero_variables(source_, globals_);

    stream_.tokens.clear();
    EditWriter out(source_, stream_);
    out.add(std::string(toy_head));
    KILN_CHECK(uniforms.add_hints(stream_, stream_.tokens));
    uniforms.write_needs(out);
    stream_.append(std::string(toy_block), {});
    uniforms.write_members(out);
    stream_.append("};" + prelude(), {});
    out.write_rest();
    finish_stream();
    return {};
  }

 private:
  void sort(const Global& global, PlainUniforms& uniforms) {
    const auto is = [&](std::string_view qualifier) { return source_.has(global.qualifiers, qualifier); };
    if (global.kind == Global::Kind::block && is("uniform") && !is("binding") && !is("push_constant"))
      numbering_.resources.emplace_back(
          source_[global.declarators.empty() ? global.type.begin : global.declarators[0].name].text);
    if (global.kind != Global::Kind::variables || global.declarators.empty()) return;
    // An output is left over from a `main` of the user's own, which never runs.
    if (is("in") || is("out")) source_.drop(global.qualifiers);
    if (!is("uniform")) return;
    if (is_opaque_type(source_[global.type.begin].text)) return sort_samplers(global);
    // Shaders that also run in other players declare Shadertoy's uniforms themselves.
    for (const Declarator& declarator : global.declarators)
      source_[declarator.name].is_dropped = is_toy_uniform(source_[declarator.name].text);
    uniforms.take(global);
  }

  void sort_samplers(const Global& global) {
    bool all_ours = true;
    for (const Declarator& declarator : global.declarators) {
      const std::string_view name = source_[declarator.name].text;
      const auto channel = std::ranges::find(toy_channel_names, name);
      if (channel != toy_channel_names.end()) {
        channel_types_[channel - toy_channel_names.begin()] = source_[global.type.begin].text;
        continue;
      }
      all_ours = false;
      if (!source_.has(global.qualifiers, "binding")) numbering_.resources.emplace_back(name);
    }
    if (all_ours) source_.drop(global.whole);
  }

  [[nodiscard]] const Global* find_entry() const {
    // Common may define the other one, or a cube's pass may call a mainImage of its own: the later is meant.
    std::string_view name;
    for (std::size_t at = 0; at < source_.size(); at = source_.after(at)) {
      if (source_[at].text == "mainImage" || source_[at].text == "mainCubemap") name = source_[at].text;
    }
    const Global* entry = nullptr;
    for (const Global& global : globals_) {
      if (global.kind != Global::Kind::function || source_[global.declarators[0].name].text != name ||
          body_of(source_, global).empty())
        continue;
      entry = &global;
      // Any other may be an overload, with the real one to follow.
      if (read_parameters(source_, global).size() == (name == "mainCubemap" ? 4 : 2)) break;
    }
    return entry;
  }

  /// `main` goes on the entry's own line, so that is where a wrong signature is reported.
  void add_main() {
    const Global* entry = find_entry();
    if (entry == nullptr) return;
    const std::string_view name = source_[entry->declarators[0].name].text;
    const TokenRange header{entry->whole.begin, body_of(source_, *entry).begin};
    // The site declares the entry ahead of the user's code, so that any function may call it.
    const std::size_t first_mention = source_.find({0, source_.size()}, name);
    const auto first_user = std::ranges::upper_bound(globals_, first_mention, {},
                                                     [](const Global& one) { return one.whole.end; });
    source_.declare_early(first_user->whole.begin, header);
    source_.insert(first_user->whole.begin, ";");
    const bool draws_cube = name == "mainCubemap";
    source_.insert(
        header.begin,
        fmt::format("void main(){{vec4 colour=vec4(0);vec2 place=gl_FragCoord.xy;{}{}{}(colour,place{});{}"
                    // A branch on a uniform makes Mesa 22 compile at every draw. With a plain
                    // variable it is a select.
                    "float alpha=colour.a;kiln_colour=vec4(colour.rgb,iKeepAlpha!=0?alpha:1.);}}",
                    draws_cube ? cube_ray : "", users_prefix, name, draws_cube ? ",origin,ray" : "",
                    asserts_ ? show_assertions : ""));
  }

  std::string prelude() {
    std::string code = "layout(location = 0) out vec4 kiln_colour;";
    for (std::size_t channel = 0; channel < toy_channel_names.size(); ++channel) {
      const std::string_view declared = channel_types_[channel];
      code += fmt::format("layout(set = 0, binding = {}) uniform {} {};\n", channel + 1,
                          declared.empty() ? "sampler2D" : declared, toy_channel_names[channel]);
      if (declared.empty() && source_.mentions(toy_channel_names[channel]))
        stream_.guessed_names.push_back(toy_channel_names[channel]);
    }
    if (source_.mentions("iGlobalTime") || source_.mentions("iGlobalDelta") ||
        source_.mentions("iGlobalFrame"))
      code += old_uniform_names;
    if (asserts_) code += assertions;
    return code;
  }

  /// The user's own samplers get the bindings after the channels' and after any that is stated.
  void finish_stream() {
    stream_.restore_dialect = restore_toy;
    if (numbering_.resources.empty()) return;
    for (std::size_t at = 0; at < source_.size(); ++at) {
      if (source_[at].text != "binding" || !source_[at + 1].is('=')) continue;
      const std::uint32_t stated = parse_number<std::uint16_t>(source_[at + 2].text).value_or(0);
      numbering_.first_binding = std::max(numbering_.first_binding, stated + 1);
    }
    stream_.settings.options.auto_bind_uniforms = true;
    stream_.restore_dialect = [numbering = std::move(numbering_)](Result<Draft>& draft) {
      restore_toy(draft);
      if (draft && !draft->words.empty()) apply_numbering(numbering, *draft);
    };
  }

  TokenStream& stream_;
  EditedSource source_;
  std::vector<Global> globals_;
  /// The sampler types that the user declares for iChannel0 to 3. Empty for the rest.
  std::array<std::string_view, 4> channel_types_;
  Numbering numbering_{.first_binding = 5};
  bool asserts_ = false;
};

}  // namespace

Result<TokenStream> read_shadertoy(const Input& input) {
  const Input toy{input.sources, input.defines + std::string(toy_defines)};
  Result<TokenStream> stream = preprocess(toy, Dialect::webgl2);
  if (stream && !names_entry(*stream)) stream = preprocess(toy, Dialect::webgl2, toy_macro_entry);
  if (stream) KILN_CHECK(ToyRewriter(*stream).run());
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
