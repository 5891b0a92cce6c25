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

/// A union-find over the sites and the symbols that have one name.
class UseGraph {
 public:
  explicit UseGraph(std::string_view name) : name_(name) {}

  /// `is_real` is false for an analysis whose conditions were overruled.
  void add_bindings(const Analysis& analysis, bool is_real) {
    std::vector<const Symbol*> named = symbols_named(analysis, name_);
    bool overloads_are_unclear = false;
    for (const Symbol* symbol : named) {
      node_of(analysis, *symbol);
      // Overruled conditions may pair a call with other arguments than any variant would give it.
      overloads_are_unclear |=
          !is_real && symbol->kind == SymbolKind::function && is_new_site(analysis, symbol->name);
    }
    bool may_call_built_in = false;
    for_each_use(analysis, name_, [&](std::string_view text, const Meaning& meaning) {
      may_call_built_in |= meaning.role == Meaning::Role::guess;
      add_use(analysis, text, meaning);
    });
    std::vector<const Symbol*> overloads;
    std::ranges::copy_if(named, std::back_inserter(overloads),
                         [](const Symbol* symbol) { return symbol->kind == SymbolKind::function; });
    if (may_call_built_in && !overloads.empty()) {
      if (const Symbol* built_in = analysis.built_ins->find(name_)) overloads.push_back(built_in);
    }
    if (overloads_are_unclear || may_call_built_in) {
      for (const Symbol* overload : overloads)
        join(node_of(analysis, *overload), node_of(analysis, *overloads[0]));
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

  std::size_t add_node() {
    parents_.push_back(parents_.size());
    return parents_.back();
  }

  std::size_t root_of(std::size_t node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  void join(std::size_t one, std::size_t other) { parents_[root_of(one)] = root_of(other); }

  /// A shader's macros of one name are one, since a #define, an #undef and an #ifdef go by the name alone. So
  /// are the overloads of a built-in.
  std::size_t node_of(const Analysis& analysis, const Symbol& symbol) {
    const auto [entry, is_new] = symbol_nodes_.try_emplace(symbol.identity());
    if (!is_new) return entry->second;
    entry->second = symbol.is_built_in ? built_in_node_ : add_node();
    if (symbol.kind == SymbolKind::macro)
      join(entry->second, macro_nodes_.emplace(analysis.shader, entry->second).first->second);
    symbols_.push_back({entry->second, {&analysis, &symbol}});
    return entry->second;
  }

  /// Null for text that is in no file.
  SiteNode* site_of(const Analysis& analysis, std::string_view text) {
    const std::optional<glsl::Spelling> spelling = analysis.spelling_of(text);
    if (!spelling) return nullptr;
    const auto [entry, is_new] = sites_.try_emplace({analysis.real_paths[spelling->file], spelling->offset});
    if (is_new) entry->second = {add_node(), {{analysis.file(spelling->file).path, range_of(*spelling)}}};
    return &entry->second;
  }

  bool is_new_site(const Analysis& analysis, std::string_view text) {
    const SiteNode* site = site_of(analysis, text);
    return site != nullptr && !site->is_bound;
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
  std::map<std::filesystem::path, std::size_t> macro_nodes_;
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
    // The real variants go first, so that the graph can tell what only overruled conditions bring.
    std::ranges::stable_partition(uses.analyses, [](const auto& one) { return one->choices.empty(); });
    UseGraph graph(uses.name);
    for (const auto& analysis : uses.analyses) graph.add_bindings(*analysis, analysis->choices.empty());
    for (const auto& analysis : uses.analyses) graph.add_inferences(*analysis);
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
