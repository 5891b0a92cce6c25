#include "shadergen/project/viewer_source.hpp"

#include <fmt/core.h>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::project {
namespace {

std::string comment_after(std::string_view rest) {
  const std::string_view line = trimmed(take_line(rest));
  return std::string(line.starts_with("//") ? trimmed(line.substr(2)) : "");
}

void read_directive(std::string_view text, ViewerSource& source, std::set<std::string_view>& defined) {
  glsl::Lexer words(text.substr(1));
  const std::string_view keyword = words.next().text;
  if (keyword == "define") defined.insert(words.next().text);
  if (!keyword.starts_with("if") && keyword != "elif") return;
  while (const glsl::Token word = words.next()) source.tested.emplace(word.text);
}

}  // namespace

std::vector<ViewerBuffer> ViewerSource::buffers() const {
  constexpr int most_of_a_kind = 32;
  std::vector<ViewerBuffer> found;
  for (const auto& [macro, image] :
       {std::pair("BUFFER_", "u_buffer"), {"DOUBLE_BUFFER_", "u_doubleBuffer"}}) {
    for (int number = 0; number < most_of_a_kind; ++number) {
      ViewerBuffer buffer{fmt::format("{}{}", macro, number), fmt::format("{}{}", image, number)};
      if (tested.contains(buffer.macro)) found.push_back(std::move(buffer));
    }
  }
  return found;
}

ViewerSource read_viewer_source(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  ViewerSource source;
  std::set<std::string_view> defined;
  glsl::Lexer lexer(text);
  while (glsl::Token token = lexer.next()) {
    if (token.kind == glsl::Token::Kind::directive) read_directive(token.text, source, defined);
    source.has_surface_position |= token.text == "surfacePosition";
    for (bool has_more = token.text == "sampler2D"; has_more; has_more = token.is(',')) {
      const glsl::Token name = lexer.next();
      token = lexer.next();
      if (token.is(';') || token.is(',')) source.samplers.emplace(name.text, comment_after(lexer.rest()));
    }
  }
  std::erase_if(source.tested, [&](const std::string& macro) { return defined.contains(macro); });
  return source;
}

}  // namespace kiln::project
