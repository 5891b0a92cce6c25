#include "shadergen/language/references.hpp"

#include <set>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/language/built_in_scope.hpp"
#include "shadergen/language/meanings.hpp"
#include "shadergen/language/other_branches.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::language {
namespace {

/// In one shader, symbols of one name and namespace are one thing, whichever branches declare them: not every
/// mix of branches is analysed, so no use may be seen to join them. Empty for functions and locals.
std::string namespace_of(const Symbol& symbol) {
  if (symbol.is_built_in || symbol.kind == SymbolKind::function) return {};
  if (symbol.kind == SymbolKind::macro) return "macros";
  if (symbol.scope == 0) return symbol.is_type() ? "types" : "variables";
  return symbol.kind == SymbolKind::member ? fmt::format("members of {}", symbol.owner->name) : "";
}

/// A union-find over the sites and the symbols that have one name.
class UseGraph {
 public:
  explicit UseGraph(std::string_view name) : name_(name) {}

  void add_bindings(const Analysis& analysis) {
    const std::vector<const Symbol*> named = symbols_named(analysis, name_);
    for (const Symbol* symbol : named) node_of(analysis, *symbol);
    bool has_guess = false;
    for_each_use(analysis, name_, [&](std::string_view text, const Meaning& meaning) {
      has_guess |= meaning.role == Meaning::Role::guess;
      add_use(analysis, text, meaning);
    });
    add_overloads(analysis, named, has_guess);
    if (analysis.choices.empty()) note_half_bound(analysis);
  }

  /// A local that only some variants declare takes, in those, every word of its name that it reaches.
  void add_conditional_locals(const Analysis& analysis) {
    std::map<std::uint32_t, std::vector<Word>> words;
    for (const Symbol* symbol : symbols_named(analysis, name_)) {
      const std::string_view reach = reach_of_local(analysis, *symbol);
      const auto ends_first = [&](const Branch& branch) {
        const std::string_view body = body_of(analysis, branch);
        return is_within(reach, body) && !is_within(&reach.back(), body);
      };
      if (reach.empty() || std::ranges::none_of(analysis.directives.branches, ends_first)) continue;
      const std::uint32_t file = analysis.spelling_of(reach)->file;
      if (!words.contains(file)) words[file] = find_words(analysis.file(file).text, name_);
      for (const Word& word : words[file]) {
        if (word.setting == Word::Setting::code && !word.follows_dot && is_within(word.text, reach))
          join(site_of(analysis, word.text)->node, node_of(analysis, *symbol));
      }
    }
  }

  /// Of the words that no analysis has bound. Call it once they all have had their turn.
  void add_inferences(const Analysis& analysis) {
    const std::vector<const Symbol*> named = symbols_named(analysis, name_);
    for (const glsl::SourceFile& file : *analysis.stream.files) {
      for (const Word& word : find_words(file.text, name_)) {
        SiteNode& site = *site_of(analysis, word.text);
        if (site.is_bound) continue;
        const Inference inference = infer_meaning(analysis, named, word);
        for (const Symbol* symbol : inference.symbols) {
          const std::size_t node = node_of(analysis, *symbol);
          if (!inference.is_ambiguous) {
            join(site.node, node);
          } else if (word.setting == Word::Setting::code) {
            obstacles_.emplace_back(node, fmt::format("it is not clear whose member is meant at {}",
                                                      describe_place(analysis, word.text)));
          }
        }
      }
    }
  }

  /// Fills all but the name and the analyses.
  void collect(const Site& start, Uses& uses) {
    uses.sites.clear();
    uses.symbols.clear();
    const auto found = sites_.find(start);
    if (found == sites_.end()) return;
    const std::size_t root = root_of(found->second.node);
    for (const auto& [node, declared] : symbols_) {
      if (root_of(node) == root) uses.symbols.push_back(declared);
    }
    for (const auto& [site, entry] : sites_) {
      if (!uses.symbols.empty() && root_of(entry.node) == root) uses.sites.emplace(site, entry.reference);
    }
    for (const auto& [node, obstacle] : obstacles_) {
      if (uses.obstacle.empty() && root_of(node) == root) uses.obstacle = obstacle;
    }
  }

 private:
  struct SiteNode {
    std::size_t node = 0;
    Reference reference;
    bool is_bound = false;
  };

  /// What all the analyses of one shader share.
  struct ShaderNodes {
    /// By `namespace_of`.
    std::map<std::string, std::size_t> by_namespace;
    /// The sites that declare functions in its first analysis.
    std::optional<std::set<const SiteNode*>> first_functions;
    std::vector<std::size_t> functions;
    bool has_unclear_overloads = false;
  };

  std::size_t add_node() {
    parents_.push_back(parents_.size());
    return parents_.back();
  }

  std::size_t root_of(std::size_t node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  void join(std::size_t one, std::size_t other) { parents_[root_of(one)] = root_of(other); }

  /// All the overloads of a built-in have one.
  std::size_t node_of(const Analysis& analysis, const Symbol& symbol) {
    const auto [entry, is_new] = symbol_nodes_.try_emplace(symbol.identity());
    if (!is_new) return entry->second;
    const std::size_t node = entry->second = symbol.is_built_in ? built_in_node_ : add_node();
    if (const std::string space = namespace_of(symbol); !space.empty())
      join(node, shaders_[analysis.shader].by_namespace.emplace(space, node).first->second);
    symbols_.push_back({node, {&analysis, &symbol}});
    return node;
  }

  /// Overloads stay apart only if each call is sure of its own, and every variant declares the same ones.
  void add_overloads(const Analysis& analysis, std::span<const Symbol* const> named, bool has_guess) {
    ShaderNodes& shader = shaders_[analysis.shader];
    std::set<const SiteNode*> declarations;
    for (const Symbol* symbol : named) {
      if (symbol->kind != SymbolKind::function) continue;
      declarations.insert(site_of(analysis, symbol->name));
      shader.functions.push_back(node_of(analysis, *symbol));
    }
    if (!shader.first_functions) shader.first_functions = declarations;
    shader.has_unclear_overloads |= has_guess || declarations != *shader.first_functions;
    if (const Symbol* built_in = analysis.built_ins->find(name_); built_in != nullptr && has_guess)
      shader.functions.push_back(node_of(analysis, *built_in));
    if (!shader.has_unclear_overloads) return;
    for (const std::size_t function : shader.functions) join(function, shader.functions[0]);
  }

  /// Null for text that is in no file.
  SiteNode* site_of(const Analysis& analysis, std::string_view text) {
    const std::optional<glsl::Spelling> spelling = analysis.spelling_of(text);
    if (!spelling) return nullptr;
    const auto [entry, is_new] = sites_.try_emplace({analysis.real_paths[spelling->file], spelling->offset});
    if (is_new) entry->second = {add_node(), {{analysis.file(spelling->file).path, range_of(*spelling)}}};
    return &entry->second;
  }

  /// A word in a macro that means a symbol in one place, and in another something that is not known.
  void note_half_bound(const Analysis& analysis) {
    std::set<const char*> unknown;
    for_each_use(analysis, name_, [&](std::string_view text, const Meaning& meaning) {
      if (meaning.role == Meaning::Role::unknown) unknown.insert(text.data());
    });
    for_each_use(analysis, name_, [&](std::string_view text, const Meaning& meaning) {
      if (meaning.symbol == nullptr || meaning.symbol->kind == SymbolKind::macro ||
          unknown.erase(text.data()) == 0)
        return;
      obstacles_.emplace_back(node_of(analysis, *meaning.symbol),
                              fmt::format("at {} a macro also uses it for something that is not declared",
                                          describe_place(analysis, text)));
    });
  }

  void add_use(const Analysis& analysis, std::string_view text, const Meaning& meaning) {
    if (meaning.role == Meaning::Role::unknown) return;
    SiteNode* site = site_of(analysis, text);
    if (site != nullptr) {
      site->is_bound = true;
      site->reference.is_declaration |= meaning.role == Meaning::Role::declaration;
    }
    if (meaning.symbol == nullptr) {
      if (site != nullptr && language_sites_.insert(site->node).second) {
        obstacles_.emplace_back(site->node,
                                fmt::format("at {} it is also a swizzle or a word of the language",
                                            describe_place(analysis, text)));
      }
      return;
    }
    const std::size_t node = node_of(analysis, *meaning.symbol);
    if (site != nullptr) join(site->node, node);
    if (site == nullptr || !analysis.is_on_disk(analysis.spelling_of(text)->file)) {
      obstacles_.emplace_back(node, fmt::format("{} also gets the name from a define, its preamble or ##",
                                                to_utf8(analysis.shader.filename())));
    }
  }

  std::string_view name_;
  std::vector<std::size_t> parents_;
  std::map<std::filesystem::path, ShaderNodes> shaders_;
  std::size_t built_in_node_ = add_node();
  std::map<Site, SiteNode> sites_;
  std::unordered_map<const Symbol*, std::size_t> symbol_nodes_;
  std::vector<std::pair<std::size_t, Uses::Declared>> symbols_;
  std::set<std::size_t> language_sites_;
  std::vector<std::pair<std::size_t, std::string>> obstacles_;
};

bool may_read_any(const Analysis& analysis, const std::set<std::filesystem::path>& files) {
  return analysis.directives.skips_include ||
         std::ranges::any_of(analysis.real_paths,
                             [&](const std::filesystem::path& path) { return files.contains(path); });
}

/// Those that share a file with the name's uses, and have not been taken yet. They are taken out of the list.
std::vector<std::shared_ptr<const Analysis>> take_readers(
    std::vector<std::shared_ptr<const Analysis>>& shaders, const std::set<std::filesystem::path>& files) {
  const auto readers =
      std::ranges::stable_partition(shaders, [&](const auto& one) { return !may_read_any(*one, files); });
  std::vector<std::shared_ptr<const Analysis>> taken(readers.begin(), readers.end());
  shaders.erase(readers.begin(), readers.end());
  return taken;
}

/// Fills the name too. The first analysis that reads the position's file gives it.
std::optional<Site> find_start(const Position& position, Uses& uses) {
  for (const std::shared_ptr<const Analysis>& analysis : uses.analyses) {
    const std::string_view word = analysis->word_at(position);
    if (word.empty()) continue;
    uses.name = word;
    const glsl::Spelling spelling = *analysis->spelling_of(word);
    return Site{analysis->real_paths[spelling.file], spelling.offset};
  }
  return std::nullopt;
}

}  // namespace

std::string describe_place(const Analysis& analysis, std::string_view text) {
  const std::optional<glsl::Spelling> spelling = analysis.spelling_of(text);
  if (!spelling) return to_utf8(analysis.shader.filename());
  const glsl::SourceFile& file = analysis.file(spelling->file);
  const std::vector<std::size_t>& starts = analysis.line_starts[spelling->file];
  return fmt::format("{}:{}", to_utf8(file.path.filename()),
                     std::ranges::upper_bound(starts, spelling->offset - file.mark_size) - starts.begin());
}

Uses find_uses(const Search& search, const Position& position) {
  const auto is_cancelled = [&] { return search.is_cancelled && search.is_cancelled(); };
  Uses uses;
  std::vector<std::shared_ptr<const Analysis>> unsearched = search.shaders;
  std::set<std::filesystem::path> files{platform::real_path(position.file)};
  // Each round may find uses in files that yet other shaders read.
  for (auto readers = take_readers(unsearched, files); !readers.empty();
       readers = take_readers(unsearched, files)) {
    for (const std::shared_ptr<const Analysis>& reader : readers)
      std::ranges::move(with_every_branch(reader, is_cancelled), std::back_inserter(uses.analyses));
    const std::optional<Site> start = find_start(position, uses);
    if (!start || is_cancelled()) return {};
    UseGraph graph(uses.name);
    for (const auto& analysis : uses.analyses) graph.add_bindings(*analysis);
    for (const auto& analysis : uses.analyses) {
      graph.add_conditional_locals(*analysis);
      graph.add_inferences(*analysis);
    }
    uses.obstacle.clear();
    graph.collect(*start, uses);
    for (const auto& entry : uses.sites) files.insert(entry.first.file);
  }
  return uses;
}

std::vector<Reference> find_references(const Search& search, const Position& position) {
  std::vector<Reference> references;
  const std::filesystem::path preamble = utf8_path(glsl::preamble_name);
  for (auto& [site, reference] : find_uses(search, position).sites) {
    if (reference.location.file != preamble) references.push_back(std::move(reference));
  }
  return references;
}

}  // namespace kiln::language
