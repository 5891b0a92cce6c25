// Finds a test's shaders in a finished pack, whose names start from a root that it does not record.
#pragma once

#include <map>

#include "engine/testing/subject.hpp"

namespace kiln::test_suite {

class PackLookup {
 public:
  explicit PackLookup(const TestOptions& options) : options_(options) {}

  /// Only if the options have a pack. Gives each stage its record in the pack, and the axes that only the
  /// bake's command line declared.
  [[nodiscard]] Result<void> locate(const FoundTest& test, TestSubject& subject);

  /// The record of a pass that a bake makes of a shader, as it does of a buffer for glslViewer.
  [[nodiscard]] Result<PackedShader> pass_of(const FoundTest& test, const PackedShader& shader,
                                             std::string_view pass) const;

 private:
  [[nodiscard]] std::optional<PackedShader> record_of(const TestSubject& subject, const StageUnderTest& stage,
                                                      const std::filesystem::path& root) const;
  [[nodiscard]] std::filesystem::path likeliest_root(const FoundTest& test, const TestSubject& subject,
                                                     std::span<const PackedShader> records);

  const TestOptions& options_;
  /// By folder, how many of the pack's source files lie there.
  std::map<std::filesystem::path, std::ptrdiff_t> files_found_;
  std::optional<std::vector<PackedShader>> records_;
};

}  // namespace kiln::test_suite
