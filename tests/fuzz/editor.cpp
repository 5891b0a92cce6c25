// Every question that an editor asks, of any text.
#include "shadergen/base/error.hpp"
#include "shadergen/language/language.hpp"
#include "tests/fuzz/targets.hpp"

namespace kiln::fuzz {
namespace {

Seeds editor_seeds() {
  return {
      R"(#version 450
#include "a.h"
layout(binding = 0) uniform Scene { Light lights[N]; vec3 tint; /* @default(1, 0.5, 0) */ } scene;
#ifdef FOG
float fade(float d) { return exp(-d); }
#elif N > 1
float fade(vec2 d) { return TWICE(d).x; }
#endif
void main() { for (int i = 0; i < N; ++i) { vec3 col = mix(vec3(0.5), scene.lights[i].at.zyx, fade(vec2(i))); } }
)"
      "\f#pragma once\n#define N 2\n#define TWICE(x) (x + x)\n// A lamp.\nstruct Light { vec3 at; };\n",
      "#define R iResolution\r\nvoid mainImage(out vec4 o, vec2 p) { o = p.x > 0. ? R.xyzz : vec4(0); }\r\n",
      "\xEF\xBB\xBFuniform float u[2];\nvarying vec2 v;\nvoid main() { gl_FragColor = vec4(v, u[0], 1); }"};
}

/// A form feed parts the main file from the text of every include.
bool ask_editors_questions(const std::string& bytes) {
  using namespace language;
  const std::size_t feed = std::min(bytes.find('\f'), bytes.size());
  const std::string text = bytes.substr(0, feed);
  const auto read = [&](const std::filesystem::path& path) -> Result<std::string> {
    if (path == "a.frag") return text;
    if (feed == bytes.size()) return fail(codes::file_missing, "no such file");
    return bytes.substr(feed + 1);
  };
  const auto check = [](const Range& range, std::size_t size) {
    require(range.begin <= range.end && range.end <= size, "a range is not in its file");
  };
  // A file that lacks a final line break is read with one, or with two.
  const std::size_t size_as_read = text.size() + 2;
  const std::shared_ptr<const Analysis> analysis = analyse("a.frag", {.read_file = read});
  for (const Range& range : inactive_ranges(*analysis, "a.frag")) check(range, size_as_read);
  for (const ColourLiteral& literal : find_colours(text)) {
    check(literal.range, text.size());
    (void)colour_text(text.substr(literal.range.begin, literal.range.end - literal.range.begin),
                      {0.25, 0.5, 1, 1});
  }
  // The places differ from one input to the next.
  for (std::size_t offset = std::hash<std::string>()(bytes) % (text.size() / 2 + 1); offset <= text.size();
       offset += text.size() / 2 + 1) {
    const Position position{"a.frag", offset};
    if (const std::optional<Hover> found = hover(*analysis, position)) check(found->range, text.size());
    (void)find_definition(*analysis, position);
    for (const Location& place : rename({{analysis}}, position, "other").value_or(Renaming()).places)
      check(place.range, place.file == "a.frag" ? text.size() : bytes.size());
    // As if the start of the text had been deleted since.
    for (const std::string_view now : {std::string_view(text), std::string_view(text).substr(offset / 2)}) {
      check(complete(*analysis, {"a.frag", now, offset}, 5).replaced, now.size());
      (void)signature_help(*analysis, {"a.frag", now, offset});
    }
  }
  const std::vector<DocumentSymbol> symbols = document_symbols(*analysis, "a.frag");
  for (const DocumentSymbol& symbol : symbols) {
    check(symbol.range, size_as_read);
    require(symbol.range.begin <= symbol.name_range.begin && symbol.name_range.end <= symbol.range.end,
            "a symbol's name is outside it");
  }
  return !symbols.empty();
}

}  // namespace

std::vector<Parser> editor_parsers() { return {{"language", editor_seeds, ask_editors_questions}}; }

}  // namespace kiln::fuzz
