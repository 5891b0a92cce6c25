#include "shadergen/language/overloads.hpp"

namespace kiln::language {
namespace {

/// More than any built-in function has. It keeps the time linear for a text that is made of overloads.
constexpr std::size_t most_overloads = 400;

/// Until `visit` returns false. Returns false if there were too many to visit.
template <class Visit>
bool for_each_overload(const Symbol* newest, const Visit& visit) {
  std::size_t count = 0;
  for (const Symbol* symbol = newest; symbol != nullptr; symbol = symbol->earlier) {
    if (++count > most_overloads) return false;
    if (symbol->kind == SymbolKind::function && !visit(*symbol)) break;
  }
  return true;
}

}  // namespace

std::optional<int> cost_of_arguments(const Symbol& function, std::span<const Type> arguments) {
  if (arguments.size() > function.parts.size()) return std::nullopt;
  int total = 0;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Type& given = arguments[index];
    const Symbol& parameter = *function.parts[index];
    if (!given.is_known() || given == parameter.type) continue;
    const std::optional<int> cost = parameter.has_qualifier("out") ? conversion_cost(parameter.type, given)
                                                                   : conversion_cost(given, parameter.type);
    if (!cost) return std::nullopt;
    total += *cost;
  }
  return total;
}

Overload choose_overload(const OverloadSet& set, std::span<const Type> arguments) {
  const bool are_known = std::ranges::all_of(arguments, &Type::is_known);
  const Symbol* best = nullptr;
  int least_cost = 0;
  bool has_rival = false;
  bool results_differ = false;
  const auto is_exact = [&] { return are_known && best != nullptr && least_cost == 0; };
  const auto consider = [&](const Symbol& function) {
    if (function.parts.size() != arguments.size()) return true;
    const std::optional<int> cost = cost_of_arguments(function, arguments);
    if (!cost) return true;
    if (best != nullptr) {
      has_rival |= best->identity() != function.identity();
      results_differ |= best->type != function.type;
    }
    if (best == nullptr || *cost < least_cost) {
      best = &function;
      least_cost = *cost;
    }
    return !is_exact();
  };
  bool saw_all = for_each_overload(set.declared, consider);
  if (!is_exact()) saw_all &= for_each_overload(set.built_in, consider);
  if (best != nullptr)
    return {best, are_known || !results_differ ? best->type : Type(), is_exact() || (saw_all && !has_rival)};

  const Symbol* newest = set.declared != nullptr ? set.declared : set.built_in;
  bool is_alone = set.declared == nullptr || set.built_in == nullptr;
  const auto compare = [&](const Symbol& function) {
    is_alone &= function.identity() == newest->identity();
    results_differ |= function.type != newest->type;
    return true;
  };
  for_each_overload(newest, compare);
  return {newest, results_differ ? Type() : newest->type, is_alone};
}

std::vector<const Symbol*> list_overloads(const OverloadSet& set) {
  std::vector<const Symbol*> functions;
  const auto add = [&](const Symbol& function) {
    if (std::ranges::find(functions, function.identity(), &Symbol::identity) == functions.end())
      functions.push_back(&function);
    return true;
  };
  for_each_overload(set.declared, add);
  if (set.declared != nullptr && !set.declared->is_built_in) std::ranges::reverse(functions);
  for_each_overload(set.built_in, add);
  return functions;
}

const Symbol* find_same_signature(const Symbol& function) {
  const Symbol* same = nullptr;
  for_each_overload(function.earlier, [&](const Symbol& other) {
    if (std::ranges::equal(function.parts, other.parts, {}, &Symbol::type, &Symbol::type)) same = &other;
    return same == nullptr;
  });
  return same;
}

}  // namespace kiln::language
