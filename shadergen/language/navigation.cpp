// Definitions, the outline of a file, and the code that is left out.
#include <set>

#include "shadergen/language/descriptions.hpp"
#include "shadergen/language/meanings.hpp"
#include "shadergen/language/other_branches.hpp"

namespace kiln::language {
namespace {

/// Where its name is spelt. For a name that ## makes, it is the use of the macro.
std::optional<glsl::Spelling> place_of_name(const Analysis& analysis, const Symbol& symbol) {
  const std::optional<glsl::Spelling> spelling = analysis.spelling_of(symbol.name);
  return spelling || symbol.declarator.empty() ? spelling : analysis.extent_of(symbol.declarator.first(1));
}

/// Rather than a prototype, or a block that is declared ahead.
const Symbol* with_body(const Analysis& analysis, const Symbol& symbol) {
  if (symbol.has_body || (symbol.kind != SymbolKind::function && symbol.kind != SymbolKind::block))
    return &symbol;
  for (const Symbol& other : analysis.bindings.symbols) {
    if (other.has_body && other.identity() == symbol.identity()) return &other;
  }
  return &symbol;
}

std::vector<Location> find_included_file(const Analysis& analysis, const Position& position) {
  const std::optional<std::uint32_t> file = analysis.find_file(position.file);
  if (!file) return {};
  const std::string& text = analysis.file(*file).text;
  const std::size_t offset = position.offset - analysis.file(*file).mark_size;
  if (offset >= text.size()) return {};
  glsl::Lexer lines(text);
  Token line = lines.next_line();
  while (line && line.text.data() + line.text.size() < &text[offset]) line = lines.next_line();
  if (line.kind != Token::Kind::directive || line.text.data() > &text[offset] ||
      DirectiveWords(line.text).name != "include")
    return {};
  for (const Inclusion& inclusion : analysis.directives.inclusions) {
    if (inclusion.directive.data() == line.text.data()) return {{analysis.file(inclusion.file).path, {}}};
  }
  const std::shared_ptr<const Analysis> other =
      analysis.choices.empty() ? with_branch_at(analysis, line.text) : nullptr;
  return other ? find_included_file(*other, position) : std::vector<Location>();
}

/// For a macro that this variant does not define, the #define lines that it leaves out.
void add_skipped_defines(const Analysis& analysis, std::string_view name,
                         std::vector<glsl::Spelling>& places) {
  for (const glsl::SourceFile& file : *analysis.stream.files) {
    glsl::Lexer lines(file.text);
    while (const Token line = lines.next_line()) {
      if (line.kind != Token::Kind::directive) continue;
      DirectiveWords words(line.text);
      if (const Token word = words.rest.next(); words.name == "define" && word.text == name)
        places.push_back(*analysis.spelling_of(word.text));
    }
  }
}

std::optional<DocumentSymbol> describe_in_file(const Analysis& analysis, const Symbol& symbol,
                                               std::uint32_t file) {
  const bool is_macro = symbol.kind == SymbolKind::macro;
  if (symbol.name.empty() || (is_macro && symbol.definition.empty())) return std::nullopt;
  const std::optional<glsl::Spelling> name =
      is_macro ? analysis.spelling_of(symbol.name) : analysis.extent_of(symbol.declarator.first(1));
  if (!name || name->file != file) return std::nullopt;
  DocumentSymbol described{std::string(symbol.name), detail_of(symbol), symbol.kind, range_of(*name),
                           range_of(*name)};
  const auto widen = [&](const Range& range) {
    described.range = {std::min(described.range.begin, range.begin),
                       std::max(described.range.end, range.end)};
  };
  const std::optional<glsl::Spelling> whole =
      is_macro ? analysis.spelling_of(trimmed(symbol.definition)) : analysis.extent_of(symbol.whole);
  if (whole && whole->file == file) widen(range_of(*whole));
  if (!symbol.is_type() || !symbol.has_body) return described;
  for (const Symbol* member : symbol.parts) {
    if (std::optional<DocumentSymbol> child = describe_in_file(analysis, *member, file)) {
      widen(child->range);
      described.children.push_back(std::move(*child));
    }
  }
  return described;
}

}  // namespace

std::vector<Location> find_definition(const Analysis& analysis, const Position& position) {
  if (std::vector<Location> included = find_included_file(analysis, position); !included.empty())
    return included;
  const NameAtPosition name = name_at(analysis, position);
  std::vector<glsl::Spelling> places;
  for (const Meaning& meaning : name.meanings) {
    const Symbol& symbol = *with_body(*name.analysis, *meaning.symbol);
    if (symbol.kind == SymbolKind::macro && symbol.definition.empty()) {
      add_skipped_defines(*name.analysis, symbol.name, places);
    } else if (const std::optional<glsl::Spelling> place = place_of_name(*name.analysis, symbol)) {
      places.push_back(*place);
    }
  }
  std::vector<Location> locations;
  for (const glsl::Spelling& place : std::set(places.begin(), places.end())) {
    if (name.analysis->is_on_disk(place.file))
      locations.push_back({name.analysis->file(place.file).path, range_of(place)});
  }
  return locations;
}

std::vector<DocumentSymbol> document_symbols(const Analysis& analysis, const std::filesystem::path& file) {
  const std::optional<std::uint32_t> index = analysis.find_file(file);
  if (!index) return {};
  // A file that is included twice declares its names twice.
  std::map<std::pair<Range, std::string_view>, DocumentSymbol> ordered;
  for (const std::deque<Symbol>* symbols : {&analysis.directives.symbols, &analysis.bindings.symbols}) {
    for (const Symbol& symbol : *symbols) {
      if (symbol.scope != 0 || symbol.owner != nullptr) continue;
      if (std::optional<DocumentSymbol> described = describe_in_file(analysis, symbol, *index))
        ordered.try_emplace({described->name_range, symbol.name}, std::move(*described));
    }
  }
  std::vector<DocumentSymbol> outline;
  outline.reserve(ordered.size());
  for (auto& entry : ordered) outline.push_back(std::move(entry.second));
  return outline;
}

std::vector<Range> inactive_ranges(const Analysis& analysis, const std::filesystem::path& file) {
  const std::optional<std::uint32_t> index = analysis.find_file(file);
  std::vector<Range> ranges;
  for (const Branch& branch : analysis.directives.branches) {
    if (branch.is_taken || branch.file != index) continue;
    std::string_view lines = body_of(analysis, branch);
    take_line(lines);
    lines = lines.substr(0, lines.rfind('\n') + 1);
    if (lines.empty()) continue;
    // Those within another come right after it.
    const Range range = range_of(*analysis.spelling_of(lines));
    if (ranges.empty() || range.begin >= ranges.back().end) ranges.push_back(range);
  }
  return ranges;
}

}  // namespace kiln::language
