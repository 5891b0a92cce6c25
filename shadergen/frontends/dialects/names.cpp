#include "shadergen/frontends/dialects/names.hpp"

#include <array>

#include "shadergen/frontends/glsl/vocabulary.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::glsl {
namespace {

/// No version lets these be names.
constexpr WordSet lasting_keywords("attribute", "bool", "break", "case", "const", "continue", "default",
                                   "discard", "do", "else", "false", "float", "for", "if", "in", "inout",
                                   "int", "mat2", "mat3", "mat4", "out", "return", "struct", "switch", "true",
                                   "uniform", "varying", "vec2", "vec3", "vec4", "void", "while");

class NameFinder {
 public:
  explicit NameFinder(const EditedSource& source) : source_(source) {}

  DeclaredNames run() && {
    for (std::size_t at = 0; at < source_.size(); ++at) {
      const Token& token = source_[at];
      if (token.is('}')) read_names(source_.after_dimensions(at + 1), false);
      if (!token.is_word()) continue;
      if (source_[at + 1].is('{') && may_be_name(at)) note_aggregate(at);
      if (is_builtin_type(token.text) || structs_.contains(token.text))
        read_names(source_.after_dimensions(at + 1), true);
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool may_be_name(std::size_t at) const {
    const Token& token = source_[at];
    return token.is_word() && !lasting_keywords.contains(token.text) && !token.text.starts_with("gl_");
  }

  /// A struct or a block.
  void note_aggregate(std::size_t name) {
    found_.all.insert(source_[name].text);
    if (source_[name - 1].text != "struct") return;
    structs_.insert(source_[name].text);
    found_.callables.insert(source_[name].text);
  }

  /// After a brace or a comma, a word may also start the next statement or parameter.
  void read_names(std::size_t at, bool follows_type) {
    for (; may_be_name(at); follows_type = false) {
      const std::string_view word = source_[at].text;
      const Token& next = source_[at + 1];
      const bool goes_on = next.is('=') || next.is(',') || next.is(';') || next.is('[');
      if (follows_type ? !goes_on && !next.is('(') && !next.is(')') : !goes_on || is_builtin_type(word))
        return;
      found_.all.insert(word);
      if (next.is('(')) found_.callables.insert(word);
      const std::size_t end = goes_on ? source_.end_of_item(at) : at;
      if (!source_[end].is(',')) return;
      at = end + 1;
    }
  }

  const EditedSource& source_;
  NameSet structs_;
  DeclaredNames found_;
};

bool is_layout_qualifier(const EditedSource& source, std::size_t index) {
  if (!source[index - 1].is('(') && !source[index - 1].is(',')) return false;
  // No real list of qualifiers is longer.
  constexpr std::size_t reach = 24;
  for (std::size_t at = index; at > 0 && index - at < reach; --at) {
    const Token& token = source[at];
    if (token.is('(')) return source[at - 1].text == "layout" && source[at - 1].is_keyword;
    if (token.is(')') || token.is(';')) break;
  }
  return false;
}

/// It works in place, since no name grows.
void tidy_module(std::vector<std::uint32_t>& words) {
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

}  // namespace

DeclaredNames find_declared_names(const EditedSource& source) { return NameFinder(source).run(); }

bool may_take_prefix(const EditedSource& source, std::size_t at) {
  return !is_swizzle(source[at].text) && !is_layout_qualifier(source, at);
}

std::string_view modern_spelling(std::string_view word) {
  if (!word.starts_with("texture")) return word;
  std::string_view rest = word.substr(std::string_view("texture").size());
  const std::size_t shape = rest.starts_with("Cube") ? 4 : rest.find('D') == 1 && is_digit(rest[0]) ? 2 : 0;
  if (shape == 0) return word;
  rest.remove_prefix(shape);
  if (rest.ends_with("EXT") || rest.ends_with("ARB")) rest.remove_suffix(3);
  constexpr std::array<std::string_view, 6> lookups{"texture",        "textureProj", "textureLod",
                                                    "textureProjLod", "textureGrad", "textureProjGrad"};
  const auto has_that_ending = [&](std::string_view one) { return one.substr(lookups[0].size()) == rest; };
  const auto found = std::ranges::find_if(lookups, has_that_ending);
  return found != lookups.end() ? *found : word;
}

void restore_names(Result<Draft>& draft) {
  for (Diagnostic& diagnostic : draft ? draft->warnings : draft.error())
    diagnostic.message = restore_names(diagnostic.message);
  if (draft && !draft->words.empty()) tidy_module(draft->words);
}

std::string restore_names(std::string_view text) {
  std::string restored;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool starts_word = at == 0 || !is_word_character(text[at - 1]);
    const std::string_view mark = starts_word ? users_prefix : member_infix;
    if (text.substr(at).starts_with(mark) && at + mark.size() < text.size()) {
      at += mark.size();
      if (!starts_word) restored += '.';
    }
    restored += text[at];
  }
  return restored;
}

}  // namespace kiln::glsl
