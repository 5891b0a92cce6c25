#include "shadergen/frontends/glsl/name_errors.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "shadergen/base/spelling.hpp"
#include "shadergen/frontends/glsl/built_ins.hpp"
#include "shadergen/frontends/glsl/nearest_name.hpp"
#include "shadergen/frontends/glsl/visible_names.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

using NameKind = VisibleName::Kind;

constexpr auto leading_keywords = std::to_array<std::string_view>(
    {"return", "else",     "const",     "uniform",  "in",        "out",           "inout",
     "struct", "buffer",   "shared",    "flat",     "smooth",    "noperspective", "centroid",
     "patch",  "sample",   "invariant", "precise",  "precision", "highp",         "mediump",
     "lowp",   "readonly", "writeonly", "coherent", "volatile",  "restrict",      "case",
     "do",     "varying",  "attribute"});
constexpr auto keywords_before_parentheses =
    std::to_array<std::string_view>({"if", "for", "while", "switch", "layout", "return"});
constexpr auto lone_keywords =
    std::to_array<std::string_view>({"break", "continue", "discard", "return", "else", "default"});

constexpr auto layout_qualifiers = std::to_array<std::string_view>({"location",
                                                                    "binding",
                                                                    "set",
                                                                    "push_constant",
                                                                    "constant_id",
                                                                    "std140",
                                                                    "std430",
                                                                    "scalar",
                                                                    "offset",
                                                                    "align",
                                                                    "component",
                                                                    "index",
                                                                    "row_major",
                                                                    "column_major",
                                                                    "input_attachment_index",
                                                                    "local_size_x",
                                                                    "local_size_y",
                                                                    "local_size_z",
                                                                    "local_size_x_id",
                                                                    "local_size_y_id",
                                                                    "local_size_z_id",
                                                                    "early_fragment_tests",
                                                                    "buffer_reference",
                                                                    "vertices",
                                                                    "max_vertices",
                                                                    "max_primitives",
                                                                    "invocations",
                                                                    "points",
                                                                    "lines",
                                                                    "triangles",
                                                                    "quads",
                                                                    "isolines",
                                                                    "line_strip",
                                                                    "triangle_strip",
                                                                    "equal_spacing",
                                                                    "fractional_even_spacing",
                                                                    "fractional_odd_spacing",
                                                                    "rgba8",
                                                                    "rgba16f",
                                                                    "rgba32f",
                                                                    "rg16f",
                                                                    "rg32f",
                                                                    "r8",
                                                                    "r16f",
                                                                    "r32f",
                                                                    "r32i",
                                                                    "r32ui"});

/// The words that people bring from HLSL and from OpenGL, and what Vulkan's GLSL has for them.
constexpr auto foreign_words =
    std::to_array<std::array<std::string_view, 2>>({{"lerp", "mix"},
                                                    {"frac", "fract"},
                                                    {"saturate", "clamp(x, 0.0, 1.0)"},
                                                    {"rsqrt", "inversesqrt"},
                                                    {"atan2", "atan"},
                                                    {"fmod", "mod"},
                                                    {"ddx", "dFdx"},
                                                    {"ddy", "dFdy"},
                                                    {"mul", "a * b"},
                                                    {"tex2D", "texture"},
                                                    {"float2", "vec2"},
                                                    {"float3", "vec3"},
                                                    {"float4", "vec4"},
                                                    {"float3x3", "mat3"},
                                                    {"float4x4", "mat4"},
                                                    {"gl_VertexID", "gl_VertexIndex"},
                                                    {"gl_InstanceID", "gl_InstanceIndex"},
                                                    {"gl_FragColor", "layout(location = 0) out vec4"}});

bool suits(NameKind kind, NameUse use) {
  if (use == NameUse::value) return kind == NameKind::variable;
  return kind == NameKind::type || (kind == NameKind::function && use == NameUse::call);
}

void consider_built_ins(const TokenStream& stream, NameUse use, NearestName& nearest) {
  const auto has_that_use = [&](std::string_view name) {
    return name.starts_with("gl_") == (use == NameUse::value);
  };
  for (const std::string_view name : stream.dialect_names.built_ins) {
    if (has_that_use(name)) nearest.consider(name);
  }
  for (const BuiltIn& built_in : built_ins(stream).names()) {
    if (has_that_use(built_in.name)) nearest.consider(built_in.name, !built_in.extensions.empty());
  }
}

NearestName nearest_to(FailedShader& shader, std::size_t at, NameUse use) {
  NearestName nearest(shader.name(at));
  const bool leads = shader.tokens.starts_statement(at) || shader.tokens[at - 1].text == "else" ||
                     shader.tokens[at - 1].is(')');
  if (leads && use == NameUse::value && (shader.tokens[at + 1].is(';') || shader.tokens[at + 1].is('{')))
    nearest.consider_all(lone_keywords);
  for (const VisibleName& visible : visible_names(shader.tokens, at)) {
    const std::string_view name = shader.name(visible.at);
    if (suits(visible.kind, use) && !name.starts_with("kiln_")) nearest.consider(name);
  }
  for (const MacroDefinition& macro : shader.macros()) nearest.consider(macro.name);
  if (use == NameUse::value) {
    nearest.consider_all(std::array{"true", "false"});
    if (leads) nearest.consider("return");
  } else {
    for (const std::string& type : built_in_types()) nearest.consider(type, type[0] == 'b' || type[0] == 'd');
  }
  if (use == NameUse::call && leads) nearest.consider_all(keywords_before_parentheses);
  if (use == NameUse::type) {
    nearest.consider_all(leading_keywords);
  } else if (use == NameUse::call || !nearest.is_convincing()) {
    consider_built_ins(shader.stream, use, nearest);
  }
  return nearest;
}

/// A global of that very name, which comes too late.
std::optional<std::size_t> later_declaration(const FailedShader& shader, std::size_t at, NameUse use) {
  std::optional<std::size_t> found;
  for (const VisibleName& visible : visible_names(shader.tokens, shader.tokens.size())) {
    if (visible.at > at && suits(visible.kind, use) && shader.name(visible.at) == shader.name(at))
      found = visible.at;
  }
  return found;
}

bool is_function(const FailedShader& shader, std::size_t at) {
  return is_basic_function(shader.name(at)) ||
         std::ranges::any_of(visible_names(shader.tokens, at), [&](const VisibleName& visible) {
           return visible.kind == NameKind::function && shader.name(visible.at) == shader.name(at);
         });
}

constexpr std::array<std::string_view, 3> swizzle_sets{"xyzw", "rgba", "stpq"};

/// The set that most of the letters are from, cut to the vector's size.
std::string_view likely_set(std::string_view swizzle, std::size_t size) {
  const auto votes = [&](std::string_view set) {
    return std::ranges::count_if(swizzle, [&](char c) { return set.substr(0, size).find(c) != set.npos; });
  };
  return std::ranges::max(swizzle_sets, {}, votes).substr(0, size);
}

/// Replaces the one letter that is not of the set: by its like in another set, or else by the letter of its
/// position. Empty if that gives no likely swizzle.
std::string mended_swizzle(std::string swizzle, std::string_view set) {
  const std::size_t wrong = swizzle.find_first_not_of(set);
  if (swizzle.size() == 1 || wrong == std::string::npos || wrong != swizzle.find_last_not_of(set)) return {};
  std::size_t index = wrong;
  for (const std::string_view other : swizzle_sets) {
    if (other.find(swizzle[wrong]) != other.npos) index = other.find(swizzle[wrong]);
  }
  if (index >= set.size() || swizzle.size() > 4 || swizzle.find(set[index]) != std::string::npos) return {};
  swizzle[wrong] = set[index];
  return swizzle;
}

}  // namespace

void report_unknown_name(FailedShader& shader, std::size_t at, NameUse use) {
  const std::string_view name = shader.name(at);
  const auto report = [&](std::string_view what, std::string_view advice) {
    shader.error(fmt::format("{} '{}'{}", what, name, advice), at);
  };
  std::string_view what = use == NameUse::value  ? "undeclared identifier"
                          : use == NameUse::call ? "undeclared function"
                                                 : "unknown type";
  if (const std::optional<std::size_t> later = later_declaration(shader, at, use)) {
    report(what, "");
    return shader.note("it is declared here, after that use", later);
  }
  if (use == NameUse::value && is_function(shader, at))
    return report(what, "; a function of that name needs its arguments in parentheses");
  for (const auto& [foreign, ours] : foreign_words) {
    if (foreign == name) return report(what, fmt::format("; Vulkan's GLSL has '{}' for that", ours));
  }
  const auto macro = std::ranges::find(shader.macros(), name, &MacroDefinition::name);
  if (macro != shader.macros().end() && macro->file != nullptr) {
    report(what, "");
    return shader.note("this macro does not apply there", *macro, macro->name);
  }
  const NearestName nearest = nearest_to(shader, at, use);
  if (use != NameUse::value && (std::ranges::count(leading_keywords, nearest.name()) != 0 ||
                                std::ranges::count(keywords_before_parentheses, nearest.name()) != 0))
    what = "unknown word";
  report(what, nearest.question());
}

bool is_unknown_type_or_keyword(FailedShader& shader, std::size_t at) {
  const Nesting& tokens = shader.tokens;
  const std::string_view name = shader.name(at);
  const auto is_leading = [](std::string_view word) {
    return std::ranges::count(leading_keywords, word) != 0;
  };
  // An extension's keywords end in its vendor's capitals.
  const bool is_known = is_leading(name) || is_statement_keyword(name) || is_builtin_type(name) ||
                        is_basic_function(name) || name == "layout" || name.starts_with("gl_") ||
                        name.ends_with("EXT") || name.ends_with("NV") ||
                        std::ranges::count(built_in_types(), name) != 0;
  if (!tokens[at].is_word() || is_known) return false;
  if (std::ranges::any_of(visible_names(tokens, at),
                          [&](const VisibleName& one) { return shader.name(one.at) == name; }))
    return false;
  const Token& before = tokens[at - 1];
  const Token& next = tokens[at + 1];
  if (next.is('(') || next.is('{') || next.kind == Token::Kind::number) {
    NearestName nearest(name);
    nearest.consider_all(keywords_before_parentheses);
    nearest.consider_all(lone_keywords);
    nearest.consider("case");
    return tokens.starts_statement(at) && name.size() > 1 && nearest.is_convincing();
  }
  const bool may_be_type = tokens.starts_statement(at) || before.is('(') || before.is(',') ||
                           before.is(')') ||
                           (is_leading(before.text) && before.text != "return" && before.text != "struct");
  std::size_t declared = at + 1;
  while (tokens[declared].is('[')) declared = tokens.after(declared);
  // In a call, two words in a row lack a comma.
  const std::size_t open = tokens.enclosing(at);
  const bool is_argument =
      tokens[open].is('(') && tokens[open - 1].text != "for" && tokens.enclosing(open) != tokens.size();
  return may_be_type && !is_argument && tokens[open - 1].text != "layout" && tokens[declared].is_word();
}

void report_unknown_member(FailedShader& shader, const Fault& fault) {
  const TypeDescription& type = fault.operand_types[0];
  const std::string_view name = shader.name(fault.at);
  std::vector<std::string> members;
  members.reserve(type.members.size());
  for (const std::string& member : type.members) members.emplace_back(shader.unprefixed(member));
  if (!type.dimensions.empty()) {
    NearestName length(name);
    length.consider("length");
    return shader.error(
        fmt::format("the array '{}' has no member '{}'{}", shader.spell(type), name,
                    length.name().empty() ? "; choose an element with []" : length.question()),
        fault.at);
  }
  NearestName nearest(name);
  nearest.consider_all(members);
  shader.error(fmt::format("'{}' has no member '{}'{}", shader.spell(type), name,
                           nearest.name().empty() ? suggest(name, members) : nearest.question()),
               fault.at);
}

void report_bad_swizzle(FailedShader& shader, const Fault& fault) {
  const std::string type = shader.spell(fault.operand_types[0]);
  const std::string_view swizzle = shader.name(fault.at);
  const std::size_t size =
      type.find("vec") != std::string::npos ? static_cast<std::size_t>(type.back() - '0') : 1;
  const std::string_view set =
      likely_set(swizzle.size() > 4 && !is_swizzle(swizzle.substr(0, 4)) ? "" : swizzle, size);
  const std::string mended = mended_swizzle(std::string(swizzle), set);
  std::string advice = fmt::format("; it has {}", fmt::join(set, ", "));
  if (!mended.empty()) advice = fmt::format("; did you mean '{}'?", mended);
  const std::size_t wrong = swizzle.find_first_not_of(set);
  if (wrong == std::string_view::npos)
    return shader.error(fmt::format("the swizzle '{}' has more than four components", swizzle), fault.at);
  if (fault.entry.mentions("same set")) {
    return shader.error(fmt::format("the swizzle '{}' mixes the letters of xyzw, rgba and stpq{}", swizzle,
                                    mended.empty() ? "" : advice),
                        fault.at);
  }
  const bool is_word = swizzle.size() > 4 || swizzle.find_first_of(set) == std::string_view::npos;
  shader.error(
      fmt::format("'{}' has no component '{}'{}", type, is_word ? swizzle : swizzle.substr(wrong, 1), advice),
      fault.at);
}

void report_unknown_layout_qualifier(FailedShader& shader, const Fault& fault) {
  const std::string_view name = shader.name(fault.at);
  if (std::ranges::count(layout_qualifiers, name) != 0) {
    const bool has_value = shader.tokens[fault.at + 1].is('=');
    return shader.error(fmt::format("the layout qualifier '{}' is not for this stage, or {}", name,
                                    has_value ? "takes no value" : "needs a value"),
                        fault.at);
  }
  NearestName nearest(name);
  nearest.consider_all(layout_qualifiers);
  shader.error(fmt::format("unknown layout qualifier '{}'{}", name, nearest.question()), fault.at);
}

}  // namespace kiln::glsl
