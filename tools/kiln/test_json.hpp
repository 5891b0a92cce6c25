// What `kiln test --json` prints. docs/testing.md lists the keys.
#pragma once

#include <string>

#include <kiln/testing.hpp>

namespace kiln::cli {

/// Each is one line, with its newline.
[[nodiscard]] std::string json_line(const ShaderTest& test);
[[nodiscard]] std::string json_line(const TestResult& result);

}  // namespace kiln::cli
