#include "shadergen/frontends/glsl/constant_logic.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

namespace kiln::glsl {
namespace {

bool declares_specialization(const Token& token) {
  // One that stands in no file is a label of `map_literals`, which must change no instruction.
  if (token.place == Place()) return false;
  // glslang takes layout qualifiers in any case.
  if (!token.text.ends_with("_id") && !token.text.ends_with("_ID")) return false;
  const std::string qualifier = lower_case(token.text);
  return qualifier == "constant_id" || qualifier.starts_with("local_size_");
}

/// Whatever their scopes. Taking a variable for a constant does no harm, as the rewrite keeps the meaning.
std::unordered_set<std::string_view> constant_names(std::span<const Token> tokens) {
  std::unordered_set<std::string_view> names{"true", "false", "gl_WorkGroupSize"};
  // The brackets that are open since `const`. One too many closed ends a parameter.
  int open = -1;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.text == "const") open = 0;
    if (open < 0) continue;
    open += token.opens() ? 1 : token.closes() ? -1 : 0;
    if (token.is(';')) open = -1;
    if (open == 0 && token.is_word() && (tokens[at + 1].is('=') || tokens[at + 1].is('[')))
      names.insert(token.text);
  }
  return names;
}

/// Whether it binds more loosely than `||`.
bool ends_logic(const Token& token) {
  if (token.kind != Token::Kind::symbol) return token.text == "return" || token.text == "case";
  const std::string_view text = token.text;
  const bool assigns = text.ends_with('=') && text != "==" && text != "!=" && text != "<=" && text != ">=";
  return assigns || token.is(',') || token.is(';') || token.is('?') || token.is(':');
}

class LogicFinder {
 public:
  struct Edit {
    std::string inserted;
    /// Whether that stands in the token's stead, and not just before it.
    bool replaces = false;
  };

  explicit LogicFinder(std::span<const Token> tokens) : tokens_(tokens), constants_(constant_names(tokens)) {}

  /// By the token's number.
  std::map<std::size_t, Edit> find() && {
    for (std::size_t at = 0; at < tokens_.size(); ++at) read(at);
    return std::move(edits_);
  }

 private:
  /// What a pair of brackets holds, with the expression that is being read in it.
  struct Level {
    std::size_t start = 0;
    /// Its `&&`, `^^` and `||`.
    std::vector<std::size_t> operators;
    bool expression_varies = false;
    bool varies = false;
  };

  void read(std::size_t at) {
    const Token& token = tokens_[at];
    if (token.opens()) {
      levels_.push_back({at + 1});
    } else if (token.closes() && levels_.size() > 1) {
      end_expression(at);
      const bool varies = levels_.back().varies;
      levels_.pop_back();
      levels_.back().expression_varies |= varies;
    } else if (ends_logic(token)) {
      end_expression(at);
    } else if (token.text == "&&" || token.text == "^^" || token.text == "||") {
      levels_.back().operators.push_back(at);
    } else if (token.is_word()) {
      levels_.back().expression_varies |= names_variable(at);
    }
  }

  [[nodiscard]] std::string_view text_at(std::size_t at) const {
    return at < tokens_.size() ? tokens_[at].text : "";
  }

  [[nodiscard]] bool names_variable(std::size_t at) const {
    const std::string_view name = tokens_[at].text;
    const bool is_member = at > 0 && tokens_[at - 1].is('.');
    const bool is_measured = text_at(at + 1) == "." && text_at(at + 2) == "length";
    const bool is_call = text_at(at + 1) == "(" && name != "if" && name != "while" && name != "for";
    return !is_member && !is_measured && !is_call && !constants_.contains(name) &&
           !name.starts_with("gl_Max");
  }

  void end_expression(std::size_t end) {
    Level& level = levels_.back();
    if (!level.expression_varies && !level.operators.empty()) rewrite(level, end);
    level = {.start = end + 1, .varies = level.varies || level.expression_varies};
  }

  void rewrite(const Level& level, std::size_t end) {
    // The conjunction that is being read, and the else-branches that it owes.
    std::size_t start = level.start;
    std::string otherwise;
    const auto end_conjunction = [&](std::size_t at) {
      if (!otherwise.empty()) enclose(start, std::exchange(otherwise, {}), at);
      start = at + 1;
    };
    bool has_disjunction = false;
    for (const std::size_t at : level.operators) {
      if (tokens_[at].text == "&&") {
        replace(at, "?");
        otherwise += ": false ";
        continue;
      }
      end_conjunction(at);
      if (tokens_[at].text != "||") continue;
      replace(at, "? true :");
      has_disjunction = true;
    }
    end_conjunction(end);
    if (has_disjunction) enclose(level.start, "", end);
  }

  void enclose(std::size_t start, const std::string& tail, std::size_t end) {
    edits_[start].inserted += '(';
    edits_[end].inserted += tail + ')';
  }

  void replace(std::size_t at, std::string_view code) {
    edits_[at].inserted += code;
    edits_[at].replaces = true;
  }

  std::span<const Token> tokens_;
  std::unordered_set<std::string_view> constants_;
  std::vector<Level> levels_{1};
  std::map<std::size_t, Edit> edits_;
};

}  // namespace

std::optional<TokenStream> with_constant_logic_as_choices(const TokenStream& stream) {
  if (std::ranges::none_of(stream.tokens, declares_specialization)) return std::nullopt;
  const std::map<std::size_t, LogicFinder::Edit> edits = LogicFinder(stream.tokens).find();
  if (edits.empty()) return std::nullopt;
  TokenStream rewritten = stream.with_tokens({});
  auto edit = edits.begin();
  for (std::size_t at = 0; at < stream.tokens.size(); ++at) {
    if (edit != edits.end() && edit->first == at) {
      rewritten.append(edit->second.inserted, stream.tokens[at].place);
      if ((edit++)->second.replaces) continue;
    }
    rewritten.tokens.push_back(stream.tokens[at]);
  }
  return rewritten;
}

}  // namespace kiln::glsl
