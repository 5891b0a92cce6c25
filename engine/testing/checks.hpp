// The expectations other than pictures. Each function returns the failures.
#pragma once

#include "engine/app/offline_run.hpp"
#include "engine/testing/subject.hpp"

namespace kiln::test_suite {

[[nodiscard]] Diagnostics check_reflection(const FoundTest& test, const Reflection& reflection);
/// `errors` are those that the test's subject gave.
[[nodiscard]] Diagnostics check_error(const FoundTest& test, const Diagnostics& errors);

/// These look at the last frame that was drawn.
[[nodiscard]] Diagnostics check_regions(const FoundTest& test, app::OfflineRun& run);
[[nodiscard]] Diagnostics check_buffers(const FoundTest& test, app::OfflineRun& run);
/// Of buffers and of images of floats. Other images hide such numbers, and need a WatchedScene.
[[nodiscard]] Diagnostics check_finite(const FoundTest& test, app::OfflineRun& run);

/// A note for each pass that took any.
[[nodiscard]] Diagnostics note_saved_values(const TestSubject& subject, std::span<const scene::Pass> passes);

/// For messages: one number, or a list of the first few.
[[nodiscard]] std::string spelt(std::span<const double> numbers);
/// A lone shader's resources go by their bindings' names.
[[nodiscard]] std::string_view users_name(std::string_view resource);

}  // namespace kiln::test_suite
