#include "shadergen/frontends/dialects/struct_samplers.hpp"

#include <map>

#include <fmt/core.h>

#include "shadergen/frontends/dialects/globals.hpp"
#include "shadergen/frontends/dialects/opengl_words.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

class SamplerSplitter {
 public:
  explicit SamplerSplitter(TokenStream& stream) : stream_(stream), source_(stream.tokens) {
    mark_keywords(source_, find_declared_names(source_).all);
  }

  Result<void> run() {
    const std::vector<Global> globals = read_globals(source_);
    for (const Global& global : globals) {
      if (global.kind != Global::Kind::variables) continue;
      const bool defines = source_[global.type.begin].text == "struct";
      if (defines) structs_[struct_name_of(source_, global)] = &global;
      const auto definition =
          structs_.find(defines ? struct_name_of(source_, global) : source_[global.type.begin].text);
      if (definition != structs_.end() && source_.has(global.qualifiers, "uniform"))
        split(global, *definition->second);
    }
    if (split_names_.empty()) return {};
    Tokens tokens;
    for (std::size_t at = 0; at < source_.size(); ++at) {
      if (const auto added = declarations_.find(at); added != declarations_.end())
        tokens.insert(tokens.end(), added->second.begin(), added->second.end());
      rename_use(at);
      if (source_[at].is_dropped) continue;
      if (source_[at - 1].is('.') && only_samplers_.contains(source_[at].text) &&
          !is_swizzle(source_[at].text)) {
        return refuse_opengl(
            fmt::format("'{}': a sampler in a struct can be reached only through the uniform's own "
                        "name; pass the sampler by itself",
                        source_[at].text),
            source_[at].place, stream_);
      }
      tokens.push_back(source_[at]);
    }
    stream_.tokens = std::move(tokens);
    return {};
  }

 private:
  void split(const Global& uniform, const Global& definition) {
    const std::size_t brace = source_.find(definition.type, "{");
    bool has_values = false;
    for (const Global& member : read_members(source_, brace)) {
      const bool is_sampler = is_opaque_type(source_[member.type.begin].text);
      has_values |= !is_sampler;
      if (!is_sampler) continue;
      source_.drop(member.whole);
      for (const Declarator& sampler : member.declarators) {
        for (const Declarator& variable : uniform.declarators) declare(uniform, variable, sampler);
      }
    }
    if (has_values) return;
    source_.drop(definition.whole);
    source_.drop(uniform.whole);
  }

  void declare(const Global& uniform, const Declarator& variable, const Declarator& sampler) {
    const std::string_view owner = source_[variable.name].text;
    const std::string_view member = source_[sampler.name].text;
    Token name = source_[variable.name];
    name.text = split_names_[{owner, member}] =
        stream_.keep(fmt::format("{}{}{}", owner, member_infix, member));
    if (!is_another_member(member)) only_samplers_.insert(member);

    Tokens& tokens = declarations_[uniform.whole.begin];
    tokens.push_back(source_[source_.find(uniform.qualifiers, "uniform")]);
    tokens.push_back(source_[sampler.type.begin]);
    tokens.push_back(name);
    for (const TokenRange dimensions : {variable.dimensions, sampler.dimensions}) {
      for (std::size_t at = dimensions.begin; at < dimensions.end; ++at) tokens.push_back(source_[at]);
    }
    tokens.push_back({.text = ";", .kind = Token::Kind::symbol, .place = name.place});
  }

  /// Whether anything of that name is declared with a type that is no sampler.
  [[nodiscard]] bool is_another_member(std::string_view name) const {
    for (std::size_t at = 1; at < source_.size(); ++at) {
      if (source_[at].text == name && source_[at - 1].is_word() && !is_opaque_type(source_[at - 1].text))
        return true;
    }
    return false;
  }

  /// `lights[i].map` becomes a name and `[i]`.
  void rename_use(std::size_t at) {
    if (!source_.is_name(at) || source_[at - 1].is('.')) return;
    const std::size_t dot = source_.after_dimensions(at + 1);
    if (!source_[dot].is('.')) return;
    const auto found = split_names_.find({source_[at].text, source_[dot + 1].text});
    if (found == split_names_.end()) return;
    source_[at].text = found->second;
    source_.drop({dot, dot + 2});
  }

  TokenStream& stream_;
  EditedSource source_;
  std::map<std::string_view, const Global*> structs_;
  /// By the uniform's name and the member's.
  std::map<std::pair<std::string_view, std::string_view>, std::string_view> split_names_;
  NameSet only_samplers_;
  /// By the token before which they go.
  std::map<std::size_t, Tokens> declarations_;
};

bool has_sampler_in_struct(std::span<const Token> tokens) {
  bool in_struct = false;
  for (const Token& token : tokens) {
    in_struct = token.text == "struct" || (in_struct && !token.is('}'));
    if (in_struct && is_opaque_type(token.text)) return true;
  }
  return false;
}

}  // namespace

Result<void> split_struct_samplers(TokenStream& stream) {
  return has_sampler_in_struct(stream.tokens) ? SamplerSplitter(stream).run() : Result<void>();
}

}  // namespace kiln::glsl
