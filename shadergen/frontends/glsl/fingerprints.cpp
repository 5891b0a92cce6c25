#include "shadergen/frontends/glsl/fingerprints.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "shadergen/frontends/glsl/printer.hpp"

namespace kiln::glsl {
namespace {

/// The step and the finalizer of SplitMix64. The order of the values matters.
Fingerprint mixed(Fingerprint state, Fingerprint value) {
  state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9 + value + 0x9E3779B97F4A7C15;
  state = (state ^ (state >> 27)) * 0x94D049BB133111EB;
  return state ^ (state >> 31);
}

Fingerprint text_fingerprint(std::string_view text) {
  Fingerprint state = mixed(0, text.size());
  while (!text.empty()) {
    const std::string_view part = text.substr(0, sizeof(Fingerprint));
    Fingerprint bytes = 0;
    for (const char c : part) bytes = bytes << 8 | static_cast<unsigned char>(c);
    state = mixed(state, bytes);
    text.remove_prefix(part.size());
  }
  return state;
}

Fingerprint settings_fingerprint(const GlslangSettings& settings) {
  Fingerprint state = text_fingerprint(settings.options.version);
  for (const unsigned value :
       {unsigned{settings.vulkan.minor}, unsigned{settings.spirv.minor},
        static_cast<unsigned>(settings.stage), settings.options.auto_bind_uniforms ? 1U : 0U,
        settings.options.auto_map_locations ? 1U : 0U}) {
    state = mixed(state, value);
  }
  return state;
}

bool token_changes_rules(const Token& token) {
  if (token.kind == Token::Kind::directive) return concerns_glslang(token);
  // This runs for every token, and most are short.
  if (token.text.size() < std::string_view("precise").size()) return false;
  // A reference's type may be named before it is defined, and so change what earlier declarations mean.
  return token.text == "precision" || token.text == "precise" || token.text == "invariant" ||
         token.text == "buffer_reference" || token.text.starts_with("spirv_");
}

class Fingerprinter {
 public:
  explicit Fingerprinter(const GlslangSettings& settings) : rules_(settings_fingerprint(settings)) {}

  std::vector<std::optional<Fingerprint>> run(std::span<const Declaration> declarations) {
    std::vector<std::optional<Fingerprint>> fingerprints;
    fingerprints.reserve(declarations.size());
    for (const Declaration& declaration : declarations) fingerprints.emplace_back(add(declaration));
    for (std::size_t at = 0; at < declarations.size(); ++at) {
      // A later declaration can make a use an error too: `invariant x;` must come before any.
      fingerprints[at] = mixed(fingerprints[at].value_or(0), rules_);
      if (prototypes_.contains(declarations[at].name)) fingerprints[at].reset();
    }
    return fingerprints;
  }

 private:
  Fingerprint add(const Declaration& declaration) {
    const Fingerprint head = with_tokens(rules_, declaration.tokens.first(declaration.head_size));
    const std::span<const Token> body = declaration.tokens.subspan(declaration.head_size);
    const Fingerprint whole = with_tokens(head, body);
    if (changes_rules(declaration)) rules_ = whole;
    if (declaration.kind == Declaration::Kind::function) {
      note_local_prototypes(body);
      declare(declaration.name, head);
    } else if (declaration.kind == Declaration::Kind::prototype) {
      prototypes_.insert(declaration.name);
      declare(declaration.name, whole);
    } else {
      for (const std::string_view name : declared_names(declaration)) declare(name, whole);
    }
    return whole;
  }

  [[nodiscard]] Fingerprint with_tokens(Fingerprint state, std::span<const Token> tokens) const {
    bool is_member = false;
    for (const Token& token : tokens) {
      const Fingerprint text = text_fingerprint(token.text);
      state = mixed(state, token.kind == Token::Kind::number && token.is_conditional ? ~text : text);
      // A member is found through the type of what comes before it.
      if (token.is_word() && !is_member) {
        if (const auto found = names_.find(text); found != names_.end()) state = mixed(state, found->second);
      }
      is_member = token.is('.');
    }
    return state;
  }

  void declare(std::string_view name, Fingerprint declaration) {
    Fingerprint& state = names_[text_fingerprint(name)];
    state = mixed(state, declaration);
  }

  void note_local_prototypes(std::span<const Token> body) {
    for (std::size_t at = 2; at < body.size(); ++at) {
      if (!body[at].is('(') || !body[at - 1].is_word()) continue;
      const Token& type = body[at - 2];
      if (type.is(']') || (type.is_word() && type.text != "return" && type.text != "else"))
        prototypes_.insert(body[at - 1].text);
    }
  }

  /// Of the settings, and of all so far that changes the rules.
  Fingerprint rules_;
  /// Of the declarations so far of each name, by the name's own.
  std::unordered_map<Fingerprint, Fingerprint> names_;
  std::unordered_set<std::string_view> prototypes_;
};

}  // namespace

bool changes_rules(const Declaration& declaration) {
  const std::span<const Token> tokens = declaration.tokens;
  if (std::ranges::any_of(tokens, token_changes_rules)) return true;
  if (declaration.kind != Declaration::Kind::other || tokens.size() == 1) return false;
  // Only qualifiers come before the semicolon, or a built-in is redeclared.
  const std::vector<std::string_view> names = declared_names(declaration);
  return names.empty() ||
         (tokens.size() > 2 && tokens[tokens.size() - 3].is(')') && tokens.end()[-2].is_word()) ||
         std::ranges::any_of(names, [](std::string_view name) {
           return name == "in" || name == "out" || name == "uniform" || name == "buffer" ||
                  name.starts_with("gl_");
         });
}

std::vector<std::optional<Fingerprint>> fingerprints_of(std::span<const Declaration> declarations,
                                                        const GlslangSettings& settings) {
  return Fingerprinter(settings).run(declarations);
}

}  // namespace kiln::glsl
