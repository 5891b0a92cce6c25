// Keeps the user's names apart from the words of GLSL 4.60 for Vulkan, which every dialect is compiled as.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "shadergen/frontends/dialects/edited_source.hpp"

namespace kiln::glsl {

/// Goes before the user's own names, so that no keyword or built-in of any later GLSL, and no name in our
/// wrapper, can be mistaken for one. It is taken off again in messages and debug names.
inline constexpr std::string_view users_prefix = "K0";
/// Stands for the dot in the name of a variable that was a struct's member.
inline constexpr std::string_view member_infix = "0K0";

using NameSet = std::unordered_set<std::string_view>;

struct DeclaredNames {
  /// In any scope, members and parameters included.
  NameSet all;
  /// Functions and structs.
  NameSet callables;
};

/// It goes by what follows a type, and so holds whichever words the file's version of GLSL reserves.
[[nodiscard]] DeclaredNames find_declared_names(const EditedSource& source);

/// False for a word that may select components, and for a layout qualifier. No prefix may go on those.
[[nodiscard]] bool may_take_prefix(const EditedSource& source, std::size_t at);

/// Today's spelling of a built-in function.
[[nodiscard]] std::string_view modern_spelling(std::string_view word);

/// Gives the user's names back, in messages and in the module, and drops RelaxedPrecision: desktop drivers
/// and browsers ignore mediump and lowp.
void restore_names(Result<Draft>& draft);

/// The same for every name in a text.
[[nodiscard]] std::string restore_names(std::string_view text);

}  // namespace kiln::glsl
