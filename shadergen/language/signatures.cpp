// Signature help.
#include <ranges>

#include "shadergen/language/descriptions.hpp"
#include "shadergen/language/typing.hpp"

namespace kiln::language {
namespace {

std::vector<const Symbol*> callees_of(const OpenCall& call, const Analysis& analysis, const Typing& typing) {
  // A call of a macro is not expanded until it is closed.
  const Symbol* macro = call.name.empty() ? nullptr : typing.find_macro(analysis, call.name);
  if (macro != nullptr && macro->has_body) return {macro};
  if (call.callee == nullptr) return {};
  if (call.callee->kind == SymbolKind::structure) return {call.callee};
  if (call.callee->kind != SymbolKind::function) return {};
  return overloads_to_show(*call.callee, analysis);
}

/// The one that best suits the complete arguments, and has room for the one at the cursor.
std::size_t likeliest_callee(std::span<const Symbol* const> callees, std::span<const Type> arguments) {
  const auto unlikeliness = [&](const Symbol* callee) {
    const bool has_room = arguments.empty() || callee->parts.size() > arguments.size();
    return std::pair(!has_room,
                     cost_of_arguments(*callee, arguments).value_or(std::numeric_limits<int>::max()));
  };
  return static_cast<std::size_t>(std::ranges::min_element(callees, {}, unlikeliness) - callees.begin());
}

}  // namespace

std::optional<SignatureHelp> signature_help(const Analysis& analysis, const Cursor& cursor) {
  if (cursor.offset > cursor.text.size()) return std::nullopt;
  // What is half typed of a name or a number does not matter.
  std::size_t start = cursor.offset;
  while (start != 0 && (is_word_character(cursor.text[start - 1]) || cursor.text[start - 1] == '.')) --start;
  const std::optional<Typing> typing = read_up_to(analysis, {cursor.file, cursor.text, start});
  if (!typing) return std::nullopt;

  for (const OpenCall& call : typing->excerpt->bindings.cursor.calls | std::views::reverse) {
    const std::vector<const Symbol*> callees = callees_of(call, analysis, *typing);
    if (callees.empty()) continue;
    SignatureHelp help{{}, likeliest_callee(callees, call.arguments), call.arguments.size()};
    for (const Symbol* callee : callees)
      help.signatures.emplace_back(signature_of(*callee)).comment = typing->find_comment(analysis, *callee);
    return help;
  }
  return std::nullopt;
}

}  // namespace kiln::language
