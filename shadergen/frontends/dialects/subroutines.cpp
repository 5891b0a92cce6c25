#include "shadergen/frontends/dialects/subroutines.hpp"

#include <map>

#include <fmt/core.h>

#include "shadergen/frontends/dialects/globals.hpp"
#include "shadergen/frontends/dialects/opengl_words.hpp"

namespace kiln::glsl {
namespace {

class SubroutineLowerer {
 public:
  explicit SubroutineLowerer(TokenStream& stream) : stream_(stream), source_(stream.tokens) {
    mark_keywords(source_, find_declared_names(source_).all);
  }

  void run() {
    for (std::size_t at = 0, start = 0; at < source_.size(); at = source_.after(at)) {
      if (source_[at].is(';') || source_[at].is('{')) start = source_.after(at);
      if (source_[at].text == "subroutine" && source_[at].is_keyword) read_declaration(start, at);
    }
    stream_.tokens.clear();
    for (std::size_t at = 0; at < source_.size(); ++at) {
      redirect_call(at);
      if (const auto text = before_.find(at); text != before_.end())
        stream_.append(text->second, source_[at].place);
      if (!source_[at].is_dropped) stream_.tokens.push_back(source_[at]);
    }
    for (const auto& [name, type] : types_) {
      if (!type.head.empty()) stream_.append(dispatcher(type), type.place);
    }
  }

 private:
  struct Type {
    /// The dispatcher's.
    std::string head;
    std::string arguments;
    bool returns_value = false;
    Place place;
    std::vector<std::string_view> functions;
  };

  [[nodiscard]] std::string text_of(TokenRange range) const {
    std::string text;
    for (std::size_t at = range.begin; at < range.end; ++at) text.append(source_[at].text) += ' ';
    return text;
  }

  /// Any layout between `start` and the keyword only numbers it for OpenGL's host.
  void read_declaration(std::size_t start, std::size_t keyword) {
    const std::size_t next = keyword + 1;
    source_.drop({start, next});
    if (source_[next].text == "uniform") {
      const std::string_view type = std::exchange(source_[next + 1].text, "int");
      for (std::size_t name = next + 2;; name = source_.end_of_item(name) + 1) {
        uniforms_[source_[name].text] = type;
        if (!source_[source_.end_of_item(name)].is(',')) break;
      }
    } else if (source_[next].is('(')) {
      source_.drop({next, source_.after(next)});
      const std::string_view function = source_[name_after(source_.after(next))].text;
      for (std::size_t at = next + 1; at < source_.after(next); at += 2) {
        std::vector<std::string_view>& functions = types_[source_[at].text].functions;
        if (std::ranges::count(functions, function) == 0) functions.push_back(function);
      }
    } else {
      read_type_declaration(next);
    }
  }

  [[nodiscard]] std::size_t name_after(std::size_t result) const {
    while (is_qualifier(source_[result])) ++result;
    return read_type(source_, result).end;
  }

  void read_type_declaration(std::size_t result) {
    const std::size_t name = name_after(result);
    if (!source_[name + 1].is('(')) return;
    Type& type = types_[source_[name].text];
    type.head = text_of({result, name + 1}) + "(int kiln_choice";
    type.returns_value = source_[result].text != "void";
    type.place = source_[name].place;
    for (const auto& [qualifiers, parameter] : read_parameters(source_, {.declarators = {{.name = name}}})) {
      if (source_[parameter.type.begin].text == "void") continue;
      const std::string argument = source_.new_name("argument");
      type.head += fmt::format(",{}{}{}", text_of({qualifiers.begin, parameter.type.end}), argument,
                               source_[parameter.name].is_word() ? text_of(parameter.dimensions) : "");
      type.arguments += (type.arguments.empty() ? "" : ",") + argument;
    }
    type.head += ')';
    source_.drop({result, source_.after(name + 1)});
    before_[result] = type.head;
  }

  /// `shade[i](x)` becomes `Type(shade[i], x)`.
  void redirect_call(std::size_t at) {
    const auto uniform = uniforms_.find(source_[at].text);
    const std::size_t open = source_.after_dimensions(at + 1);
    if (uniform == uniforms_.end() || !source_[open].is('(')) return;
    before_[at] = fmt::format("{}(", uniform->second);
    source_[open].text = ",";
    source_[open].is_dropped = source_[open + 1].is(')');
  }

  static std::string dispatcher(const Type& type) {
    std::string code = type.head + '{';
    for (std::size_t at = type.functions.size(); at-- > 0;) {
      if (at != 0) code += fmt::format("if(kiln_choice=={})", at);
      code += fmt::format("{{{}{}({});{}}}", type.returns_value ? "return " : "", type.functions[at],
                          type.arguments, type.returns_value ? "" : "return;");
    }
    return code + '}';
  }

  TokenStream& stream_;
  EditedSource source_;
  std::map<std::string_view, Type> types_;
  /// Each with its type's name.
  std::map<std::string_view, std::string_view> uniforms_;
  /// Text to go before a token.
  std::map<std::size_t, std::string> before_;
};

}  // namespace

void lower_subroutines(TokenStream& stream) {
  if (std::ranges::find(stream.tokens, "subroutine", &Token::text) != stream.tokens.end())
    SubroutineLowerer(stream).run();
}

}  // namespace kiln::glsl
