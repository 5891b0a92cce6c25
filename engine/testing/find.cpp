#include <algorithm>
#include <map>

#include <kiln/utf8_path.hpp>

#include "engine/testing/definition.hpp"
#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/discovery.hpp"

namespace kiln {
namespace {

namespace fs = std::filesystem;

using test_suite::FoundTest;

Result<std::vector<fs::path>> files_of_tests(const fs::path& place) {
  if (!platform::is_folder(place)) return std::vector{place};
  std::vector<fs::path> manifests;
  Diagnostics unread =
      project::search_folders(place, [&](const fs::path& folder, std::span<const fs::path> files) {
        if (const fs::path file = project::scene_file_in(folder); std::ranges::count(files, file) != 0)
          manifests.push_back(platform::normal_path(file));
        return true;
      });
  if (!unread.empty()) return tl::unexpected(std::move(unread));
  std::ranges::sort(manifests);
  return manifests;
}

ShaderTest failing_test(std::string name, const fs::path& file, Diagnostics cause) {
  return {std::move(name), file, 0, std::make_shared<const FoundTest>(FoundTest{{std::move(cause)}})};
}

/// Tells each test of all that have its reference, by whatever path.
void join_sharers(std::vector<ShaderTest>& tests) {
  std::map<fs::path, std::vector<ShaderTest*>> by_reference;
  for (ShaderTest& test : tests) {
    if (!test.definition->reference.empty())
      by_reference[platform::real_path(platform::absolute_path(test.definition->reference))].push_back(&test);
  }
  for (const auto& [reference, group] : by_reference) {
    if (group.size() < 2) continue;
    const auto sharers = std::make_shared<std::vector<ShaderTest>>();
    for (ShaderTest* test : group) {
      sharers->push_back(*test);
      FoundTest joined = *test->definition;
      joined.sharers = sharers;
      test->definition = std::make_shared<const FoundTest>(std::move(joined));
    }
  }
}

}  // namespace

std::vector<ShaderTest> test_suite::tests_of(TestSearch search) {
  const auto shared = std::make_shared<const TestSearch>(std::move(search));
  const fs::path& place = shared->place;
  std::vector<ShaderTest> tests;
  for (const auto& [file, text, faults] : shared->files) {
    const fs::path folder =
        file == place ? "" : platform::relative_path(file, platform::normal_path(place)).parent_path();
    const std::string prefix = folder.empty() ? "" : to_utf8(folder) + '/';
    Result<project::Manifest> read =
        faults.empty() ? project::parse_manifest(text, file) : tl::unexpected(faults);
    if (!read) {
      tests.push_back(failing_test(prefix + to_utf8(file.filename()), file, read.error()));
      continue;
    }
    const auto manifest = std::make_shared<const project::Manifest>(std::move(*read));
    for (const project::TestSpec& test : manifest->tests) {
      FoundTest found{test, manifest, file == place ? place.parent_path() : place, shared, tests.size()};
      tests.push_back(
          {prefix + test.name, file, test.line, std::make_shared<const FoundTest>(std::move(found))});
    }
  }
  join_sharers(tests);
  return tests;
}

std::vector<ShaderTest> find_tests(const fs::path& place) {
  const Result<std::vector<fs::path>> files = files_of_tests(place);
  if (!files) return {failing_test("search", place, files.error())};
  test_suite::TestSearch search{place};
  for (const fs::path& file : *files) {
    const Result<std::string> text = read_file(file);
    search.files.push_back({file, text.value_or(""), text ? Diagnostics() : text.error()});
  }
  std::vector<ShaderTest> tests = test_suite::tests_of(std::move(search));
  if (!tests.empty()) return tests;
  return {
      failing_test("search", place,
                   fail(codes::test_none, "no kiln.toml here has any [[tests]]", to_utf8(place)).value())};
}

}  // namespace kiln
