#include "shadergen/frontends/glsl/selection.hpp"

#include <algorithm>
#include <unordered_set>

#include "shadergen/frontends/glsl/fingerprints.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

using Names = std::unordered_set<std::string_view>;

constexpr WordSet plain_qualifiers("const", "highp", "mediump", "lowp");
constexpr WordSet modifying_operators("++", "--",
                                      "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=");

/// Each of these sets an execution mode or a decoration, from whichever function it stands in.
constexpr WordSet mode_setters("EmitStreamVertex", "EndStreamPrimitive", "subgroup_uniform_control_flow",
                               "maximally_reconverges");

bool is_plain_variable(std::span<const Token> tokens, const Names& users_functions) {
  while (plain_qualifiers.contains(tokens[0].text)) tokens = tokens.subspan(1);
  if (!is_value_type(tokens[0].text)) return false;
  std::size_t open = 0;
  bool in_initializer = false;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.opens()) ++open;
    if (token.closes()) --open;
    if (token.is(',') && open == 0) in_initializer = false;
    const bool assigns = token.is('=') && std::exchange(in_initializer, true);
    if (assigns || token.kind == Token::Kind::directive || token.text.starts_with("gl_") ||
        (token.kind == Token::Kind::symbol && modifying_operators.contains(token.text)))
      return false;
    const bool is_call = token.is_word() && tokens[at + 1].is('(') && !is_value_type(token.text);
    if (is_call && (!is_basic_function(token.text) || users_functions.contains(token.text))) return false;
  }
  return true;
}

/// Such a block's members are global names. An initializer in braces passes for one too, which is harmless.
bool is_anonymous_block(const Declaration& declaration) {
  const std::span<const Token> tokens = declaration.tokens;
  return tokens.size() > 2 && tokens.end()[-2].is('}') && tokens[0].text != "struct";
}

/// Calls `visit` with each word that may use or declare a global name, and with the token after it.
void for_each_global_word(const Declaration& declaration, auto visit) {
  const std::span<const Token> tokens = declaration.tokens;
  const bool hides_members = declaration.kind == Declaration::Kind::other && !is_anonymous_block(declaration);
  std::size_t braces = 0;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at].is('{')) ++braces;
    if (tokens[at].is('}')) --braces;
    if (!tokens[at].is_word() || (at > 0 && tokens[at - 1].is('.'))) continue;
    const bool declares_member = hides_members && braces > 0 && tokens[at - 1].is_word();
    if (!declares_member) visit(tokens[at].text, tokens[at + 1]);
  }
}

/// Such an array is as long as its highest index anywhere says.
bool declares_unsized_array(const Declaration& declaration) {
  const auto is_empty_pair = [](const Token& a, const Token& b) { return a.is('[') && b.is(']'); };
  return declaration.kind == Declaration::Kind::other && declaration.tokens[0].text != "const" &&
         std::ranges::adjacent_find(declaration.tokens, is_empty_pair) != declaration.tokens.end();
}

/// As coopmat, fcoopmatNV, coopvecNV and tensorLayoutNV are.
bool is_cooperative_type(std::string_view word) {
  return word.size() > 6 &&
         (word.starts_with("coop") || word.substr(1).starts_with("coop") || word.starts_with("tensor"));
}

/// Whether glslang's merely reading it can change the rest of the module. Naming a built-in variable declares
/// it, writing gl_FragDepth sets an execution mode, and a cooperative type chooses the memory model.
bool shapes_module(const Declaration& declaration, const Names& typed_by_use) {
  const auto shapes = [&](const Token& token) {
    if (!token.is_word()) return false;
    const std::string_view word = token.text;
    // This runs for most words of a large shader, and few are so long.
    constexpr std::size_t shortest_mode_setter = 16;
    return (word.starts_with("gl_") && word != "gl_FragCoord") || is_cooperative_type(word) ||
           (word.size() >= shortest_mode_setter && mode_setters.contains(word)) ||
           (!typed_by_use.empty() && typed_by_use.contains(word));
  };
  return std::ranges::any_of(declaration.tokens, shapes) || changes_rules(declaration);
}

}  // namespace

Selection::Selection(std::span<const Declaration> declarations)
    : declarations_(declarations), is_kept_(declarations.size()), is_plain_variable_(declarations.size()) {
  Names users_functions;
  for (std::size_t at = 0; at < declarations_.size(); ++at) {
    const Declaration& declaration = declarations_[at];
    if (!declaration.name.empty()) users_functions.insert(declaration.name);
    if (declaration.kind == Declaration::Kind::function) {
      functions_[declaration.name].push_back(at);
      continue;
    }
    if (declaration.kind == Declaration::Kind::other &&
        is_plain_variable(declaration.tokens, users_functions)) {
      for (const std::string_view name : declared_names(declaration)) {
        if (is_value_type(name)) continue;
        variables_[name].push_back(at);
        is_plain_variable_[at] = true;
      }
    }
    if (!is_plain_variable_[at]) add(at);
  }
  add_needs();
}

void Selection::keep_module(std::span<const std::string_view> guessed_names) {
  add_named("main", functions_);
  add_needs();
  Names typed_by_use(guessed_names.begin(), guessed_names.end());
  for (const Declaration& declaration : declarations_) {
    if (!declares_unsized_array(declaration)) continue;
    for (const std::string_view name : declared_names(declaration)) {
      if (!is_value_type(name)) typed_by_use.insert(name);
    }
  }
  for (std::size_t at = 0; at < declarations_.size(); ++at) {
    if (!is_kept_[at] && shapes_module(declarations_[at], typed_by_use)) keep(at);
  }
  keep_variables_if_few();
  if (!variables_.empty()) keep_interface_readers();
}

void Selection::keep(std::size_t index) {
  add(index);
  add_needs();
}

/// glslang puts every variable in the module, so those that are left out take a run of their own to check.
/// That costs about as much as this many of their tokens do on the way to the driver.
void Selection::keep_variables_if_few() {
  constexpr std::size_t worth_a_run = 512;
  std::size_t tokens = 0;
  for (std::size_t at = 0; at < declarations_.size(); ++at) {
    if (is_plain_variable_[at] && !is_kept_[at]) tokens += declarations_[at].tokens.size();
  }
  if (tokens >= worth_a_run) return;
  for (std::size_t at = 0; at < declarations_.size(); ++at) {
    if (is_plain_variable_[at]) keep(at);
  }
}

/// Initializers run in `main`, so one that reads a resource or an input makes that used. Reflection says so,
/// and automatic bindings go by it. The first reader of each is enough.
void Selection::keep_interface_readers() {
  // The variable that each name belongs to, by one of its names.
  std::unordered_map<std::string_view, std::string_view> owners;
  Names read;
  for (std::size_t at = 0; at < declarations_.size(); ++at) {
    const Declaration& declaration = declarations_[at];
    if (is_plain_variable_[at]) {
      for_each_global_word(declaration, [&](std::string_view word, const Token&) {
        const auto owner = owners.find(word);
        if (owner != owners.end() && read.insert(owner->second).second) keep(at);
      });
    } else if (declaration.kind == Declaration::Kind::other) {
      const std::vector<std::string_view> listed = declared_names(declaration);
      const Names names(listed.begin(), listed.end());
      const bool is_one_variable = is_anonymous_block(declaration);
      for_each_global_word(declaration, [&](std::string_view word, const Token&) {
        if (names.contains(word)) owners.emplace(word, is_one_variable ? listed.back() : word);
      });
    }
  }
}

void Selection::add(std::size_t index) {
  if (is_kept_[index]) return;
  is_kept_[index] = true;
  unread_.push_back(index);
}

void Selection::add_named(std::string_view name, IndicesByName& left_out) {
  const auto found = left_out.find(name);
  if (found == left_out.end()) return;
  for (const std::size_t index : found->second) add(index);
  left_out.erase(found);
}

/// A declaration's own names count too, so that glslang sees when two have taken the same one.
void Selection::add_needs() {
  while (!unread_.empty()) {
    const Declaration& declaration = declarations_[unread_.back()];
    unread_.pop_back();
    for_each_global_word(declaration, [&](std::string_view word, const Token& next) {
      const bool is_call = declaration.kind == Declaration::Kind::function && next.is('(');
      if (is_call || declaration.kind == Declaration::Kind::other) add_named(word, functions_);
      if (!variables_.empty()) add_named(word, variables_);
    });
  }
}

Tokens Selection::tokens() const {
  std::size_t size = 0;
  for (std::size_t at = 0; at < declarations_.size(); ++at)
    size += is_kept_[at] ? declarations_[at].tokens.size() : 0;
  Tokens kept;
  kept.reserve(size);
  for (std::size_t at = 0; at < declarations_.size(); ++at) {
    if (is_kept_[at])
      kept.insert(kept.end(), declarations_[at].tokens.begin(), declarations_[at].tokens.end());
  }
  return kept;
}

}  // namespace kiln::glsl
