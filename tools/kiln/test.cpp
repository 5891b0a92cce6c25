// kiln test: runs the tests that stand in kiln.toml files.
#include <algorithm>

#include <fmt/core.h>

#include <kiln/testing.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/outputs.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/this_program.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/project_flags.hpp"
#include "tools/kiln/test_json.hpp"

namespace kiln::cli {
namespace {

/// A pattern matches any part of a name, so each piece between stars may take the first place that fits.
bool matches(std::string_view pattern, std::string_view name) {
  while (!pattern.empty()) {
    const std::string_view piece = pattern.substr(0, pattern.find('*'));
    pattern.remove_prefix(std::min(piece.size() + 1, pattern.size()));
    const auto found = std::ranges::search(
        name, piece, [](char letter, char wanted) { return wanted == '?' || letter == wanted; });
    if (found.size() != piece.size()) return false;
    name = {found.end(), name.end()};
  }
  return true;
}

bool matches_any(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches(pattern, name); });
}

class TestCommand : public Command {
 public:
  Usage describe() override {
    return {
        .name = "test",
        .summary = "Run the tests in kiln.toml files, with no display",
        .footer =
            "Examples:\n"
            "  kiln test shaders --junit junit.xml --html report.html\n"
            "  kiln test shaders --filter 'water/*' --update\n"
            "  kiln test shaders --pack game.kpack",
        .arguments = {
            {"input", "DIR", "A kiln.toml, or a folder to search for them (default: .)", &place_},
            {"--update", "", "Write the references instead of comparing with them", &options_.update},
            {"--pack", "IN.kpack", "Draw with this pack's modules instead of compiling", &pack_},
            {"--root", "DIR", "Where the pack's names start (default: where its sources lie)", &root_},
            {"--filter", "PATTERN", "Run only the tests with this in their names; * and ? are wildcards",
             &filters_},
            {"--exclude", "PATTERN", "Leave such tests out", &exclusions_},
            {"--only", "NAME", "Run the test with exactly this name; can be repeated", &only_},
            {"--list", "", "Print the names, and run nothing", &list_},
            {"--json", "", "Print a line of JSON for each test, in place of the text", &json_},
            {"--junit", "OUT.xml", "Write a JUnit report", &junit_},
            {"--html", "OUT.html", "Write a report with pictures", &html_},
            {"--verbose", "", "Print what each comparison measured", &verbose_},
            {"-j,--jobs", "N", "Tests to run at once (default: 1)", &isolation_.jobs},
            {"--timeout", "SECONDS", "For each test that states none (default: 120)", &isolation_.timeout},
            {"--device", "NAME", "Part of a Vulkan device's name (default: the most capable)",
             &options_.device},
            {"--no-validation", "", "Run without the Vulkan validation layer", &unvalidated_}}};
  }

  Exit run(const CompileOptions& options) override {
    constexpr std::uint32_t most_jobs = 256;
    if (!(isolation_.timeout > 0)) return misuse("--timeout must be above 0");
    if (isolation_.jobs == 0 || isolation_.jobs > most_jobs)
      return misuse(fmt::format("-j must be from 1 to {}", most_jobs));
    const project::Overrides flags = overrides_of(options, command_line);
    if (pack_.empty() && !root_.empty()) return misuse("--root needs --pack");
    if (!pack_.empty() && (flags.vulkan || flags.spirv || flags.optimize || flags.scalar_block_layout))
      return misuse("a pack's modules are finished, so --pack takes no target and no -O");
    if (const Result<void> free = claim_reports(); !free) return failure(free.error());
    const std::vector<ShaderTest> tests = chosen_tests();
    if (tests.empty())
      return failure(
          {{.code = codes::test_none, .message = "no test passes the filters", .file = to_utf8(place_)}});
    if (list_) return list(tests);

    if (const Result<void> opened = open_pack(); !opened) return failure(opened.error());
    options_.compile = options;
    options_.vulkan = flags.vulkan;
    options_.optimize = flags.optimize;
    options_.keep_pictures = !html_.empty();
    if (platform::environment_variable("KILN_VALIDATE") == "1")
      options_.validation = TestValidation::required;
    if (unvalidated_) options_.validation = TestValidation::off;
    isolation_.command = platform::executable_path();
    isolation_.on_result = [this](const TestResult& result) { announce(result); };
    return conclude(run_isolated(tests, options_, isolation_));
  }

 private:
  Result<void> open_pack() {
    // An empty name, as from a variable that is not set, must not test the sources instead.
    const auto names_pack = [](const std::string& word) { return word.starts_with("--pack"); };
    if (std::ranges::none_of(command_line, names_pack)) return {};
    KILN_TRY(options_.pack, Pack::open(pack_));
    options_.pack_root = root_;
    return {};
  }

  /// No test reads XML or HTML, so the formats alone keep a report off the inputs.
  [[nodiscard]] Result<void> claim_reports() const {
    OutputGuard guard;
    if (!junit_.empty()) {
      KILN_CHECK(guard.claim(junit_, OutputFormat::junit));
    }
    return html_.empty() ? Result<void>() : guard.claim(html_, OutputFormat::html);
  }

  /// A file that cannot be read may hold what a filter asks for, so its failure always stays.
  [[nodiscard]] std::vector<ShaderTest> chosen_tests() const {
    std::vector<ShaderTest> tests = find_tests(place_);
    std::erase_if(tests, [&](const ShaderTest& test) {
      if (matches_any(exclusions_, test.name)) return true;
      if (!only_.empty() && test.line != 0) return std::ranges::find(only_, test.name) == only_.end();
      return test.line != 0 && !filters_.empty() && !matches_any(filters_, test.name);
    });
    return tests;
  }

  [[nodiscard]] Exit list(const std::vector<ShaderTest>& tests) const {
    std::string names;
    Diagnostics faults;
    for (const ShaderTest& test : tests) {
      if (json_) {
        names += json_line(test);
      } else if (test.line != 0) {
        names += test.name + '\n';
      }
      if (test.line != 0) continue;
      const Diagnostics cause = TestRunner().run(test).diagnostics;
      faults.insert(faults.end(), cause.begin(), cause.end());
    }
    const Exit printed = print(names);
    return faults.empty() ? printed : failure(faults);
  }

  void announce(const TestResult& result) {
    if (json_) {
      if (print(json_line(result)) != Exit::success) printed_ = Exit::fault;
      return;
    }
    // The summary fails too, if printing does.
    (void)print(fmt::format("{} {} ({:.2f} s)\n", result.passed() ? "pass" : "FAIL", result.test.name,
                            result.seconds));
    for (const Diagnostic& diagnostic : result.diagnostics) {
      // What a test drew with belongs to its verdict, and is no complaint.
      if (diagnostic.code == codes::test_saved_values) {
        (void)print(to_string(diagnostic) + '\n');
      } else if (verbose_ || diagnostic.code != codes::test_compared) {
        report({diagnostic});
      }
    }
  }

  [[nodiscard]] Exit conclude(const std::vector<TestResult>& results) const {
    const auto failed = std::ranges::count(results, false, &TestResult::passed);
    Exit exit =
        json_ ? printed_ : print(fmt::format("{} passed, {} failed\n", std::ssize(results) - failed, failed));
    for (const auto& [file, format] : {std::pair(junit_, &junit_report), std::pair(html_, &html_report)}) {
      if (file.empty()) continue;
      Result<void> written = make_folder_for(file);
      if (written) written = write_file(file, format(results));
      if (!written) exit = failure(written.error());
    }
    const auto lacks_device = [](const TestResult& result) {
      return has_code(result.diagnostics, codes::no_device);
    };
    if (std::ranges::any_of(results, lacks_device)) return Exit::no_device;
    return failed != 0 ? Exit::fault : exit;
  }

  std::filesystem::path place_ = ".";
  std::vector<std::string> filters_;
  std::vector<std::string> exclusions_;
  std::vector<std::string> only_;
  std::filesystem::path pack_;
  std::filesystem::path root_;
  std::filesystem::path junit_;
  std::filesystem::path html_;
  bool list_ = false;
  bool json_ = false;
  Exit printed_ = Exit::success;
  bool verbose_ = false;
  bool unvalidated_ = false;
  TestOptions options_;
  Isolation isolation_;
};

}  // namespace

std::unique_ptr<Command> make_test_command() { return std::make_unique<TestCommand>(); }

}  // namespace kiln::cli
