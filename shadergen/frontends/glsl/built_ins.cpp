#include "shadergen/frontends/glsl/built_ins.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <tuple>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/type_descriptions.hpp"

namespace kiln::glsl {
namespace {

/// glslang lists these only as "anonymous member 0" and so on.
constexpr std::array<std::array<std::string_view, 2>, 4> per_vertex_outputs{{{"gl_Position", "vec4"},
                                                                             {"gl_PointSize", "float"},
                                                                             {"gl_ClipDistance", "float[]"},
                                                                             {"gl_CullDistance", "float[]"}}};

/// Removes the "<GL_A,GL_B,>" that may end a line of the listing.
std::vector<std::string> take_extensions(std::string_view& line) {
  if (!line.ends_with(",>")) return {};
  const std::size_t start = line.rfind('<');
  const std::vector<std::string_view> names =
      split_descriptions(line.substr(start + 1, line.size() - start - 2));
  line = trimmed(line.substr(0, start));
  return {names.begin(), names.end()};
}

/// From "global float modf( in float , out float )".
Signature read_signature(std::string_view name, std::string_view line) {
  Signature signature{.name = std::string(name), .extensions = take_extensions(line)};
  const std::size_t open = line.find('(');
  const TypeDescription result = read_type_description(line.substr(0, open));
  signature.result = result.element + result.dimensions;
  for (const std::string_view text : split_descriptions(line.substr(open + 1, line.size() - open - 2))) {
    TypeDescription type = read_type_description(text);
    signature.parameters.push_back(
        {std::move(type.direction), type.element + type.dimensions, std::move(type.name)});
  }
  return signature;
}

/// 0 for what most shaders use, and more for what is rarer.
int rarity_of(std::string_view type) {
  if (type.ends_with("_t") || type.find('8') != type.npos || type.find('6') != type.npos) return 4;
  if (type == "double" || type.starts_with("dvec") || type.starts_with("dmat")) return 3;
  const bool is_plain = !type.starts_with('u') && (!type.starts_with('i') || type.starts_with("image"));
  if (!is_plain || type.starts_with('b')) return 2;
  return type.find("1D") != type.npos || type.find("Rect") != type.npos ? 1 : 0;
}

int rarity_of(const Signature& signature) {
  int rarity = 0;
  for (const Signature::Parameter& parameter : signature.parameters)
    rarity = std::max(rarity, rarity_of(parameter.type));
  return rarity;
}

std::vector<std::string> list_types() {
  std::vector<std::string> types{"float", "int",    "uint",    "bool",
                                 "void",  "double", "sampler", "samplerShadow"};
  for (const char* prefix : {"", "i", "u", "b", "d"}) {
    for (const int size : {3, 2, 4}) types.push_back(fmt::format("{}vec{}", prefix, size));
  }
  for (const char* prefix : {"", "d"}) {
    for (const char* size : {"4", "3", "2", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"})
      types.push_back(fmt::format("{}mat{}", prefix, size));
  }
  for (const char* prefix : {"", "i", "u"}) {
    for (const char* kind : {"sampler", "image", "texture"}) {
      for (const char* shape :
           {"2D", "3D", "Cube", "1D", "2DArray", "CubeArray", "1DArray", "2DMS", "2DMSArray", "Buffer"})
        types.push_back(fmt::format("{}{}{}", prefix, kind, shape));
    }
    for (const char* shape : {"", "MS"}) types.push_back(fmt::format("{}subpassInput{}", prefix, shape));
  }
  for (const char* shape : {"2D", "Cube", "1D", "2DArray", "CubeArray", "1DArray"})
    types.push_back(fmt::format("sampler{}Shadow", shape));
  return types;
}

}  // namespace

std::string to_string(const Signature& signature) {
  std::string text = fmt::format("{} {}(", signature.result, signature.name);
  for (const auto& [direction, type, name] : signature.parameters) {
    text += fmt::format("{}{}{}{}{}{}", text.ends_with('(') ? "" : ", ", direction,
                        direction.empty() ? "" : " ", type, name.empty() ? "" : " ", name);
  }
  return text + ')';
}

BuiltIns::BuiltIns(std::string_view listing) {
  std::map<std::string_view, BuiltIn> found;
  while (!listing.empty()) {
    std::string_view line = trimmed(take_line(listing));
    if (line.starts_with("anonymous member 0")) {
      for (const auto& [name, type] : per_vertex_outputs)
        found[name] = {std::string(name), std::string(type)};
    }
    const std::size_t colon = line.find(": ");
    if (colon == std::string_view::npos) continue;
    const std::string_view name = line.substr(0, colon);
    line.remove_prefix(colon + 2);
    if (!name.starts_with("gl_")) listed_overloads_[std::string(name)].append(line).push_back('\n');
    const auto [place, is_new] = found.try_emplace(name);
    BuiltIn& built_in = place->second;
    if (!is_new && built_in.extensions.empty()) continue;
    built_in = {.name = std::string(name), .extensions = take_extensions(line)};
    if (!name.starts_with("gl_")) continue;
    const TypeDescription type = read_type_description(line);
    built_in.type = type.element + type.dimensions;
  }
  for (auto& [name, built_in] : found) names_.push_back(std::move(built_in));
}

const BuiltIn* BuiltIns::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(names_, name, std::less<>(), &BuiltIn::name);
  return found != names_.end() && found->name == name ? &*found : nullptr;
}

std::vector<Signature> BuiltIns::overloads(std::string_view name) const {
  const auto listed = listed_overloads_.find(name);
  if (listed == listed_overloads_.end()) return {};
  std::vector<Signature> signatures;
  for (std::string_view lines = listed->second; !lines.empty();) {
    Signature signature = read_signature(name, take_line(lines));
    // Stand-ins for long and cooperative vectors, which are listed with no component type and no extension.
    const auto is_stand_in = [&](const Signature::Parameter& parameter) {
      return parameter.type == "vector" ||
             (parameter.type.starts_with("coop") && signature.extensions.empty());
    };
    if (std::ranges::none_of(signature.parameters, is_stand_in)) signatures.push_back(std::move(signature));
  }
  std::ranges::stable_sort(signatures, {}, [](const Signature& signature) {
    return std::pair(rarity_of(signature), signature.parameters.size());
  });
  return signatures;
}

const BuiltIns& built_ins(LanguageVersion version, const GlslangSettings& settings) {
  static std::mutex mutex;
  static std::map<std::tuple<int, bool, Stage>, BuiltIns> known;
  const bool is_es = version.profile == "es";
  version.profile = is_es ? "es" : "";
  if (!parse_language_version(fmt::format("{}{}", version.number, version.profile)))
    version.number = is_es ? 320 : 460;
  const std::tuple key(version.number, is_es, settings.stage);
  const std::lock_guard lock(mutex);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  return known.try_emplace(key, list_built_ins(version, settings)).first->second;
}

const BuiltIns& built_ins(const TokenStream& stream) {
  const Result<LanguageVersion> forced = parse_language_version(stream.settings.options.version);
  const bool states_one = !stream.tokens.empty() && stream.tokens[0].kind == Token::Kind::directive;
  return built_ins(forced       ? *forced
                   : states_one ? version_in(stream.tokens[0].text)
                                : LanguageVersion(),
                   stream.settings);
}

std::span<const std::string> built_in_types() {
  static const std::vector<std::string> types = list_types();
  return types;
}

}  // namespace kiln::glsl
