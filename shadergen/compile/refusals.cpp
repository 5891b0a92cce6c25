#include "shadergen/compile/refusals.hpp"

#include <algorithm>

#include "shadergen/base/add_once.hpp"
#include "shadergen/base/dependencies.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/glsl/declarations.hpp"
#include "shadergen/frontends/glsl/places.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/passes/legalize/glsl_terms.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"

namespace kiln {
namespace {

bool goes_to_glslang(const std::filesystem::path& file, const CompileOptions& options) {
  Compilation unrecorded;
  const Result<std::string> bytes = read_and_record(file, options, unrecorded);
  if (!bytes || !options.compiler.command.empty()) return false;
  const SourceKind kind = kind_of_source(file, *bytes, options.language);
  return kind == SourceKind::glsl || (kind == SourceKind::json && !graph::is_graph_file(file));
}

bool spells(const glsl::Token& token, std::string_view word) {
  if (token.kind != glsl::Token::Kind::directive) return token.text == word;
  glsl::Lexer lexer = glsl::Lexer::within_line(token.text);
  while (const glsl::Token part = lexer.next()) {
    if (part.text == word) return true;
  }
  return false;
}

/// Where a global or a member is declared, or else where the word first stands.
std::optional<glsl::Place> place_of(std::string_view word, const glsl::TokenStream& stream) {
  const auto spells_it = [&](const glsl::Token& token) {
    return token.place.line != 0 && spells(token, word);
  };
  for (const glsl::Declaration& declaration : glsl::split_declarations(stream.tokens)) {
    if (declaration.kind != glsl::Declaration::Kind::other) continue;
    if (const auto found = std::ranges::find_if(declaration.tokens, spells_it);
        found != declaration.tokens.end())
      return found->place;
  }
  const auto found = std::ranges::find_if(stream.tokens, spells_it);
  return found != stream.tokens.end() ? std::optional(found->place) : std::nullopt;
}

/// The first word in quotes, or empty.
std::string_view quoted_word(std::string_view text) {
  const std::size_t start = text.find('\'');
  if (start == std::string_view::npos) return {};
  return text.substr(start + 1, text.find('\'', start + 1) - start - 1);
}

/// The whole line that a module's debug information names.
std::optional<glsl::Place> line_named_by(const Diagnostic& refusal, const glsl::TokenStream& stream) {
  const auto found = std::ranges::find_if(stream.tokens, [&](const glsl::Token& token) {
    return stream.line_number(token.place) == refusal.line && stream.file_name(token.place) == refusal.file;
  });
  if (found == stream.tokens.end()) return std::nullopt;
  return glsl::Place{found->place.section, found->place.line};
}

/// A module knows where a declaration is used, and only the source knows where it is made.
Diagnostic at_declaration(Diagnostic refusal, std::string_view name, const glsl::TokenStream& stream) {
  std::optional<glsl::Place> place = name.empty() ? std::nullopt : place_of(name, stream);
  if (!place) place = refusal.line == 0 ? place_of("main", stream) : line_named_by(refusal, stream);
  return place ? glsl::placed(std::move(refusal), *place, stream) : std::move(refusal);
}

std::vector<Finding> refusals_of(spirv::Module module, const Target& target) {
  std::vector<Finding> findings = legalize(module, target, Provenance::compiled);
  if (std::ranges::none_of(findings, is_refusal)) {
    if (std::optional<Finding> complaint = validate(module.words(), target, Provenance::compiled))
      findings.push_back(std::move(*complaint));
  }
  std::erase_if(findings, [](const Finding& finding) { return !is_refusal(finding); });
  return findings;
}

}  // namespace

Diagnostics explain_refusal(const std::filesystem::path& file, CompileOptions options, Diagnostics said) {
  if (has_code(said, codes::entry_point_unknown) || !goes_to_glslang(file, options)) return said;
  options.debug_lines = true;
  Compilation unrecorded;
  Stopwatch stopwatch(unrecorded.steps);
  const Result<Draft> draft = make_draft(file, options, unrecorded, stopwatch, Unreachable::checked_later);
  if (!draft || !draft->tokens) return said;

  Result<spirv::Module> module = spirv::parse(draft->words);
  const bool is_malformed = !module;
  Diagnostics explained;
  for (const Finding& refusal :
       module ? refusals_of(std::move(*module), options.target) : std::vector<Finding>()) {
    const std::string_view name = refusal.object.starts_with('\'') ? quoted_word(refusal.object) : "";
    add_once(explained, {at_declaration(to_diagnostic(refusal), name, *draft->tokens)});
  }
  if (!explained.empty()) return explained;

  // What is left is reflection's, which names a variable if it can.
  for (Diagnostic& error : said) {
    if (error.severity != Severity::error) continue;
    error.message = is_malformed ? "glslang makes malformed SPIR-V of this shader: " + error.message
                                 : passes::without_ids(std::move(error.message));
    error = at_declaration(error, quoted_word(error.message), *draft->tokens);
  }
  return said;
}

}  // namespace kiln
