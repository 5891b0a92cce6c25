#include "shadergen/frontends/glsl/call_errors.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "shadergen/frontends/glsl/built_ins.hpp"
#include "shadergen/frontends/glsl/name_errors.hpp"
#include "shadergen/frontends/glsl/visible_names.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

constexpr WordSet parameter_qualifiers("in", "out", "inout", "const", "highp", "mediump", "lowp", "precise",
                                       "readonly", "writeonly", "coherent", "volatile", "restrict",
                                       "nonuniformEXT");

struct Candidate {
  Signature signature;
  /// The token that names it, unless it is built in.
  std::optional<std::size_t> declared;
};

/// Appends the tokens of each `[...]` from `at` on, and returns the token after them.
std::size_t append_dimensions(const FailedShader& shader, std::size_t at, std::string& type) {
  while (shader.tokens[at].is('[')) {
    for (const std::size_t end = shader.tokens.after(at); at < end; ++at) type += shader.name(at);
  }
  return at;
}

Signature::Parameter read_declared_parameter(const FailedShader& shader, TokenRange range) {
  Signature::Parameter parameter;
  std::size_t at = range.begin;
  for (; parameter_qualifiers.contains(shader.tokens[at].text); ++at) {
    if (shader.tokens[at].text.ends_with("out")) parameter.direction = shader.name(at);
  }
  parameter.type = shader.name(at);
  at = append_dimensions(shader, at + 1, parameter.type);
  if (at < range.end) {
    parameter.name = shader.name(at);
    append_dimensions(shader, at + 1, parameter.type);
  }
  return parameter;
}

Signature declared_signature(const FailedShader& shader, std::size_t name) {
  Signature signature{.name = std::string(shader.name(name))};
  const TokenRange result = shader.tokens.operand_before(name);
  for (std::size_t at = result.begin; at < result.end; ++at) signature.result += shader.name(at);
  for (const TokenRange range : shader.tokens.items_in(name + 1)) {
    if (shader.tokens[range.begin].text != "void")
      signature.parameters.push_back(read_declared_parameter(shader, range));
  }
  return signature;
}

/// The shader's own, in order. Of a prototype and its definition, the later stands for both.
std::vector<Candidate> declared_candidates(const FailedShader& shader, std::size_t callee) {
  std::vector<Candidate> candidates;
  for (const VisibleName& visible : visible_names(shader.tokens, callee)) {
    if (visible.kind != VisibleName::Kind::function ||
        shader.tokens[visible.at].text != shader.tokens[callee].text)
      continue;
    Signature signature = declared_signature(shader, visible.at);
    const auto is_same = [&](const Candidate& other) {
      return std::ranges::equal(other.signature.parameters, signature.parameters, {},
                                &Signature::Parameter::type, &Signature::Parameter::type);
    };
    if (std::ranges::none_of(candidates, is_same)) candidates.push_back({std::move(signature), visible.at});
  }
  std::ranges::reverse(candidates);
  return candidates;
}

/// The place of a scalar's or a vector's components among int, uint, float and double, and its size.
std::optional<std::pair<int, char>> rank_and_size(std::string_view type) {
  constexpr std::array<std::array<std::string_view, 2>, 4> kinds{
      {{"int", "ivec"}, {"uint", "uvec"}, {"float", "vec"}, {"double", "dvec"}}};
  for (int rank = 0; const auto& [scalar, vector] : kinds) {
    if (type == scalar) return std::pair(rank, '1');
    if (type.starts_with(vector) && type.size() == vector.size() + 1) return std::pair(rank, type.back());
    ++rank;
  }
  return std::nullopt;
}

bool takes(const Signature::Parameter& parameter, std::string_view argument) {
  if (parameter.type == argument || argument == "?") return true;
  const auto from = rank_and_size(argument);
  const auto to = rank_and_size(parameter.type);
  if (!from || !to || from->second != to->second || parameter.direction == "inout") return false;
  return parameter.direction == "out" ? to->first < from->first : from->first < to->first;
}

/// Less is a better fit. An opaque argument is seldom the wrong one. The overloads for doubles take floats
/// too, but are seldom meant.
std::size_t misfit_of(const Signature& signature, const std::vector<std::string>& arguments) {
  const std::size_t shared = std::min(signature.parameters.size(), arguments.size());
  std::size_t misfit = 3 * (std::max(signature.parameters.size(), arguments.size()) - shared);
  for (std::size_t at = 0; at < shared; ++at) {
    const Signature::Parameter& parameter = signature.parameters[at];
    if (!takes(parameter, arguments[at])) misfit += is_opaque_type(arguments[at]) ? 8 : 2;
    if (parameter.type == "double" || parameter.type.starts_with("dvec"))
      misfit += parameter.type != arguments[at] ? 1 : 0;
  }
  return misfit;
}

std::string why_not(const Signature& signature, const std::vector<std::string>& arguments) {
  const std::size_t count = signature.parameters.size();
  if (count != arguments.size())
    return fmt::format(", which takes {} argument{}", count, count == 1 ? "" : "s");
  for (std::size_t at = 0; at < count; ++at) {
    if (!takes(signature.parameters[at], arguments[at]))
      return fmt::format(", but argument {} is '{}'", at + 1, arguments[at]);
  }
  return {};
}

std::vector<std::string> argument_types(FailedShader& shader, const Fault& fault) {
  std::vector<std::string> types;
  types.reserve(fault.operand_types.size());
  for (const TypeDescription& type : fault.operand_types) types.push_back(shader.spell(type));
  return types;
}

/// As "mix(vec3, vec2, float)".
std::string spell_call(const FailedShader& shader, std::size_t close,
                       const std::vector<std::string>& arguments) {
  std::string callee;
  for (std::size_t at = call_ending_at(shader.tokens, close).begin; at < shader.tokens.partner(close); ++at)
    callee += shader.name(at);
  return fmt::format("{}({})", callee, fmt::join(arguments, ", "));
}

}  // namespace

TokenRange call_ending_at(const Nesting& tokens, std::size_t close) {
  std::size_t begin = tokens.partner(close);
  while (tokens[begin - 1].is(']') && tokens.partner(begin - 1) < begin) begin = tokens.partner(begin - 1);
  return {tokens[begin - 1].is_word() ? begin - 1 : begin, close + 1};
}

bool is_unknown_function(const FailedShader& shader, std::size_t at) {
  return declared_candidates(shader, at).empty() &&
         built_ins(shader.stream).find(shader.tokens[at].text) == nullptr;
}

void report_failed_call(FailedShader& shader, const Fault& fault) {
  const TokenRange call = call_ending_at(shader.tokens, fault.at);
  if (is_unknown_function(shader, call.begin)) return report_unknown_name(shader, call.begin, NameUse::call);

  const std::vector<std::string> arguments = argument_types(shader, fault);
  const bool is_ambiguous = fault.entry.mentions("ambiguous");
  shader.error(
      fmt::format("{} the call '{}'", is_ambiguous ? "several functions fit" : "no matching function for",
                  spell_call(shader, fault.at, arguments)),
      call, call.begin);

  std::vector<Candidate> candidates = declared_candidates(shader, call.begin);
  // Listing the built-ins takes a while, and few of a shader's functions overload one.
  if (candidates.empty() || is_basic_function(shader.name(call.begin))) {
    for (Signature& signature : built_ins(shader.stream).overloads(shader.tokens[call.begin].text))
      candidates.push_back({std::move(signature)});
  }
  if (is_ambiguous)
    std::erase_if(candidates,
                  [&](const Candidate& one) { return !why_not(one.signature, arguments).empty(); });
  const auto misfit = [&](const Candidate& candidate) { return misfit_of(candidate.signature, arguments); };
  std::ranges::stable_sort(candidates, {}, misfit);
  constexpr std::size_t most_listed = 4;
  std::size_t listed = 0;
  for (const Candidate& candidate : candidates) {
    // Overloads that fit worse than the best are listed only for the shader's own functions.
    const bool is_worse = misfit(candidate) > misfit(candidates[0]) + 1 && !candidate.declared;
    if (listed == most_listed || is_worse) break;
    shader.note(fmt::format("candidate: {}{}", to_string(candidate.signature),
                            why_not(candidate.signature, arguments)),
                candidate.declared);
    ++listed;
  }
  if (const std::size_t left = candidates.size() - listed; left != 0)
    shader.note(fmt::format("and {} more overload{}", left, left == 1 ? "" : "s"));
}

void report_failed_constructor(FailedShader& shader, const Fault& fault, std::string_view cause) {
  const TokenRange call = call_ending_at(shader.tokens, fault.at);
  shader.error(fmt::format("cannot construct '{}': {}",
                           spell_call(shader, fault.at, argument_types(shader, fault)), cause),
               call, call.begin);
}

}  // namespace kiln::glsl
