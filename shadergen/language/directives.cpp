#include "shadergen/language/directives.hpp"

namespace kiln::language {

bool DirectiveRecorder::is_in_file(std::string_view text, std::uint32_t file) const {
  return is_within(text, sources_.file(file).text);
}

void DirectiveRecorder::start_text(std::string_view text, std::uint32_t file, std::size_t tokens) {
  out_.checkpoints.push_back({is_in_file(text, file) ? text.data() : nullptr, tokens});
}

void DirectiveRecorder::pass_directive(const Token& directive, std::uint32_t file, std::size_t tokens,
                                       bool is_live) {
  DirectiveWords words(directive.text);
  if (words.opens_condition() || words.continues_condition() || words.name == "endif") {
    follow_branch(directive, words.name, file, is_live);
    mention_macros(words.rest);
  } else if (!is_live) {
    out_.skips_include |= words.name == "include";
  } else if (words.name == "define") {
    define(directive.text, words.rest);
  } else if (words.name == "undef") {
    undefine(words.rest.next().text);
  } else if (words.name == "extension" && directive.text.find("disable") == std::string_view::npos) {
    out_.extensions.push_back(words.rest.next().text);
  }
  const bool may_resume = is_live && is_in_file(directive.text, file);
  out_.checkpoints.push_back({may_resume ? directive.text.data() + directive.text.size() : nullptr, tokens});
}

void DirectiveRecorder::find_include(const Token& directive, std::uint32_t included) {
  out_.inclusions.push_back({directive.text, included});
}

bool DirectiveRecorder::takes_branch(const Token& directive, std::uint32_t file, bool holds) {
  if (choices_.empty() || !is_in_file(directive.text, file)) return holds;
  const auto choice = choices_.extract({sources_.file(file).path, directive.place.line});
  return choice ? choice.mapped() : holds;
}

void DirectiveRecorder::follow_branch(const Token& directive, std::string_view name, std::uint32_t file,
                                      bool is_live) {
  Branch* previous = nullptr;
  if (!name.starts_with("if")) {
    if (open_branches_.empty()) return;
    previous = open_branches_.back();
    open_branches_.pop_back();
    if (previous != nullptr && is_in_file(directive.text, previous->file))
      previous->end = directive.text.data();
    if (name == "endif") return;
  }
  if (!is_in_file(directive.text, file)) return open_branches_.push_back(nullptr);
  Branch*& branch = branches_[directive.text.data()];
  if (branch == nullptr) {
    const Branch* outer = open_branches_.empty() ? nullptr : open_branches_.back();
    branch = &out_.branches.emplace_back(
        Branch{directive.text, file, directive.place.line, nullptr, outer, previous});
  }
  branch->is_taken |= is_live;
  open_branches_.push_back(branch);
}

void DirectiveRecorder::mention_macros(glsl::Lexer& words) {
  while (const Token word = words.next()) {
    if (word.is_word() && word.text != "defined") mention(word.text);
  }
}

void DirectiveRecorder::mention(std::string_view name) {
  const auto defined = defined_.find(name);
  const Symbol* macro = defined != defined_.end() ? defined->second : find_visible(undefined_, name);
  if (macro == nullptr)
    macro = undefined_[name] = &out_.symbols.emplace_back(Symbol{.name = name, .kind = SymbolKind::macro});
  out_.mentions.push_back({name, {macro, Meaning::Role::use}, out_.checkpoints.size()});
}

Symbol& DirectiveRecorder::declare(std::string_view name, SymbolKind kind) {
  Symbol& symbol = out_.symbols.emplace_back(Symbol{.name = name, .kind = kind});
  symbol.visible_from = out_.checkpoints.size();
  out_.mentions.push_back({name, {&symbol, Meaning::Role::declaration}, symbol.visible_from});
  return symbol;
}

void DirectiveRecorder::define(std::string_view directive, glsl::Lexer& words) {
  const Token name = words.next();
  if (!name.is_word()) return;
  Symbol& macro = declare(name.text, SymbolKind::macro);
  macro.definition = directive;
  macro.earlier = std::exchange(out_.macros[name.text], &macro);
  defined_[name.text] = &macro;
  macro.has_body = words.rest().starts_with('(');
  if (!macro.has_body) return;

  for (Token word = words.next(); word && !word.is(')'); word = words.next()) {
    if (!word.is_word()) continue;
    Symbol& parameter = declare(word.text, SymbolKind::parameter);
    parameter.owner = &macro;
    // No scope of the code has such a number.
    parameter.scope = never - macro.visible_from;
    macro.parts.push_back(&parameter);
    macro.members[word.text] = &parameter;
  }
  while (const Token word = words.next()) {
    if (const Symbol* parameter = find_visible(macro.members, word.text))
      out_.mentions.push_back({word.text, {parameter, Meaning::Role::use}, macro.visible_from});
  }
}

void DirectiveRecorder::undefine(std::string_view name) {
  if (name.empty()) return;
  mention(name);
  if (const auto entry = defined_.extract(name)) entry.mapped()->visible_until = out_.checkpoints.size();
}

}  // namespace kiln::language
