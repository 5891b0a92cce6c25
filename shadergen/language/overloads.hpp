// Which of a function's overloads a call means.
#pragma once

#include "shadergen/language/symbols.hpp"

namespace kiln::language {

/// The newest declarations of a name, from which `Symbol::earlier` leads to the others. Either may be null.
struct OverloadSet {
  const Symbol* declared = nullptr;
  const Symbol* built_in = nullptr;
};

struct Overload {
  const Symbol* function = nullptr;
  /// Unknown if it depends on an argument whose type is.
  Type result;
  /// No other could be meant.
  bool is_certain = false;
};

/// The set must not be empty. If none suits, it guesses.
[[nodiscard]] Overload choose_overload(const OverloadSet& set, std::span<const Type> arguments);

/// Each function once: the shader's in the order of the text, and then the built-in ones.
[[nodiscard]] std::vector<const Symbol*> list_overloads(const OverloadSet& set);

/// Of passing these as the first arguments. One whose type is unknown suits anything.
[[nodiscard]] std::optional<int> cost_of_arguments(const Symbol& function, std::span<const Type> arguments);

/// An earlier declaration with the same parameters, or null.
[[nodiscard]] const Symbol* find_same_signature(const Symbol& function);

}  // namespace kiln::language
