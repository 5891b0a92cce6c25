// kiln check: lists what keeps shaders from the target.
#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <kiln/check.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/base/spelling.hpp"
#include "shadergen/passes/legalize/legalize.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/spirv_file.hpp"

namespace kiln::cli {
namespace {

/// A finding with its place, which for source code may be an included file.
struct PlacedFinding {
  Finding finding;
  /// Only its file, line and range count.
  Diagnostic place;
};

struct CheckedFile {
  std::string input;
  Verdict verdict = Verdict::legal;
  std::vector<PlacedFinding> findings;

  [[nodiscard]] bool refused() const {
    return std::ranges::any_of(findings, is_refusal, &PlacedFinding::finding);
  }
};

CheckedFile judge(const std::filesystem::path& input, const CompileOptions& options) {
  CheckedFile checked{to_utf8(input)};
  if (const Result<std::vector<spirv::Word>> words = read_spirv(input)) {
    std::vector<Finding> findings = check(*words, options.target);
    checked.verdict = verdict_of(findings);
    for (Finding& finding : findings)
      checked.findings.push_back({std::move(finding), {.file = checked.input}});
    return checked;
  }
  // It is source code, or else compiling it says what is wrong with it.
  const Compilation compilation = compile(input, options);
  const Diagnostics& diagnostics =
      compilation.shader ? compilation.shader->warnings : compilation.shader.error();
  checked.verdict = verdict_of(diagnostics);
  for (const Diagnostic& one : diagnostics)
    checked.findings.push_back({{.severity = one.severity, .code = one.code, .message = one.message}, one});
  return checked;
}

Diagnostics to_diagnostics(const CheckedFile& checked) {
  Diagnostics diagnostics;
  for (const auto& [finding, place] : checked.findings) {
    // The validator's messages end in lines of disassembly, so the tags go after the first.
    std::string tags = fmt::format(" [{}]", finding.code);
    if (!finding.rule.empty()) {
      tags += fmt::format(" [{}]", finding.rule);
      if (finding.severity == Severity::error) {
        tags += finding.repair.empty() ? " [fix cannot repair this]"
                                       : fmt::format(" [fix can: {}]", finding.repair);
      }
    }
    Diagnostic& diagnostic = diagnostics.emplace_back(place);
    diagnostic.severity = finding.severity;
    diagnostic.code = finding.code;
    diagnostic.message = finding.message;
    diagnostic.message.insert(std::min(finding.message.find('\n'), finding.message.size()), tags);
  }
  return diagnostics;
}

const char* summary(const CheckedFile& checked) {
  switch (checked.verdict) {
    case Verdict::legal:
      return checked.findings.empty() ? "ok" : "ok, with warnings";
    case Verdict::unchecked:
      return "unchecked; it is beyond what this build of Kiln can check";
    case Verdict::faulty:
      break;
  }
  return checked.refused() ? "faulty" : "faulty; `kiln fix` can repair it";
}

nlohmann::ordered_json to_json(const CheckedFile& checked) {
  auto findings = nlohmann::ordered_json::array();
  for (const auto& [finding, place] : checked.findings) {
    findings.push_back({{"severity", to_string(finding.severity)},
                        {"code", finding.code},
                        {"rule", finding.rule},
                        {"object", finding.object},
                        {"message", finding.message},
                        {"repairable", !finding.repair.empty()},
                        {"repair", finding.repair},
                        {"file", place.file},
                        {"line", place.line},
                        {"column", place.column},
                        {"end_column", place.end_column}});
  }
  constexpr std::array verdicts{"legal", "unchecked", "faulty"};
  return {{"file", checked.input},
          {"verdict", verdicts[static_cast<std::size_t>(checked.verdict)]},
          {"ok", checked.verdict == Verdict::legal},
          {"repairable", checked.verdict == Verdict::faulty && !checked.refused()},
          {"findings", std::move(findings)}};
}

class CheckCommand final : public Command {
 public:
  Usage describe() override {
    return {
        .name = "check",
        .summary = "List what keeps SPIR-V modules from a Vulkan target",
        .footer =
            "Each finding has a stable code and its rule, and says whether `kiln fix` can repair it.\n"
            "SPIRV-Tools' complaint comes last. Source files are compiled. Exits 1 on any fault, or else 4\n"
            "if a module is too new for this build to check.\n\n"
            "Example:\n  kiln check shaders/*.spv --target-env=vulkan1.1",
        .arguments = {{"IN", "", "Modules from any compiler, or shader sources", &inputs_, true},
                      {"--json", "", "Print the findings as JSON on standard output", &json_}}};
  }

  Exit run(const CompileOptions& options) override {
    Verdict worst = Verdict::legal;
    auto files = nlohmann::ordered_json::array();
    for (const std::filesystem::path& input : inputs_) {
      const CheckedFile checked = judge(input, options);
      worst = std::max(worst, checked.verdict);
      if (json_) {
        files.push_back(to_json(checked));
        continue;
      }
      report(to_diagnostics(checked));
      if (print(fmt::format("{}: {}\n", checked.input, summary(checked))) != Exit::success)
        return Exit::fault;
    }
    // Names in a module can be any bytes.
    constexpr auto bad_text = nlohmann::ordered_json::error_handler_t::replace;
    if (json_ && print(files.dump(2, ' ', false, bad_text) + '\n') != Exit::success) return Exit::fault;
    if (worst == Verdict::faulty) return Exit::fault;
    return worst == Verdict::legal ? Exit::success : Exit::unchecked;
  }

 private:
  std::vector<std::filesystem::path> inputs_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace kiln::cli
