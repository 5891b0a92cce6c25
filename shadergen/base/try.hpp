// Early returns for functions that return a Result.
#pragma once

#include "shadergen/base/error.hpp"

/// Returns the errors of `result`, if it failed.
#define KILN_CHECK(result) \
  if (auto kiln_checked = (result); !kiln_checked) return ::kiln::errors_of(kiln_checked)

/// Moves the value of a Result into `target`, a declaration or an lvalue, or returns its errors.
#define KILN_TRY(target, ...) KILN_TRY_AS(KILN_JOIN(kiln_tried_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses.
#define KILN_TRY_AS(name, target, ...)       \
  auto name = (__VA_ARGS__);                 \
  if (!name) return ::kiln::errors_of(name); \
  target = std::move(*name)
// NOLINTEND(bugprone-macro-parentheses)

#define KILN_JOIN(a, b) KILN_JOIN_EXPANDED(a, b)
#define KILN_JOIN_EXPANDED(a, b) a##b
