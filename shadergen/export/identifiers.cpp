#include "shadergen/export/identifiers.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shadergen/base/text.hpp"

namespace kiln {
namespace {

constexpr std::string_view reserved_words =
    " M_E M_LN2 M_LN10 M_LOG2E M_LOG10E M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_SQRT2 M_SQRT1_2"
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false"
    " float for friend goto if import inline int long module mutable namespace new noexcept not not_eq "
    "nullptr"
    " operator or or_eq private protected public register reinterpret_cast requires return short signed "
    "sizeof"
    " static static_assert static_cast struct switch template this thread_local throw true try typedef typeid"
    " typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq"
    // What the header itself names, and macros of the C library, of compilers and of windows.h.
    " std main offsetof NULL EOF NAN INFINITY errno stdin stdout stderr linux unix i386 near far small "
    "interface"
    " TRUE FALSE ";

bool is_limit_macro(std::string_view name) {
  constexpr std::array kinds{"INT", "UINT", "SIZE_", "PTRDIFF_", "WCHAR_", "WINT_", "SIG_", "FLT_", "DBL_"};
  return (name.ends_with("_MAX") || name.ends_with("_MIN") || name.ends_with("_WIDTH")) &&
         std::ranges::any_of(kinds, [&](const char* kind) { return name.starts_with(kind); });
}

}  // namespace

std::string cpp_identifier(std::string_view name) {
  std::string text;
  for (const char c : name) {
    // Names that start with an underscore, or have two in a row, are the implementation's.
    if (is_word_character(c) && c != '_') {
      text += c;
    } else if (!text.empty() && text.back() != '_') {
      text += '_';
    }
  }
  if (text.empty()) return "unnamed";
  if (is_digit(text[0])) return "n" + text;
  const bool reserved =
      reserved_words.find(' ' + text + ' ') != std::string_view::npos || is_limit_macro(text);
  return reserved ? text + '_' : text;
}

std::string cpp_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    literal += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

std::string CppScope::declare(std::string_view name) {
  std::string identifier = cpp_identifier(name);
  for (int copy = 2; !taken_.insert(identifier).second; ++copy)
    identifier = cpp_identifier(fmt::format("{}_{}", name, copy));
  return identifier;
}

}  // namespace kiln
