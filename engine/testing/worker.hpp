// What `run_isolated` and its workers say to each other. A worker is the kiln command, started as
// `kiln test-worker VERSION`. It is sent the options, then one test at a time, and answers each with a
// result.
#pragma once

#include <set>

#include "engine/testing/definition.hpp"

namespace kiln::test_suite {

inline constexpr std::string_view worker_subcommand = "test-worker";

[[nodiscard]] std::vector<std::string> worker_command(const std::filesystem::path& kiln);

/// The first message. Fails with "usage" for options that hold code of this process.
[[nodiscard]] Result<std::string> options_message(const TestOptions& options);

/// For a test that has a manifest. `known` holds the searches that this worker has been sent.
[[nodiscard]] std::string test_message(const ShaderTest& test, std::set<const TestSearch*>& known);

/// If `received` holds a whole answer, this moves it to all of `result` but its test.
[[nodiscard]] bool take_answer(std::string& received, TestResult& result);

/// The worker's side. It returns when the requests end, or fails if they are from another version of Kiln.
[[nodiscard]] Result<void> serve_tests(std::string_view version);

}  // namespace kiln::test_suite
