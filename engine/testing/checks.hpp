// The expectations other than pictures. Each function returns the failures.
#pragma once

#include "engine/app/render.hpp"
#include "engine/testing/definition.hpp"

namespace kiln::test_suite {

[[nodiscard]] Diagnostics check_facts(const Definition& test, const Reflection& reflection);
/// `errors` are those that the test's subject gave.
[[nodiscard]] Diagnostics check_error(const Definition& test, const Diagnostics& errors);

/// These look at the last frame that was drawn.
[[nodiscard]] Diagnostics check_regions(const Definition& test, app::Take& take);
[[nodiscard]] Diagnostics check_buffers(const Definition& test, app::Take& take);
[[nodiscard]] Diagnostics check_finite(const Definition& test, app::Take& take);

}  // namespace kiln::test_suite
