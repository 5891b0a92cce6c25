#include "tools/kiln/lsp/workspace/problems.hpp"

#include <algorithm>
#include <limits>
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
  bool is_in_some_variants = false;
  std::set<const Findings*> shaders;
  std::uint64_t first_round = std::numeric_limits<std::uint64_t>::max();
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
  const auto may_be_mended = [&](const Problem& problem) {
    return is_on_edit(problem) && !problem.is_found_quickly;
  };
  if (std::erase_if(problems, may_be_mended) != 0) round = 0;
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
    problem.first_round = known->first_round;
    problems.erase(known);
  }
  std::vector<Problem> gone;
  for (Problem& problem : problems)
    (problem.is_found_quickly ? gone : quick.problems).push_back(std::move(problem));
  problems = std::move(quick.problems);
  inputs.merge(quick.inputs);
  return gone;
}

void Findings::take_bake(Findings baked, std::uint64_t its_round) {
  for (Problem& problem : baked.problems) {
    const auto known = std::ranges::find_if(problems, is_alike(problem));
    problem.is_found_quickly = known != problems.end() && known->is_found_quickly;
    problem.first_round = known != problems.end() && known->first_round != 0 ? known->first_round : its_round;
  }
  *this = std::move(baked);
  round = its_round;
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
      found.shaders.insert(shader);
      if (problem.variants.empty()) continue;
      found.places.push_back(problem.variants);
      found.is_in_some_variants |= !problem.is_in_all_variants;
      found.first_round = std::min(found.first_round, problem.first_round);
    }
  }
  std::map<std::string, std::vector<Problem>> by_file;
  for (const auto& entry : merged) {
    const Occurrences& found = entry.second;
    const std::string& key = found.first->key;
    Problem& listed = by_file[key].emplace_back(Problem{found.first->diagnostic, found.first->notes, key});
    // A shader that has not been baked since the problem came says nothing either way.
    const auto is_spared = [&](const Findings* one) {
      return one->round >= found.first_round && one->inputs.contains(key) && !found.shaders.contains(one);
    };
    if (found.is_in_some_variants || std::ranges::any_of(shaders, is_spared))
      listed.diagnostic.message += describe_places(found.places);
  }
  return by_file;
}

}  // namespace kiln::lsp
