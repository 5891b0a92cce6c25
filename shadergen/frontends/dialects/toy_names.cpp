// Which words of a Shadertoy shader belong to the language, and which to the user. Listing the former keeps
// this right whatever later versions of GLSL reserve.
#include <array>

#include "shadergen/frontends/dialects/toy_source.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

constexpr WordSet other_keywords("const", "uniform", "layout", "centroid", "flat", "smooth", "break",
                                 "continue", "do", "for", "while", "switch", "case", "default", "if", "else",
                                 "in", "out", "inout", "void", "true", "false", "invariant", "discard",
                                 "return", "lowp", "mediump", "highp", "precision", "struct", "sampler2D",
                                 "sampler3D", "samplerCube", "sampler2DShadow", "samplerCubeShadow",
                                 "sampler2DArray", "sampler2DArrayShadow", "isampler2D", "isampler3D",
                                 "isamplerCube", "isampler2DArray", "usampler2D", "usampler3D",
                                 "usamplerCube", "usampler2DArray");

constexpr WordSet toy_uniforms("iResolution", "iTime", "iTimeDelta", "iFrameRate", "iSampleRate", "iFrame",
                               "iChannelTime", "iChannelResolution", "iDate", "iMouse", "iChannel0",
                               "iChannel1", "iChannel2", "iChannel3", "iGlobalTime", "iGlobalDelta",
                               "iGlobalFrame");

/// Such a word may select components or name a struct's field. No version of GLSL reserves one.
bool could_be_swizzle(std::string_view word) {
  const auto only = [&](std::string_view letters) { return word.find_first_not_of(letters) == word.npos; };
  return word.size() <= 4 && (only("xyzw") || only("rgba") || only("stpq"));
}

bool is_layout_qualifier(const ToySource& source, std::size_t index) {
  // No real list of qualifiers is longer.
  constexpr std::size_t reach = 16;
  for (std::size_t at = index; at > 0 && index - at < reach; --at) {
    const Token& token = source.tokens[at];
    if (token.is('(')) return source.tokens[at - 1].text == "layout";
    if (token.kind == Token::Kind::symbol && !token.is(',') && !token.is('=')) break;
  }
  return false;
}

}  // namespace

bool is_es_keyword(std::string_view word) { return is_value_type(word) || other_keywords.contains(word); }

bool is_toy_uniform(std::string_view word) { return word.starts_with('i') && toy_uniforms.contains(word); }

bool is_users_name(const ToySource& source, std::size_t index) {
  const std::string_view word = source.tokens[index].text;
  if (could_be_swizzle(word) || is_es_keyword(word) || word.starts_with("gl_")) return false;
  // In WebGL 1, a function named like a built-in was an overload. One named like any later built-in is the
  // user's alone.
  if (source.tokens[index + 1].is('(')) return source.callables.contains(word) && !is_basic_function(word);
  if (is_toy_uniform(word)) return source.globals.contains(word);
  return !is_layout_qualifier(source, index);
}

std::string_view modern_spelling(std::string_view word) {
  if (!word.starts_with("texture")) return word;
  constexpr std::array<std::array<std::string_view, 2>, 13> spellings{{
      {"texture2D", "texture"},
      {"texture3D", "texture"},
      {"textureCube", "texture"},
      {"texture2DProj", "textureProj"},
      {"texture2DLod", "textureLod"},
      {"texture2DLodEXT", "textureLod"},
      {"textureCubeLod", "textureLod"},
      {"textureCubeLodEXT", "textureLod"},
      {"texture2DProjLod", "textureProjLod"},
      {"texture2DProjLodEXT", "textureProjLod"},
      {"texture2DGradEXT", "textureGrad"},
      {"textureCubeGradEXT", "textureGrad"},
      {"texture2DProjGradEXT", "textureProjGrad"},
  }};
  for (const auto& [old, modern] : spellings) {
    if (word == old) return modern;
  }
  return word;
}

std::string restore_names(std::string_view text) {
  std::string restored;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool starts_word = at == 0 || !is_word_character(text[at - 1]);
    const bool prefixed = starts_word && text.substr(at).starts_with(toy_name_prefix);
    if (prefixed && at + toy_name_prefix.size() < text.size()) at += toy_name_prefix.size();
    restored += text[at];
  }
  return restored;
}

}  // namespace kiln::glsl
