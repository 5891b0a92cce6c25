#include "shadergen/frontends/glsl/error_wording.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/call_errors.hpp"
#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/frontends/glsl/name_errors.hpp"
#include "shadergen/frontends/glsl/syntax_errors.hpp"
#include "shadergen/frontends/glsl/visible_names.hpp"

namespace kiln::glsl {
namespace {

bool describes_type(std::string_view text) {
  constexpr std::array signs{"-component vector of",
                             " matrix of ",
                             "-element array of",
                             "structure{",
                             "block{",
                             " temp ",
                             " global ",
                             " highp ",
                             " const "};
  return std::ranges::any_of(signs, [&](const char* sign) { return text.find(sign) != text.npos; });
}

/// Where a description starts that ends the text: after the last colon, or else at its storage qualifier.
std::size_t find_last_description(std::string_view text) {
  if (const std::size_t colon = text.rfind(':'); colon != text.npos)
    return describes_type(text.substr(colon)) ? colon + 1 : text.npos;
  const std::size_t start = std::min({text.rfind(" temp "), text.rfind(" global "), text.rfind(" const ")});
  return start != text.npos && describes_type(text.substr(start + 1)) ? start : text.npos;
}

/// A description stands in quotes, or else at the end.
std::string with_types_respelt(std::string_view text, const auto& spell) {
  std::string respelt;
  for (std::size_t open = text.find('\''); open != text.npos; open = text.find('\'')) {
    const std::size_t close = text.find('\'', open + 1);
    if (close == text.npos) break;
    const std::string_view quoted = text.substr(open + 1, close - open - 1);
    respelt += fmt::format("{}'{}'", text.substr(0, open),
                           describes_type(quoted) ? spell(quoted) : std::string(quoted));
    text.remove_prefix(close + 1);
  }
  const std::size_t start = find_last_description(text);
  if (start == text.npos) return respelt.append(text);
  return fmt::format("{}{} '{}'", respelt, text.substr(0, start), spell(text.substr(start)));
}

std::string tidied(const LogEntry& entry, const auto& spell) {
  std::string message = with_types_respelt(entry.text, spell);
  if (!entry.subject.empty())
    message = with_types_respelt(fmt::format("'{}'", entry.subject), spell) + ": " + message;
  if (message.ends_with('.')) message.pop_back();
  // glslang says only that it is not supported.
  if (entry.subject == "#extension" && entry.text.starts_with("extension not supported")) {
    message += fmt::format(
        "; unless it is misspelt, it is newer than glslang {}, which this Kiln is linked with. Build Kiln "
        "with "
        "a newer glslang, or have a newer glslc compile the file, as an external compiler or to a .spv",
        glslang_version());
  }
  return message;
}

std::string spell_described(FailedShader& shader, std::string_view description) {
  return shader.spell(read_type_description(description));
}

/// The nearest token of the statement that spells the subject. glslang often blames a later one.
std::size_t subject_of(const Nesting& tokens, const Fault& fault) {
  const TokenRange statement = tokens.statement_around(fault.at);
  const auto spells = [&](std::size_t at) {
    return statement.contains(at) && tokens[at].text == fault.entry.subject;
  };
  if (tokens[fault.at].is(')') && spells(tokens.partner(fault.at) - 1)) return tokens.partner(fault.at) - 1;
  for (std::size_t step = 0; step <= statement.end - statement.begin; ++step) {
    if (spells(fault.at - step)) return fault.at - step;
    if (spells(fault.at + step)) return fault.at + step;
  }
  return fault.at;
}

void report_in_glslangs_words(FailedShader& shader, const Fault& fault) {
  const std::size_t at = subject_of(shader.tokens, fault);
  const bool ends_call = shader.tokens[at].is(')') && shader.tokens.partner(at) < at;
  shader.error(tidied(fault.entry, [&](std::string_view type) { return spell_described(shader, type); }),
               ends_call ? call_ending_at(shader.tokens, at) : TokenRange{at, at + 1}, at);
}

void report_undeclared(FailedShader& shader, const Fault& fault) {
  report_unknown_name(shader, fault.at, NameUse::value);
}

void report_member(FailedShader& shader, const Fault& fault) {
  if (fault.operand_types[0].element.empty()) return report_in_glslangs_words(shader, fault);
  (fault.entry.mentions("swizzle") ? report_bad_swizzle : report_unknown_member)(shader, fault);
}

void report_constructor(FailedShader& shader, const Fault& fault) {
  const LogEntry& entry = fault.entry;
  std::string cause =
      tidied({.text = entry.text}, [&](std::string_view type) { return spell_described(shader, type); });
  if (entry.mentions("not enough data")) cause = "too few components";
  if (entry.mentions("number of structure fields")) cause = "it takes one argument for each member";
  report_failed_constructor(shader, fault, cause);
}

void report_opaque_constructor(FailedShader& shader, const Fault& fault) {
  if (!shader.tokens[fault.at].text.starts_with("texture")) return report_in_glslangs_words(shader, fault);
  shader.error(fmt::format("'{}' is a type in Vulkan's GLSL; did you mean 'texture'?", shader.name(fault.at)),
               fault.at);
}

/// The token after a variable's name and its array sizes.
std::size_t after_declarator(const Nesting& tokens, std::size_t at) {
  if (tokens[at].is_word()) ++at;
  while (tokens[at].is('[')) at = tokens.after(at);
  return at;
}

std::string joined_names(const FailedShader& shader, TokenRange range) {
  std::string text;
  for (std::size_t at = range.begin; at < range.end; ++at) text += shader.name(at);
  return text;
}

/// glslang names neither type of a constant's initializer that does not fit.
void report_constant(FailedShader& shader, const Fault& fault) {
  const Nesting& tokens = shader.tokens;
  const std::size_t sign = after_declarator(tokens, fault.at);
  shader.error(fmt::format("cannot convert from '{}' to '{}{}'", shader.spell(fault.operand_types[0]),
                           joined_names(shader, tokens.operand_before(fault.at)),
                           joined_names(shader, {fault.at + 1, sign})),
               tokens.expression_from(sign + 1), sign);
}

void report_conversion(FailedShader& shader, const Fault& fault) {
  const Nesting& tokens = shader.tokens;
  const std::string from = spell_described(shader, fault.entry.between("from '", "'"));
  const std::string to = spell_described(shader, fault.entry.between("' to '", "'"));
  // For an initializer, glslang blames the variable.
  const std::size_t sign = after_declarator(tokens, fault.at);
  if (tokens[sign].is('=')) {
    return shader.error(fmt::format("cannot convert from '{}' to '{}'", from, to),
                        tokens.expression_from(sign + 1), sign);
  }
  if (!tokens[sign].text.ends_with('=')) return report_in_glslangs_words(shader, fault);
  shader.error(fmt::format("wrong operand types for '{}': '{}' and '{}'", tokens[sign].text, to, from), sign);
}

void report_binary_operator(FailedShader& shader, const Fault& fault) {
  const LogEntry& entry = fault.entry;
  const std::string left = spell_described(shader, entry.between("left-hand operand of type '", "'"));
  const std::string right = spell_described(shader, entry.between("right operand of type '", "'"));
  const auto is_real = [](std::string_view type) { return type == "float" || type.starts_with("vec"); };
  std::string_view advice;
  if (entry.subject == "%" && (is_real(left) || is_real(right))) advice = "; use mod() for floats";
  if (entry.subject.find_first_of("<>") == 0 && entry.subject != "<<" && entry.subject != ">>" &&
      left.find("vec") != std::string::npos)
    advice = "; compare vectors with lessThan() and its like";
  shader.error(fmt::format("wrong operand types for '{}': '{}' and '{}'{}",
                           entry.subject == ":" ? "?:" : entry.subject, left, right, advice),
               fault.at);
}

void report_unary_operator(FailedShader& shader, const Fault& fault) {
  shader.error(fmt::format("wrong operand type for '{}': '{}'", fault.entry.subject,
                           spell_described(shader, fault.entry.between("operand of type", "(or there"))),
               fault.at);
}

/// The name of the function that a token is in.
std::size_t function_around(const Nesting& tokens, std::size_t at) {
  while (tokens.enclosing(at) != tokens.size()) at = tokens.enclosing(at);
  return tokens.partner(at - 1) - 1;
}

void report_return(FailedShader& shader, const Fault& fault) {
  const std::size_t function = function_around(shader.tokens, fault.at);
  const std::string result = joined_names(shader, shader.tokens.operand_before(function));
  shader.error(fmt::format("cannot convert from '{}' to '{}', which '{}' returns",
                           shader.spell(fault.operand_types[0]), result, shader.name(function)),
               shader.tokens.expression_from(fault.at + 1), fault.at);
}

void report_missing_return(FailedShader& shader, const Fault& fault) {
  const std::size_t name = shader.tokens[fault.at].is(')') ? shader.tokens.partner(fault.at) - 1 : fault.at;
  shader.error(fmt::format("the function '{}' does not return a value", fault.entry.between("a value: ", "")),
               name);
}

void report_condition(FailedShader& shader, const Fault& fault) {
  const std::vector<TokenRange> operands = operands_of(shader.tokens, fault);
  if (operands[0].empty()) return shader.error("the condition must be a 'bool'", fault.at);
  shader.error(fmt::format("the condition must be a 'bool', not '{}'", shader.spell(fault.operand_types[0])),
               operands[0], fault.at);
}

void report_unwritable(FailedShader& shader, const Fault& fault) {
  const Nesting& tokens = shader.tokens;
  const std::string_view sign = tokens[fault.at].text;
  const std::string_view what = fault.entry.between("(can't modify ", ")");
  if (!sign.ends_with('=') && sign != "++" && sign != "--") {
    const std::size_t close = tokens.partner(tokens.enclosing(fault.at));
    return shader.error(
        "an 'out' or 'inout' argument must be a variable that can be written",
        tokens[close].is(')') ? call_ending_at(tokens, close) : TokenRange{fault.at, fault.at + 1}, fault.at);
  }
  const TokenRange target = tokens.operand_before(fault.at);
  const std::string_view name = fault.entry.between("\"", "\"");
  const bool is_named = !name.empty() && !name.starts_with("anon@");
  shader.error(fmt::format("cannot modify {}{}{}", is_named ? fmt::format("'{}'", name) : "this value",
                           what.empty() ? "" : ", which is ",
                           what.starts_with("shader ") ? fmt::format("a {}", what) : std::string(what)),
               target, fault.at);
}

void report_redefinition(FailedShader& shader, const Fault& fault) {
  const std::size_t at = subject_of(shader.tokens, fault);
  shader.error(fmt::format("redefinition of '{}'", fault.entry.subject), at);
  for (const VisibleName& visible : visible_names(shader.tokens, at)) {
    if (shader.tokens[visible.at].text != fault.entry.subject) continue;
    if (shader.tokens[visible.at].place.line != 0) shader.note("it is already declared here", visible.at);
    return;
  }
}

void report_missing_extension(FailedShader& shader, const Fault& fault) {
  const std::string_view choices = fault.entry.between("GL_", "");
  if (choices.empty()) return report_in_glslangs_words(shader, fault);
  shader.error(fmt::format("required extension not requested for '{}'; add '#extension GL_{} : require'",
                           fault.entry.subject, choices.substr(0, choices.find(' '))),
               subject_of(shader.tokens, fault));
}

void report_reserved_word(FailedShader& shader, const Fault& fault) {
  shader.error(fmt::format("'{}' is a reserved word", fault.entry.subject), fault.at);
}

void report_layout_qualifier(FailedShader& shader, const Fault& fault) {
  report_unknown_layout_qualifier(shader, {fault.entry, subject_of(shader.tokens, fault)});
}

/// Which expressions a wording needs the types of, and which token the fault must be at for it.
enum class Operands : std::uint8_t { none, arguments, before_dot, returned, condition, initializer };

struct Wording {
  /// A part of glslang's text, or its subject.
  std::string_view sign;
  void (*report)(FailedShader&, const Fault&);
  Operands operands = Operands::none;
};

constexpr auto wordings = std::to_array<Wording>({
    {"syntax error", report_syntax_error},
    {"undeclared identifier", report_undeclared},
    {"no matching overloaded function", report_failed_call, Operands::arguments},
    {"ambiguous best function", report_failed_call, Operands::arguments},
    {"constructor", report_constructor, Operands::arguments},
    {"cannot construct this type", report_opaque_constructor},
    {"no such field", report_member, Operands::before_dot},
    {"cannot apply to an array", report_member, Operands::before_dot},
    {"does not apply to this type", report_member, Operands::before_dot},
    {"vector swizzle", report_member, Operands::before_dot},
    {"unknown swizzle", report_member, Operands::before_dot},
    {"cannot convert return value", report_return, Operands::returned},
    {"type does not match, or is not convertible to, the function's return type", report_return,
     Operands::returned},
    {"function does not return a value", report_missing_return},
    {"cannot convert from", report_conversion},
    {"non-convertible constant type", report_constant, Operands::initializer},
    {"wrong operand types", report_binary_operator},
    {"wrong operand type no", report_unary_operator},
    {"boolean expression expected", report_condition, Operands::condition},
    {"l-value required", report_unwritable},
    {"redefinition", report_redefinition},
    {"required extension not requested", report_missing_extension},
    {"Reserved word", report_reserved_word},
    {"no such layout identifier", report_layout_qualifier},
    {"unrecognized layout identifier", report_layout_qualifier},
});

bool stands_right(Operands operands, const Nesting& tokens, std::size_t at) {
  if (operands == Operands::arguments) return tokens[at].is(')') && tokens.partner(at) < at;
  if (operands == Operands::before_dot) return tokens[at].is_word() && tokens[at - 1].is('.');
  if (operands == Operands::initializer) {
    const std::size_t sign = after_declarator(tokens, at);
    return tokens[at].is_word() && !tokens[at - 1].is(',') && tokens[sign].is('=') &&
           !tokens[sign + 1].is('{');
  }
  return operands != Operands::returned || tokens[at].text == "return";
}

Wording wording_for(const Nesting& tokens, const Fault& fault) {
  for (const Wording& wording : wordings) {
    if ((fault.entry.mentions(wording.sign) ||
         (wording.sign == "constructor" && fault.entry.subject == wording.sign)) &&
        stands_right(wording.operands, tokens, fault.at))
      return wording;
  }
  return {"", report_in_glslangs_words};
}

/// Its latest declaration. `mangled` is as in "f(vf3;".
std::size_t function_named(const Nesting& tokens, std::string_view mangled) {
  for (const VisibleName& visible : visible_names(tokens, tokens.size())) {
    if (tokens[visible.at].text == mangled.substr(0, mangled.find('('))) return visible.at;
  }
  return tokens.size();
}

}  // namespace

std::vector<TokenRange> operands_of(const Nesting& tokens, const Fault& fault) {
  const std::size_t at = fault.at;
  switch (wording_for(tokens, fault).operands) {
    case Operands::arguments:
      return tokens.items_in(tokens.partner(at));
    case Operands::before_dot:
      return {tokens.operand_before(at - 1)};
    case Operands::returned:
      return {tokens.expression_from(at + 1)};
    case Operands::condition:
      return {tokens[at].text == "if" || tokens[at].text == "while" ? tokens.expression_from(at + 2)
                                                                    : TokenRange()};
    case Operands::initializer:
      return {tokens.expression_from(after_declarator(tokens, at) + 1)};
    case Operands::none:
      break;
  }
  return {};
}

void report(FailedShader& shader, const Fault& fault) {
  wording_for(shader.tokens, fault).report(shader, fault);
}

void report_unplaced(FailedShader& shader, const LogEntry& entry) {
  const Nesting& tokens = shader.tokens;
  const auto name_in = [](std::string_view mangled) { return mangled.substr(0, mangled.find('(')); };
  if (entry.mentions("Missing entry point")) {
    shader.error("the shader has no main function", tokens.size());
    shader.diagnostics.back().code = codes::glsl_no_main;
  } else if (const std::string_view undefined = entry.between("(body) found: ", ""); !undefined.empty()) {
    shader.error(fmt::format("the function '{}' is called, but has no body", name_in(undefined)),
                 function_named(tokens, undefined));
  } else if (const std::string_view caller = entry.between("Recursion detected: ", " "); !caller.empty()) {
    shader.error(fmt::format("'{}' calls '{}' recursively, which GLSL does not allow", name_in(caller),
                             name_in(entry.between(" calling ", ""))),
                 function_named(tokens, caller));
  } else {
    const std::string message = plain_message(entry);
    shader.error(message,
                 message.starts_with("#version") || message.starts_with("version") ? 0 : tokens.size());
  }
}

std::string plain_message(const LogEntry& entry) {
  return tidied(entry, [](std::string_view description) {
    const TypeDescription type = read_type_description(description);
    return type.element + type.dimensions;
  });
}

}  // namespace kiln::glsl
