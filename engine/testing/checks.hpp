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
/// Of buffers and of images of floats. Other images hide such numbers, and need `check_instrumented`.
[[nodiscard]] Diagnostics check_finite(const FoundTest& test, app::OfflineRun& run);

using DrawScene = std::function<Result<app::OfflineRun>(const project::Description&)>;
/// Draws the scene again, with shaders that report what their results cannot show: loops that the device has
/// cut short and, with `texels`, NaNs and infinities. All of its shaders must be built.
[[nodiscard]] Result<Diagnostics> check_instrumented(const FoundTest& test, project::Description scene,
                                                     const app::Device& device, bool texels,
                                                     const DrawScene& draw);

/// Draws the scene frame by frame under the NaN finder, and gives a note at each line where the first NaNs
/// begin. Its shaders must be built, with their lines. `open` must draw nothing.
[[nodiscard]] Result<Diagnostics> find_nan_origins(const FoundTest& test, project::Description scene,
                                                   const app::Device& device, const DrawScene& open);

/// Legalizes and validates words for a device, in the SPIR-V version that they have.
[[nodiscard]] Result<std::vector<std::uint32_t>> finish_for_device(std::span<const std::uint32_t> words,
                                                                   const Reflection& reflection,
                                                                   Target device);

/// A note for each pass that took any.
[[nodiscard]] Diagnostics note_saved_values(const TestSubject& subject, std::span<const scene::Pass> passes);

/// For messages: one number, or a list of the first few.
[[nodiscard]] std::string spelt(std::span<const double> numbers);
/// A lone shader's resources go by their bindings' names.
[[nodiscard]] std::string_view users_name(std::string_view resource);

}  // namespace kiln::test_suite
