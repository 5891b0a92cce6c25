#include "shadergen/language/other_branches.hpp"

#include <set>

namespace kiln::language {
namespace {

constexpr std::size_t most_analyses = 64;
/// It keeps the time linear where conditions nest or chain without end.
constexpr std::size_t most_choices_for_branch = 256;

BranchKey key_of(const Analysis& analysis, const Branch& branch) {
  return {analysis.file(branch.file).path, branch.line};
}

/// Adds the choices that lead to the branch, unless one is at odds with those that are made.
bool lead_to(const Analysis& analysis, const Branch& wanted, BranchChoices& choices) {
  BranchChoices needed;
  for (const Branch* taken = &wanted; taken != nullptr; taken = taken->outer) {
    for (const Branch* branch = taken; branch != nullptr; branch = branch->previous) {
      BranchKey key = key_of(analysis, *branch);
      const auto made = choices.find(key);
      if (made != choices.end() && made->second != (branch == taken)) return false;
      if (needed.size() == most_choices_for_branch) return false;
      // What leads to a branch that is chosen has been chosen too.
      if (made != choices.end()) break;
      needed.emplace(std::move(key), branch == taken);
    }
    if (choices.contains(key_of(analysis, *taken))) break;
  }
  choices.merge(needed);
  return true;
}

}  // namespace

std::string_view body_of(const Analysis& analysis, const Branch& branch) {
  const std::string& text = analysis.file(branch.file).text;
  const char* const end = branch.end != nullptr ? branch.end : text.data() + text.size();
  const char* const begin = branch.directive.data() + branch.directive.size();
  return {std::min(begin, end), end};
}

std::shared_ptr<const Analysis> with_branch_at(const Analysis& analysis, std::string_view place) {
  const Branch* innermost = nullptr;
  for (const Branch& branch : analysis.directives.branches) {
    if (is_within(place, body_of(analysis, branch))) innermost = &branch;
  }
  BranchChoices choices;
  if (innermost == nullptr || innermost->is_taken || !lead_to(analysis, *innermost, choices)) return nullptr;
  return analyse_again(analysis, std::move(choices));
}

std::vector<std::shared_ptr<const Analysis>> with_every_branch(
    const std::shared_ptr<const Analysis>& analysis, const std::function<bool()>& is_cancelled) {
  std::vector<std::shared_ptr<const Analysis>> all;
  // Those that have been taken, or tried.
  std::set<BranchKey> done;
  const auto add = [&](std::shared_ptr<const Analysis> one) {
    for (const Branch& branch : one->directives.branches) {
      if (branch.is_taken) done.insert(key_of(*one, branch));
    }
    all.push_back(std::move(one));
  };
  add(analysis);
  for (std::size_t index = 0; index < all.size() && all.size() < most_analyses && !is_cancelled();) {
    const Analysis& known = *all[index];
    BranchChoices choices;
    for (const Branch& branch : known.directives.branches) {
      if (!done.contains(key_of(known, branch)) && lead_to(known, branch, choices))
        done.insert(key_of(known, branch));
    }
    if (choices.empty()) {
      ++index;
    } else {
      add(analyse_again(known, std::move(choices)));
    }
  }
  return all;
}

}  // namespace kiln::language
