#include "shadergen/frontends/dialects/toy_names.hpp"

#include <fmt/core.h>

#include "shadergen/frontends/dialects/names.hpp"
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

/// The site has a struct for each channel, which Vulkan would not let hold the sampler.
void respell_channel_member(EditedSource& source, std::size_t at) {
  const std::size_t channel = source[at].text.back() - '0';
  const std::string_view member = source[at + 2].text;
  if (channel >= toy_channel_names.size() || !source[at + 1].is('.')) return;
  if (member == "sampler") {
    source[at].text = toy_channel_names[channel];
  } else if (member == "size" || member == "time") {
    source[at].text = member == "size" ? "iChannelResolution" : "iChannelTime";
    source.insert(at + 1, fmt::format("[{}]", channel));
  } else if (member == "loaded") {
    source[at].is_dropped = true;
    source.insert(at, "1");
  } else {
    return;
  }
  source.drop({at + 1, at + 3});
}

}  // namespace

void mark_es_keywords(EditedSource& source) {
  for (std::size_t at = 0; at < source.size(); ++at) {
    EditedToken& token = source[at];
    token.is_keyword = token.is_word() && (is_value_type(token.text) || other_keywords.contains(token.text));
  }
}

void mark_toy_names(EditedSource& source, std::span<const Global> globals) {
  const DeclaredNames declared = find_declared_names(source);
  NameSet variables;
  for (const Global& global : globals) {
    if (global.kind != Global::Kind::variables || source.has(global.qualifiers, "uniform")) continue;
    for (const Declarator& declarator : global.declarators) variables.insert(source[declarator.name].text);
  }
  for (std::size_t at = 0; at < source.size(); ++at) {
    const std::string_view& word = source[at].text;
    if (!source.is_name(at) || word.starts_with("gl_") || !may_take_prefix(source, at)) continue;
    if (word.size() == 4 && word.starts_with("iCh") && !declared.all.contains(word))
      respell_channel_member(source, at);
    // In WebGL 1, a function named like a built-in was an overload. One named like any later built-in is the
    // user's alone.
    if (source[at + 1].is('(')) {
      source[at].is_users = declared.callables.contains(word) && !is_basic_function(word);
    } else {
      source[at].is_users = !is_toy_uniform(word) || variables.contains(word);
    }
  }
}

bool is_toy_uniform(std::string_view word) { return word.starts_with('i') && toy_uniforms.contains(word); }

}  // namespace kiln::glsl
