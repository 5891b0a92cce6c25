#include "shadergen/frontends/dialects/globals.hpp"

#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

constexpr WordSet qualifier_words("attribute", "buffer", "centroid", "coherent", "const", "flat", "highp",
                                  "in", "inout", "invariant", "layout", "lowp", "mediump", "noperspective",
                                  "out", "patch", "precise", "precision", "readonly", "restrict", "sample",
                                  "shared", "smooth", "uniform", "varying", "volatile", "writeonly");

TokenRange read_qualifiers(const EditedSource& source, std::size_t start) {
  std::size_t at = start;
  while (is_qualifier(source[at]))
    at = source[at].text == "layout" && source[at + 1].is('(') ? source.after(at + 1) : at + 1;
  return {start, at};
}

Global read_global(const EditedSource& source, std::size_t start) {
  Global global{.qualifiers = read_qualifiers(source, start)};
  global.type = read_type(source, global.qualifiers.end);
  if (!global.qualifiers.empty() && !global.type.empty() && source[global.type.end].is('{')) {
    global.kind = Global::Kind::block;
    global.type.end = source.after(global.type.end);
  }
  std::size_t end = global.type.end;
  if (!global.type.empty() && source.is_name(end) && source[end + 1].is('(')) {
    global.kind = Global::Kind::function;
    global.declarators = {{global.type, end}};
    end = source.after(end + 1);
    if (source[end].is('{')) end = source.after(end);
  } else if (!global.type.empty()) {
    global.declarators = read_declarators(source, global.type);
    if (!global.declarators.empty()) end = end_of(global.declarators.back());
  }
  global.whole = {start, std::max(source[end].is(';') ? end + 1 : end, source.after(start))};
  return global;
}

std::vector<Global> read_all(const EditedSource& source, TokenRange range) {
  std::vector<Global> globals;
  for (std::size_t at = range.begin; at < range.end; at = globals.back().whole.end)
    globals.push_back(read_global(source, at));
  return globals;
}

}  // namespace

std::vector<Global> read_globals(const EditedSource& source) { return read_all(source, {0, source.size()}); }

std::vector<Global> read_members(const EditedSource& source, std::size_t brace) {
  return read_all(source, {brace + 1, source.after(brace) - 1});
}

std::vector<Parameter> read_parameters(const EditedSource& source, const Global& function) {
  const std::size_t open = function.declarators[0].name + 1;
  std::vector<Parameter> parameters;
  for (std::size_t at = open + 1; at + 1 < source.after(open); at = source.end_of_item(at) + 1) {
    const TokenRange qualifiers = read_qualifiers(source, at);
    const TokenRange type = read_type(source, qualifiers.end);
    parameters.push_back(
        {qualifiers, {type, type.end, {type.end + 1, source.after_dimensions(type.end + 1)}}});
  }
  return parameters;
}

TokenRange body_of(const EditedSource& source, const Global& function) {
  const std::size_t brace = source.after(function.declarators[0].name + 1);
  return {brace, source[brace].is('{') ? source.after(brace) : brace};
}

std::string_view struct_name_of(const EditedSource& source, const Global& global) {
  const std::size_t at = global.type.begin;
  return source[at].text == "struct" && source.is_name(at + 1) ? source[at + 1].text : "";
}

bool is_qualifier(const EditedToken& token) {
  return token.is_keyword && qualifier_words.contains(token.text);
}

TokenRange read_type(const EditedSource& source, std::size_t at) {
  const std::string_view word = source[at].text;
  if (word != "struct") {
    const bool possible =
        source[at].is_word() && word != "return" && word != "else" && word != "do" && word != "case";
    return {at, possible ? source.after_dimensions(at + 1) : at};
  }
  const std::size_t body = at + (source.is_name(at + 1) ? 2 : 1);
  return {at, source[body].is('{') ? source.after_dimensions(source.after(body)) : at};
}

std::vector<Declarator> read_declarators(const EditedSource& source, TokenRange type) {
  std::vector<Declarator> declarators;
  for (std::size_t name = type.end; source.is_name(name);) {
    Declarator& declarator =
        declarators.emplace_back(Declarator{type, name, {name + 1, source.after_dimensions(name + 1)}});
    if (const std::size_t sign = declarator.dimensions.end; source[sign].is('='))
      declarator.initializer = {sign + 1, source.end_of_item(sign)};
    if (!source[end_of(declarator)].is(',')) break;
    name = end_of(declarator) + 1;
  }
  return declarators;
}

}  // namespace kiln::glsl
