// A rename is checked by making it: each analysis is made again from the changed texts, and every name must
// bind as it did. That finds shadowing, capture by macros and broken pasting with no rule for any of them.
#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/language/built_in_scope.hpp"
#include "shadergen/language/keywords.hpp"
#include "shadergen/language/meanings.hpp"
#include "shadergen/language/references.hpp"

namespace kiln::language {
namespace {

tl::unexpected<Diagnostics> refuse_rename(std::string_view name, std::string_view cause) {
  return fail(codes::usage, fmt::format("cannot rename '{}': {}", name, cause));
}

tl::unexpected<Diagnostics> nothing_to_rename() {
  return fail(codes::usage, "there is no name here that the shader declares");
}

bool is_given_define(const Analysis& analysis, std::string_view name) {
  return std::ranges::any_of(analysis.options.defines, [&](const Define& define) {
    return std::string_view(define.name).substr(0, define.name.find('(')) == name;
  });
}

// Each of these gives a reason to refuse, or nothing.

std::string why_name_is_fixed(const Analysis& analysis, const Symbol& symbol) {
  const std::string_view name = symbol.name;
  const bool is_dialects =
      symbol.has_qualifier("uniform") && analysis.built_ins->from_dialect().contains(name);
  if (symbol.is_built_in || is_dialects || name.starts_with("GL_")) return "it is built in";
  const bool is_toy_entry =
      analysis.kind.dialect == glsl::Dialect::webgl2 && (name == "mainImage" || name == "mainCubemap");
  if (symbol.scope == 0 && (name == "main" || is_toy_entry)) return "it is the entry point";
  const bool is_predefined = !symbol.definition.empty() && !analysis.spelling_of(symbol.definition);
  if (symbol.kind == SymbolKind::macro && (is_predefined || is_given_define(analysis, name)))
    return "it is defined outside the source, as by a variant";
  return {};
}

std::string why_name_is_invalid(std::string_view name) {
  // The most that glslang takes.
  constexpr std::size_t longest = 1024;
  if (name.empty() || name.size() > longest || is_digit(name[0]) ||
      !std::ranges::all_of(name, is_word_character))
    return fmt::format("'{}' is not an identifier", name);
  if (find_keyword(name) != nullptr) return fmt::format("'{}' is a keyword", name);
  if (name.starts_with("gl_") || name.starts_with("GL_") || name.find("__") != std::string_view::npos)
    return "names that start with gl_ or GL_, or that have two underscores together, are reserved";
  return {};
}

std::string why_name_clashes(const Analysis& analysis, const Symbol& renamed, std::string_view name) {
  if (renamed.scope == 0 && analysis.built_ins->find(name) != nullptr)
    return fmt::format("'{}' is built in", name);
  if (renamed.scope == 0 && (name == "main" || name == "mainImage"))
    return fmt::format("'{}' is for the entry point", name);
  for (const Symbol* other : symbols_named(analysis, name)) {
    if (other->kind == SymbolKind::macro)
      return fmt::format("'{}' is a macro, at {}", name, describe_place(analysis, other->name));
    if (other->scope == renamed.scope || renamed.kind == SymbolKind::macro)
      return fmt::format("'{}' is already declared, at {}", name, describe_place(analysis, other->name));
  }
  return {};
}

/// What stays the same for a symbol when its shader is analysed again.
std::size_t serial_of(const Meaning& meaning) {
  if (meaning.symbol == nullptr) return never;
  return meaning.symbol->is_built_in ? never - 1 : meaning.symbol->identity()->visible_from;
}

std::string why_meaning_changes(const Analysis& before, const Analysis& after, std::string_view old_name,
                                std::string_view new_name) {
  const auto change_at = [&](std::string_view text) {
    return fmt::format("as '{}', it would change the meaning of the code at {}", new_name,
                       describe_place(before, text));
  };
  const glsl::Tokens& tokens = before.stream.tokens;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view text = tokens[index].text;
    if (index == after.stream.tokens.size()) return change_at(text);
    const std::string_view now = after.stream.tokens[index].text;
    if ((now != text && (text != old_name || now != new_name)) ||
        serial_of(before.bindings.meanings[index]) != serial_of(after.bindings.meanings[index]))
      return change_at(text);
  }
  // A macro's parameter may have captured it.
  const std::vector<MacroMention>& mentions = before.directives.mentions;
  const auto [mention, other] =
      std::ranges::mismatch(mentions, after.directives.mentions, [](const auto& a, const auto& b) {
        return serial_of(a.meaning) == serial_of(b.meaning) &&
               a.meaning.symbol->kind == b.meaning.symbol->kind;
      });
  if (mention != mentions.end()) return change_at(mention->text);
  if (other != after.directives.mentions.end() || tokens.size() != after.stream.tokens.size())
    return change_at({});
  return {};
}

FileTexts renamed_texts(const Uses& uses, std::string_view new_name) {
  FileTexts texts;
  for (const std::shared_ptr<const Analysis>& analysis : uses.analyses) {
    for (std::uint32_t index = 0; index < analysis->real_paths.size(); ++index) {
      const std::filesystem::path& path = analysis->real_paths[index];
      auto site = uses.sites.lower_bound({path, 0});
      if (site == uses.sites.end() || site->first.file != path || texts.contains(path)) continue;
      const std::string bytes = bytes_of(analysis->file(index));
      std::string& text = texts[path];
      std::size_t copied = 0;
      // Analyses of different versions of a file may name places that this one lacks.
      for (; site != uses.sites.end() && site->first.file == path; ++site) {
        const Range range = site->second.location.range;
        if (range.begin < copied || range.end > bytes.size()) continue;
        text.append(bytes, copied, range.begin - copied) += new_name;
        copied = range.end;
      }
      text.append(bytes, copied);
    }
  }
  return texts;
}

std::string why_rename_fails(const Search& search, const Uses& uses, std::string_view new_name) {
  for (const auto& [analysis, symbol] : uses.symbols) {
    if (std::string cause = why_name_is_fixed(*analysis, *symbol); !cause.empty()) return cause;
  }
  if (std::ranges::none_of(uses.sites, [](const auto& site) { return site.second.is_declaration; }) &&
      uses.obstacle.empty())
    return "it is defined outside the source, as by a variant";
  if (!uses.obstacle.empty() || new_name == uses.name) return uses.obstacle;
  if (std::string cause = why_name_is_invalid(new_name); !cause.empty()) return cause;
  for (const auto& [analysis, symbol] : uses.symbols) {
    if (std::string cause = why_name_clashes(*analysis, *symbol, new_name); !cause.empty()) return cause;
  }
  const FileTexts texts = renamed_texts(uses, new_name);
  for (const std::shared_ptr<const Analysis>& before : uses.analyses) {
    if (search.is_cancelled && search.is_cancelled()) return "the request was cancelled";
    if (std::ranges::none_of(before->real_paths, [&](const auto& path) { return texts.contains(path); }))
      continue;
    const std::shared_ptr<const Analysis> after = analyse_again(*before, before->choices, texts);
    if (std::string cause = why_meaning_changes(*before, *after, uses.name, new_name); !cause.empty())
      return cause;
  }
  return {};
}

bool is_known_outside(const Symbol& symbol) {
  const Symbol& declared = symbol.kind == SymbolKind::member ? *symbol.owner : symbol;
  return declared.scope == 0 &&
         std::ranges::any_of(
             std::array{"uniform", "buffer", "in", "out", "attribute", "varying", "constant_id"},
             [&](const char* word) { return declared.has_qualifier(word); });
}

}  // namespace

Result<Range> prepare_rename(const Analysis& analysis, const Position& position) {
  const NameAtPosition name = name_at(analysis, position);
  if (name.meanings.empty()) return nothing_to_rename();
  for (const Meaning& meaning : name.meanings) {
    if (const std::string cause = why_name_is_fixed(*name.analysis, *meaning.symbol); !cause.empty())
      return refuse_rename(name.text, cause);
  }
  return range_of(*name.analysis->spelling_of(name.text));
}

Result<Renaming> rename(const Search& search, const Position& position, std::string_view new_name) {
  const Uses uses = find_uses(search, position);
  if (uses.sites.empty()) return nothing_to_rename();
  if (const std::string cause = why_rename_fails(search, uses, new_name); !cause.empty())
    return refuse_rename(uses.name, cause);

  const auto is_local = [](const Uses::Declared& one) {
    return one.symbol->scope != 0 && one.symbol->kind != SymbolKind::member;
  };
  Renaming renaming{std::string(uses.name), std::ranges::all_of(uses.symbols, is_local)};
  for (const auto& entry : uses.sites) renaming.places.push_back(entry.second.location);
  if (std::ranges::any_of(uses.symbols,
                          [](const Uses::Declared& one) { return is_known_outside(*one.symbol); })) {
    renaming.caution = fmt::format(
        "'{}' is part of the shader's interface. The host, kiln.toml, saved values or another stage may know "
        "it by that name, and are not changed.",
        uses.name);
  }
  return renaming;
}

bool has_word(std::string_view text, std::string_view word) { return !find_words(text, word).empty(); }

}  // namespace kiln::language
