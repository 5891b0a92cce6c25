#pragma once

#include <kiln/testing.hpp>

namespace kiln::test_suite {

/// Puts the pictures of a failed test in the folder "kiln-failures" beside its file, and adds a note that
/// says where. Those of an earlier run go. A file that Kiln did not leave there is never replaced or removed.
void keep_failure_pictures(TestResult& result);

}  // namespace kiln::test_suite
