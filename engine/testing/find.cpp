#include <algorithm>

#include "engine/testing/definition.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/project/scene_file.hpp"

namespace kiln {
namespace {

namespace fs = std::filesystem;

using test_suite::Definition;

/// Hidden folders, and links to folders, are not entered.
Result<std::vector<fs::path>> files_of_tests(const fs::path& place) {
  std::error_code error;
  if (!fs::is_directory(place, error)) return std::vector{place};
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(place, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename().native().starts_with('.')) entry.disable_recursion_pending();
    const fs::path& path = entry->path();
    if (fold_name(path.extension().string()) == ".toml" && path == scene::scene_file_in(path.parent_path()))
      files.push_back(path.lexically_normal());
  }
  if (error) return fail("file-unreadable", "cannot search it: " + error.message(), place.string());
  std::ranges::sort(files);
  return files;
}

ShaderTest failing_test(std::string name, const fs::path& file, Diagnostics cause) {
  return {std::move(name), file, 0, std::make_shared<const Definition>(Definition{std::move(cause)})};
}

}  // namespace

std::vector<ShaderTest> find_tests(const fs::path& place) {
  const Result<std::vector<fs::path>> files = files_of_tests(place);
  if (!files) return {failing_test("search", place, files.error())};
  std::vector<ShaderTest> tests;
  for (const fs::path& file : *files) {
    const fs::path folder =
        file == place ? "" : file.lexically_relative(place.lexically_normal()).parent_path();
    const std::string prefix = folder.empty() ? "" : folder.generic_string() + '/';
    Result<std::vector<Definition>> read = read_file(file).and_then(
        [&](const std::string& text) { return test_suite::parse_tests(text, file); });
    if (!read) {
      tests.push_back(failing_test(prefix + file.filename().string(), file, read.error()));
      continue;
    }
    for (Definition& test : *read)
      tests.push_back(
          {prefix + test.name, file, test.line, std::make_shared<const Definition>(std::move(test))});
  }
  if (!tests.empty()) return tests;
  return {failing_test("search", place,
                       fail("test-none", "no kiln.toml here has any [[tests]]", place.string()).value())};
}

}  // namespace kiln
