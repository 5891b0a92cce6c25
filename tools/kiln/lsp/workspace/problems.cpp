#include "tools/kiln/lsp/workspace/problems.hpp"

#include <algorithm>
#include <span>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kiln::lsp {
namespace {

/// The quick check sees less of the shader, and so may word an error otherwise than a bake.
auto is_alike(const Problem& problem) {
  return [&problem](const Problem& other) {
    return other.key == problem.key && other.diagnostic.line == problem.diagnostic.line &&
           other.diagnostic.code == problem.diagnostic.code &&
           (other.diagnostic.message == problem.diagnostic.message ||
            other.diagnostic.column == problem.diagnostic.column);
  };
}

struct Occurrences {
  const Problem* first = nullptr;
  std::vector<std::string_view> places;
  std::size_t whole_shaders = 0;
};

std::string describe_places(std::span<const std::string_view> places) {
  constexpr std::size_t most_named = 3;
  const std::size_t named = std::min(places.size(), most_named);
  return fmt::format(" (in {}{})", fmt::join(places.first(named), "; "),
                     places.size() > named ? fmt::format("; and {} more", places.size() - named) : "");
}

}  // namespace

void Findings::follow_edit(const std::string& key, LineEdit edit) {
  const auto is_on_edit = [&](const Problem& problem) {
    return problem.key == key && problem.diagnostic.line > edit.first &&
           problem.diagnostic.line <= edit.last + 1;
  };
  std::erase_if(problems,
                [&](const Problem& problem) { return is_on_edit(problem) && !problem.is_found_quickly; });
  for (Problem& problem : problems) {
    std::uint32_t& line = problem.diagnostic.line;
    if (problem.key == key && line > edit.last + 1)
      line = static_cast<std::uint32_t>(line + edit.new_last - edit.last);
  }
}

std::vector<Problem> Findings::take_quick_check(Findings quick) {
  for (Problem& problem : quick.problems) {
    problem.is_found_quickly = true;
    const auto known = std::ranges::find_if(problems, is_alike(problem));
    if (known == problems.end()) continue;
    problem.variants = std::move(known->variants);
    problem.is_in_all_variants = known->is_in_all_variants;
    problems.erase(known);
  }
  std::vector<Problem> gone;
  for (Problem& problem : problems)
    (problem.is_found_quickly ? gone : quick.problems).push_back(std::move(problem));
  problems = std::move(quick.problems);
  inputs.merge(quick.inputs);
  return gone;
}

void Findings::take_bake(Findings baked) {
  for (Problem& problem : baked.problems) {
    const auto known = std::ranges::find_if(problems, is_alike(problem));
    problem.is_found_quickly = known != problems.end() && known->is_found_quickly;
  }
  *this = std::move(baked);
}

void Findings::drop(const std::vector<Problem>& gone) {
  std::erase_if(problems,
                [&](const Problem& problem) { return std::ranges::any_of(gone, is_alike(problem)); });
}

std::map<std::string, std::vector<Problem>> problems_by_file(const std::vector<const Findings*>& shaders) {
  std::map<std::tuple<std::string_view, std::uint32_t, std::uint32_t, std::string_view>, Occurrences> merged;
  for (const Findings* shader : shaders) {
    for (const Problem& problem : shader->problems) {
      const Diagnostic& diagnostic = problem.diagnostic;
      Occurrences& found = merged[{problem.key, diagnostic.line, diagnostic.column, diagnostic.message}];
      if (found.first == nullptr) found.first = &problem;
      if (!problem.variants.empty()) found.places.push_back(problem.variants);
      if (problem.is_in_all_variants) ++found.whole_shaders;
    }
  }
  std::map<std::string, std::vector<Problem>> by_file;
  for (const auto& entry : merged) {
    const Occurrences& found = entry.second;
    const std::string& key = found.first->key;
    Problem& listed = by_file[key].emplace_back(Problem{found.first->diagnostic, found.first->notes, key});
    const auto readers =
        std::ranges::count_if(shaders, [&](const Findings* one) { return one->inputs.contains(key); });
    if (!found.places.empty() && found.whole_shaders < static_cast<std::size_t>(readers))
      listed.diagnostic.message += describe_places(found.places);
  }
  return by_file;
}

}  // namespace kiln::lsp
