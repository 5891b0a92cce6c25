#include "shadergen/frontends/glsl/token_stream.hpp"

#include <algorithm>
#include <functional>

#include <kiln/utf8_path.hpp>

namespace kiln::glsl {

std::string_view TokenStream::keep(std::string text) {
  return *made_texts.emplace_back(std::make_shared<const std::string>(std::move(text)));
}

void TokenStream::append(std::string code, Place place) {
  if (code.empty()) return;
  Lexer lexer(keep(std::move(code)));
  while (const Token token = lexer.next()) tokens.emplace_back(token).place = place;
}

TokenStream TokenStream::with_tokens(Tokens replacement) const {
  return {std::move(replacement), settings,   files,        sections,
          consumed_literals,      warnings,   hints,        guessed_names,
          restore_dialect,        made_texts, dialect_names};
}

std::optional<Spelling> TokenStream::spelling_of(const Token& token) const {
  const std::less<> before;
  for (std::uint32_t index = 0; index < files->size(); ++index) {
    const SourceFile& file = (*files)[index];
    const char* start = file.text.data();
    if (before(token.text.data(), start) || !before(token.text.data(), start + file.text.size())) continue;
    return Spelling{index, static_cast<std::size_t>(token.text.data() - start) + file.mark_size,
                    token.text.size()};
  }
  return std::nullopt;
}

std::string TokenStream::file_name(Place place) const {
  const Section& section = sections[place.section];
  return section.name.empty() ? to_utf8((*files)[section.file].path) : std::string(section.name);
}

std::uint32_t TokenStream::line_number(Place place) const {
  if (place.line == 0) return 0;
  return static_cast<std::uint32_t>(
      std::max<std::int64_t>(place.line + sections[place.section].line_shift, 0));
}

}  // namespace kiln::glsl
