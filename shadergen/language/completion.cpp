#include <ranges>
#include <unordered_set>

#include "shadergen/language/built_in_docs.hpp"
#include "shadergen/language/built_in_scope.hpp"
#include "shadergen/language/descriptions.hpp"
#include "shadergen/language/include_paths.hpp"
#include "shadergen/language/keywords.hpp"
#include "shadergen/language/typing.hpp"

namespace kiln::language {
namespace {

/// Better first.
enum class Match : std::uint8_t { prefix, prefix_in_other_case, scattered, none };

Match match_typed(std::string_view typed, std::string_view label) {
  if (label.starts_with(typed)) return Match::prefix;
  const auto fold = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  std::size_t found = 0;
  for (std::size_t at = 0; at < label.size(); ++at) {
    if (fold(label[at]) != fold(typed[found])) continue;
    if (++found == typed.size()) return at + 1 == found ? Match::prefix_in_other_case : Match::scattered;
  }
  return Match::none;
}

/// Gathers what matches, and describes only the best of that, since a large shader has thousands of names.
class Completer {
 public:
  Completer(const Analysis& analysis, const Typing& typing, std::string_view typed)
      : analysis_(analysis), typing_(typing), excerpt_(*typing.excerpt), typed_(typed) {}

  void add_for_code() {
    const CursorContext& cursor = excerpt_.bindings.cursor;
    switch (cursor.expects) {
      case CursorContext::Expects::new_name:
        return;
      case CursorContext::Expects::member:
        return add_members(cursor.object);
      case CursorContext::Expects::layout_qualifier:
        return add_keywords(layout_qualifiers());
      case CursorContext::Expects::anything:
        break;
    }
    for (const Symbol* local : cursor.locals | std::views::reverse) add(*local, Group::near);
    for (const auto& entry : excerpt_.bindings.globals) add(*entry.second, Group::global);
    for (const auto& entry : analysis_.bindings.globals) {
      if (match_typed(typed_, entry.first) == Match::none) continue;
      if (const Symbol* global =
              find_visible(analysis_.bindings.globals, entry.first, typing_.resumed.tokens))
        add(*global, Group::global);
    }
    add_macros();
    add_language();
  }

  void add_for_directive(const DirectiveWords& words) {
    const TokenSpan tokens = excerpt_.stream.tokens;
    if (words.name.empty()) {
      add_keywords(directive_names());
    } else if (words.name == "extension") {
      add_for_extension();
    } else if (words.names_macros()) {
      add_macros();
      if (words.name.ends_with("if")) add({"defined", SymbolKind::keyword, Group::language});
    } else if (words.name == "define" && !tokens.empty() && tokens.back().text == cursor_word) {
      add_for_code();
    }
  }

  void add_paths(std::span<const Completion> paths) {
    for (const Completion& path : paths) add({path.label, path.kind, Group::near});
  }

  void finish(std::size_t limit, Completions& completions) {
    const auto is_better = [](const Candidate& a, const Candidate& b) {
      return std::tie(a.match, a.group, a.order, a.label) < std::tie(b.match, b.group, b.order, b.label);
    };
    const auto end = candidates_.begin() + static_cast<std::ptrdiff_t>(std::min(limit, candidates_.size()));
    std::ranges::partial_sort(candidates_, end, is_better);
    completions.is_incomplete = has_swizzles_ || end != candidates_.end();
    std::transform(candidates_.begin(), end, std::back_inserter(completions.items),
                   [&](const Candidate& candidate) { return describe(candidate); });
  }

 private:
  /// `near` keeps the order in which it is added, and the others go by the alphabet.
  enum class Group : std::uint8_t { near, global, language, rare };

  struct Candidate {
    std::string_view label;
    SymbolKind kind = SymbolKind::keyword;
    Group group = Group::language;
    const Symbol* symbol = nullptr;
    /// If it has no symbol.
    std::string_view detail;
    Match match = Match::none;
    std::size_t order = 0;
  };

  /// The first of a name hides the others.
  void add(Candidate candidate) {
    candidate.match = match_typed(typed_, candidate.label);
    if (candidate.match == Match::none || !labels_.insert(candidate.label).second) return;
    if (candidate.group == Group::near) candidate.order = candidates_.size();
    candidates_.push_back(candidate);
  }

  void add(const Symbol& symbol, Group group) { add({symbol.name, symbol.kind, group, &symbol}); }

  void add_keywords(std::span<const std::string_view> words) {
    for (const std::string_view word : words) add({word});
  }

  void add_macros() {
    for (const Analysis* analysis : {&excerpt_, &analysis_}) {
      for (const auto& entry : analysis->directives.macros) {
        if (match_typed(typed_, entry.first) == Match::none) continue;
        if (const Symbol* macro = typing_.find_macro(analysis_, entry.first))
          add(*macro, macro->name.starts_with('_') ? Group::rare : Group::global);
      }
    }
  }

  [[nodiscard]] bool is_enabled(const std::string& extension) const {
    return std::ranges::any_of(std::array{&analysis_, &excerpt_}, [&](const Analysis* analysis) {
      // Each of the subgroup extensions brings the basic one.
      return std::ranges::any_of(analysis->directives.extensions, [&](std::string_view enabled) {
        return enabled == extension ||
               (extension.ends_with("subgroup_basic") && enabled.starts_with("GL_KHR_shader_subgroup"));
      });
    });
  }

  void add_language() {
    for (const auto& entry : analysis_.built_ins->from_dialect())
      add(*entry.second, doc_of_built_in(entry.first).summary.empty() ? Group::rare : Group::language);
    for (const glsl::BuiltIn& built_in : analysis_.built_ins->from_glslang().names()) {
      if (match_typed(typed_, built_in.name) == Match::none) continue;
      if (!built_in.extensions.empty() &&
          std::ranges::none_of(built_in.extensions,
                               [&](const std::string& name) { return is_enabled(name); }))
        continue;
      const BuiltInDoc doc = doc_of_built_in(built_in.name);
      const bool is_function = built_in.type.empty();
      add({built_in.name, is_function ? SymbolKind::function : SymbolKind::variable,
           doc.summary.empty() ? Group::rare : Group::language, nullptr,
           is_function ? doc.usage : built_in.type});
    }
    const bool has_extensions = !analysis_.directives.extensions.empty();
    const bool offers_sized_types = has_sized_types(analysis_);
    for (const Keyword& keyword : all_keywords()) {
      if (keyword.kind == Keyword::Kind::reserved) continue;
      if (!keyword.is_core && !(keyword.type.is_numeric() ? offers_sized_types : has_extensions)) continue;
      add({keyword.text, keyword.kind == Keyword::Kind::type ? SymbolKind::type : SymbolKind::keyword,
           keyword.is_core ? Group::language : Group::rare});
    }
  }

  void add_for_extension() {
    if (typing_.directive.find(':') != std::string::npos)
      return add_keywords(words_of("require enable warn disable"));
    // Glslang's list names only those that bring a function or a variable to this version.
    add_keywords(words_of(
        "GL_EXT_buffer_reference GL_EXT_control_flow_attributes GL_EXT_nonuniform_qualifier "
        "GL_EXT_scalar_block_layout "
        "GL_EXT_shader_16bit_storage GL_EXT_shader_8bit_storage GL_EXT_shader_explicit_arithmetic_types "
        "GL_EXT_debug_printf GL_EXT_ray_query GL_GOOGLE_include_directive"));
    for (const glsl::BuiltIn& built_in : analysis_.built_ins->from_glslang().names()) {
      for (const std::string& extension : built_in.extensions) add({extension});
    }
  }

  void add_members(const Type& object) {
    if (object.has_swizzles()) return add_swizzles(object);
    if (object.dimensions != 0 || object.is_numeric())
      return add({"length", SymbolKind::function, Group::near, nullptr, "int length()"});
    if (object.structure == nullptr) return;
    for (const Symbol* member : object.structure->parts) add(*member, Group::near);
  }

  /// The usual ones, and those that go on from what is typed. All of them would be a thousand.
  void add_swizzles(const Type& object) {
    has_swizzles_ = true;
    const auto offer = [&](std::string swizzle) {
      const Type type{object.scalar, static_cast<std::uint8_t>(swizzle.size())};
      if (swizzle.size() > 4 || !swizzle.starts_with(typed_)) return;
      add({made_texts_.emplace_back(std::move(swizzle)), SymbolKind::swizzle, Group::near, nullptr,
           made_texts_.emplace_back(name_of(type))});
    };
    for (const std::string_view all : {"xyzw", "rgba", "stpq"}) {
      const std::string_view letters = all.substr(0, object.rows);
      if (typed_.find_first_not_of(letters) != std::string_view::npos) continue;
      if (!typed_.empty()) offer(std::string(typed_));
      for (const char letter : letters) offer(std::string(typed_) + letter);
      for (std::size_t size = 2; size <= letters.size(); ++size) offer(std::string(letters.substr(0, size)));
    }
  }

  [[nodiscard]] Completion describe(const Candidate& candidate) const {
    Completion completion{std::string(candidate.label), candidate.kind, std::string(candidate.detail)};
    if (candidate.symbol != nullptr) {
      completion.detail = detail_of(*candidate.symbol);
      completion.comment = typing_.find_comment(analysis_, *candidate.symbol);
    } else if (candidate.group == Group::language) {
      completion.comment = doc_of_built_in(candidate.label).summary;
    }
    return completion;
  }

  const Analysis& analysis_;
  const Typing& typing_;
  const Analysis& excerpt_;
  std::string_view typed_;
  std::vector<Candidate> candidates_;
  std::unordered_set<std::string_view> labels_;
  std::deque<std::string> made_texts_;
  bool has_swizzles_ = false;
};

}  // namespace

Completions complete(const Analysis& analysis, const Cursor& cursor, std::size_t limit) {
  if (cursor.offset > cursor.text.size()) return {};
  std::size_t start = cursor.offset;
  while (start != 0 && is_word_character(cursor.text[start - 1])) --start;
  Completions completions{.replaced = {start, cursor.offset}};
  std::string_view typed = cursor.text.substr(start, cursor.offset - start);
  const std::optional<Typing> typing = read_up_to(analysis, {cursor.file, cursor.text, start});
  if (!typing) return completions;

  const std::string directive = typing->directive + std::string(typed);
  if (!typing->directive.empty() && DirectiveWords(typing->directive).name == "include") {
    const std::size_t opening = directive.find_first_of("\"<");
    if (opening == std::string::npos || directive.find_first_of("\">", opening + 1) != std::string::npos)
      return completions;
    const std::vector<Completion> paths =
        list_include_paths(directive.substr(opening), cursor.file, analysis.options);
    typed = std::string_view(directive).substr(directive.find_last_of("\"</\\") + 1);
    completions.replaced.begin = cursor.offset - typed.size();
    Completer completer(analysis, *typing, typed);
    completer.add_paths(paths);
    completer.finish(limit, completions);
  } else if (typed.empty() || !is_digit(typed[0])) {
    Completer completer(analysis, *typing, typed);
    if (typing->directive.empty()) {
      completer.add_for_code();
    } else {
      completer.add_for_directive(DirectiveWords(typing->directive));
    }
    completer.finish(limit, completions);
  }
  return completions;
}

}  // namespace kiln::language
