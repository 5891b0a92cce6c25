#include "shadergen/frontends/dialects/overloads.hpp"

#include <array>
#include <map>
#include <set>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

/// The result and then the parameters. F is a float or a vector of floats, and f a float. I and i are the
/// same for ints, and M is a square matrix.
struct Family {
  std::string_view form;
  /// Each between spaces.
  std::string_view names;
};

constexpr std::array<Family, 17> families{{
    {"FF",
     " radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log exp2 log2 sqrt "
     "inversesqrt abs sign floor ceil fract round roundEven trunc normalize "},
    {"FFF", " atan pow mod min max step reflect "},
    {"FFf", " mod min max "},
    {"FfF", " step "},
    {"FFFF", " clamp mix smoothstep faceforward fma "},
    {"FFff", " clamp "},
    {"FFFf", " mix refract "},
    {"FffF", " smoothstep "},
    {"fF", " length "},
    {"fFF", " distance dot "},
    {"II", " abs sign "},
    {"III", " min max "},
    {"IIi", " min max "},
    {"IIII", " clamp "},
    {"IIii", " clamp "},
    {"MM", " inverse transpose "},
    {"fM", " determinant "},
}};

std::string type_for(char letter, int size) {
  if (letter == 'M') return fmt::format("mat{}", std::max(size, 2));
  const bool is_float = letter == 'F' || letter == 'f';
  if (size == 1 || letter == 'f' || letter == 'i') return is_float ? "float" : "int";
  return fmt::format("{}vec{}", is_float ? "" : "i", size);
}

/// By the types of their parameters, each with a function that calls it.
std::map<std::string, std::string> builtin_overloads(std::string_view name) {
  std::map<std::string, std::string> overloads;
  const std::string spaced = fmt::format(" {} ", name);
  for (const auto& [form, names] : families) {
    for (int size = 1; size <= 4 && names.find(spaced) != std::string_view::npos; ++size) {
      std::string types;
      std::string parameters;
      std::string arguments;
      for (std::size_t at = 1; at < form.size(); ++at) {
        types += type_for(form[at], size) + ',';
        parameters += fmt::format("{}{} x{}", at == 1 ? "" : ",", type_for(form[at], size), at);
        arguments += fmt::format("{}x{}", at == 1 ? "" : ",", at);
      }
      overloads[types] = fmt::format("{0} {1}{2}({3}){{return {2}({4});}}", type_for(form[0], size),
                                     users_prefix, name, parameters, arguments);
    }
  }
  return overloads;
}

std::string parameter_types(const EditedSource& source, const Global& function) {
  std::string types;
  for (const Parameter& parameter : read_parameters(source, function)) {
    types += source[parameter.declarator.type.begin].text;
    types += source[parameter.declarator.name + 1].is('[') ? "[]," : ",";
  }
  return types;
}

}  // namespace

std::string settle_overloads(const EditedSource& source, std::span<const Global> globals,
                             NameSet& callables) {
  std::map<std::string_view, std::set<std::string>> defined;
  for (const Global& global : globals) {
    if (global.kind == Global::Kind::function)
      defined[source[global.declarators[0].name].text].insert(parameter_types(source, global));
  }
  std::string forwarders;
  for (const auto& [name, signatures] : defined) {
    std::map<std::string, std::string> builtin = builtin_overloads(name);
    const bool is_builtin = !builtin.empty() || is_basic_function(name);
    std::size_t redefined = 0;
    for (const std::string& types : signatures) redefined += builtin.erase(types);
    if (is_builtin && redefined == 0) {
      callables.erase(name);
      continue;
    }
    for (const auto& [types, forwarder] : builtin) forwarders += forwarder;
  }
  return forwarders;
}

}  // namespace kiln::glsl
