// Finds the literals that are likely to be colours, and writes a picked colour back in their style.
#include <cmath>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/tags.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"
#include "shadergen/language/flat_tokens.hpp"
#include "shadergen/language/symbols.hpp"

namespace kiln::language {
namespace {

constexpr glsl::WordSet colour_words("albedo", "ambient", "background", "bg", "black", "blue", "col", "color",
                                     "colors", "colour", "colours", "cyan", "diffuse", "emission", "emissive",
                                     "gray", "green", "grey", "magenta", "orange", "palette", "pink",
                                     "purple", "red", "rgb", "rgba", "specular", "tint", "white", "yellow");

constexpr glsl::WordSet geometry_words("axis", "center", "centre", "coord", "coords", "cross", "dir",
                                       "direction", "distance", "dot", "eye", "forward", "hash", "hsl", "hsv",
                                       "length", "luma", "luminance", "n", "nor", "normal", "normalize",
                                       "offset", "origin", "p", "pos", "position", "q", "rd", "reflect",
                                       "right", "ro", "rotate", "scale", "sd", "size", "tangent", "target",
                                       "translate", "up", "uv", "velocity", "weights");

enum class Subject : std::uint8_t { unknown, colour, geometry };

/// By the last telling word of a name such as `sunDirection` or `SKY_COLOR_2`.
Subject subject_of(std::string_view name) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  Subject subject = Subject::unknown;
  for (std::size_t start = 0, end = 1; start < name.size(); start = end++) {
    if (!is_upper(name[start]) && !is_lower(name[start])) continue;
    while (end < name.size() && (is_lower(name[end]) || (is_upper(name[end]) && is_upper(name[end - 1]))))
      ++end;
    const std::string word = lower_case(name.substr(start, end - start));
    if (colour_words.contains(word)) subject = Subject::colour;
    if (geometry_words.contains(word)) subject = Subject::geometry;
  }
  return subject;
}

/// The numbers between the parentheses of a constructor or a tag.
struct Components {
  std::vector<std::string_view> texts;
  std::vector<double> values;
  /// Just after the ')'.
  const char* end = nullptr;

  [[nodiscard]] Rgba colour(std::size_t size) const {
    Rgba rgba{0, 0, 0, 1};
    for (std::size_t index = 0; index < size; ++index) rgba[index] = values[values.size() == 1 ? 0 : index];
    return rgba;
  }
};

/// Nothing unless the text starts with up to four literals from 0 to 1, in parentheses.
std::optional<Components> read_components(std::string_view text) {
  glsl::Lexer lexer = glsl::Lexer::within_line(text);
  Components components;
  Token separator = lexer.next();
  if (!separator.is('(')) return std::nullopt;
  do {
    const Token number = lexer.next();
    const std::optional<double> value =
        parse_number<double>(number.text.substr(0, number.text.find_first_of("fF")));
    if (number.kind != Token::Kind::number || !value || *value > 1) return std::nullopt;
    components.texts.push_back(number.text);
    components.values.push_back(*value);
    separator = lexer.next();
  } while (separator.is(',') && components.values.size() < 4);
  components.end = separator.text.data() + separator.text.size();
  return separator.is(')') ? std::optional(components) : std::nullopt;
}

std::size_t size_of_colour_type(std::string_view word) { return word == "vec3" ? 3 : word == "vec4" ? 4 : 0; }

class ColourFinder {
 public:
  explicit ColourFinder(std::string_view text) : text_(text) {}

  std::vector<ColourLiteral> run() && {
    glsl::Lexer lexer(text_);
    for (std::string_view rest = text_;; rest = lexer.rest()) {
      const Token token = next_flat_token(lexer);
      const std::string_view gap(rest.begin(), token.text.begin());
      read_tags(gap, token);
      if (!token) return std::move(found_);
      if (glsl::spliced(gap).find('\n') != std::string::npos) start_line();
      if (const std::size_t size = size_of_colour_type(token.text))
        read_constructor(token, size, lexer.rest());
      follow(token);
    }
  }

 private:
  void add(const char* begin, const Components& components, std::size_t size) {
    found_.push_back({{static_cast<std::size_t>(begin - text_.data()),
                       static_cast<std::size_t>(components.end - text_.data())},
                      components.colour(size)});
  }

  void start_line() {
    declared_ = {};
    if (std::exchange(in_directive_, false)) start_statement();
  }

  void start_statement() {
    calls_.clear();
    statement_ = named_ = Subject::unknown;
  }

  /// Keeps track of what the code at hand is about. The innermost call that tells wins, then the name that is
  /// assigned, and then the function that returns it.
  void follow(const Token& token) {
    in_directive_ |= token.is('#');
    if (token.is('#') || token.is(';') || token.is('}')) start_statement();
    if (token.is('(')) {
      const Subject callee = previous_.is_word() ? subject_of(previous_.text) : Subject::unknown;
      if (calls_.empty()) last_callee_ = callee;
      calls_.push_back(callee != Subject::unknown || calls_.empty() ? callee : calls_.back());
    } else if (token.is(')') && !calls_.empty()) {
      calls_.pop_back();
    } else if (token.is('{') && braces_++ == 0) {
      function_ = last_callee_;
    } else if (token.is('}') && braces_ != 0) {
      --braces_;
    } else if (token.text == "return") {
      statement_ = function_;
    } else if (token.text.ends_with('=') && calls_.empty()) {
      statement_ = std::exchange(named_, Subject::unknown);
    } else if (token.is_word() && calls_.empty()) {
      note_name(token);
    }
    if (size_of_colour_type(previous_.text) != 0 && token.is_word()) declared_ = {previous_.text, token.text};
    previous_ = token;
  }

  void note_name(const Token& name) {
    if (const Subject subject = subject_of(name.text); subject != Subject::unknown) named_ = subject;
    if (previous_.text == "define") statement_ = named_;
  }

  /// With no name to go by, it takes three unequal components, of which one is a fraction.
  void read_constructor(const Token& type, std::size_t size, std::string_view rest) {
    const std::optional<Components> components = read_components(rest);
    if (!components || (components->values.size() != size && components->values.size() != 1)) return;
    const Subject subject = !calls_.empty() && calls_.back() != Subject::unknown ? calls_.back() : statement_;
    const std::vector<double>& values = components->values;
    const bool looks_mixed =
        std::ranges::any_of(values, [](double value) { return value != 0 && value != 1; }) &&
        std::ranges::adjacent_find(values, std::not_equal_to<>()) != values.end();
    if (subject == Subject::colour || (subject == Subject::unknown && looks_mixed))
      add(&type.text.front(), *components, size);
  }

  struct Declared {
    std::string_view type;
    std::string_view name;
  };

  /// The first vector that the line declares, from `start` on.
  [[nodiscard]] Declared declared_from(const Token& start) const {
    std::string_view rest(start.text.begin(), text_.end());
    glsl::Lexer lexer = glsl::Lexer::within_line(take_line(rest));
    for (Token token = lexer.next(); token && !token.is(';'); token = lexer.next()) {
      if (size_of_colour_type(token.text) != 0) return {token.text, lexer.next().text};
    }
    return {};
  }

  /// A comment is for the code on its own line, or else for the code below it.
  void read_tags(std::string_view gap, const Token& next) {
    if (gap.find('@') == std::string_view::npos) return;
    if (previous_) read_default(take_line(gap), declared_);
    read_default(gap, declared_from(next));
  }

  void read_default(std::string_view comment, const Declared& declared) {
    constexpr std::string_view tag = "@default";
    const std::size_t at = comment.rfind(tag);
    const std::size_t size = size_of_colour_type(declared.type);
    if (at == std::string_view::npos || size == 0) return;
    glsl::Tags tags;
    glsl::read_tags(comment, tags);
    const bool is_colour = tags.hint.widget == ParameterHint::Widget::colour ||
                           (tags.hint.widget == ParameterHint::Widget::numbers && !tags.hint.range &&
                            subject_of(declared.name) == Subject::colour);
    const std::optional<Components> components = read_components(comment.substr(at + tag.size()));
    if (is_colour && components && components->values.size() == size) add(&comment[at], *components, size);
  }

  std::string_view text_;
  std::vector<ColourLiteral> found_;
  Token previous_;
  bool in_directive_ = false;
  std::size_t braces_ = 0;
  std::vector<Subject> calls_;
  Subject named_ = Subject::unknown;
  Subject statement_ = Subject::unknown;
  Subject last_callee_ = Subject::unknown;
  Subject function_ = Subject::unknown;
  /// On the line of `previous_`.
  Declared declared_;
};

/// Three places tell all 256 levels apart.
std::string component_text(double value, bool needs_point) {
  std::string text = fmt::format("{:.3f}", value > 0 ? std::min(value, 1.0) : 0.0);
  text.erase(text.find_last_not_of('0') + 1);
  if (!text.ends_with('.')) return text;
  return needs_point ? text + '0' : text.substr(0, text.size() - 1);
}

}  // namespace

std::vector<ColourLiteral> find_colours(std::string_view text) { return ColourFinder(text).run(); }

std::string colour_text(std::string_view literal, const Rgba& colour) {
  const std::size_t opening = std::min(literal.find('('), literal.size());
  const std::optional<Components> old = read_components(literal.substr(opening));
  if (!old) return std::string(literal);
  const std::size_t type_size = size_of_colour_type(trimmed(literal.substr(0, opening)));
  const std::size_t size = type_size != 0 ? type_size : old->values.size();
  if (old->values.size() != 1 && old->values.size() != size) return std::string(literal);

  std::vector<std::string> texts;
  for (std::size_t index = 0; index < size; ++index) {
    const std::size_t source = old->values.size() == 1 ? 0 : index;
    // A picker keeps only 8 bits of each.
    const bool is_unchanged = std::abs(colour[index] - old->values[source]) <= 0.501 / 255;
    texts.push_back(is_unchanged ? std::string(old->texts[source])
                                 : component_text(colour[index], type_size != 0));
  }
  // One number for all stays one only for a grey.
  if (old->values.size() == 1) {
    const bool is_grey = std::ranges::count(texts, texts[0]) == std::ssize(texts);
    for (std::size_t index = 1; index < size && !is_grey; ++index) texts[0] += ", " + texts[index];
  }
  std::string text;
  auto copied = literal.begin();
  for (std::size_t index = 0; index < old->texts.size(); ++index) {
    text.append(copied, old->texts[index].begin()) += texts[index];
    copied = old->texts[index].end();
  }
  return text.append(copied, literal.end());
}

}  // namespace kiln::language
