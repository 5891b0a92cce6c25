// Results as JUnit XML and as HTML.
#include <algorithm>

#include <fmt/core.h>

#include <kiln/testing.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/media/png.hpp"
#include "shadergen/base/text.hpp"

namespace kiln {
namespace {

bool xml_allows(char32_t code) {
  return code >= ' ' ? code != 0xFFFE && code != 0xFFFF : code == '\n' || code == '\t';
}

/// Fit for an element or an attribute, whatever bytes a file's name or a driver's message holds.
std::string escaped(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::string_view start = text;
    const std::optional<char32_t> code = take_code_point(text);
    if (std::string_view("<>&\"'").find(start[0]) != std::string_view::npos) {
      out += fmt::format("&#{};", static_cast<int>(start[0]));
    } else {
      out += code && xml_allows(*code) ? start.substr(0, start.size() - text.size()) : "\xEF\xBF\xBD";
    }
  }
  return out;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string out;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t byte = 0; byte < group.size(); ++byte)
      bits |= static_cast<unsigned char>(group[byte]) << (16 - 8 * byte);
    for (std::size_t digit = 0; digit < 4; ++digit)
      out += digit <= group.size() ? digits[bits >> (18 - 6 * digit) & 63] : '=';
  }
  return out;
}

std::ptrdiff_t count_failures(std::span<const TestResult> results) {
  return std::ranges::count(results, false, &TestResult::passed);
}

std::string junit_case(const TestResult& result) {
  const ShaderTest& test = result.test;
  std::string xml =
      fmt::format(R"(    <testcase name="{}" classname="kiln" file="{}" line="{}" time="{:.3f}">)",
                  escaped(test.name), escaped(to_utf8(test.file)), test.line, result.seconds);
  const std::string text = escaped(to_string(result.diagnostics));
  const auto error = std::ranges::find(result.diagnostics, Severity::error, &Diagnostic::severity);
  if (error != result.diagnostics.end()) {
    xml += fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", escaped(error->code),
                       escaped(error->message), text);
  } else if (!text.empty()) {
    xml += fmt::format("<system-out>{}</system-out>", text);
  }
  return xml + "</testcase>\n";
}

constexpr std::string_view html_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Kiln test report</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
  body { max-width: 75rem; margin: 2rem auto; padding: 0 1rem; }
  details { border-left: 4px solid #2e9e5b; background: #8881; margin: .5rem 0; padding: .4rem .8rem; }
  details.failed { border-color: #e0453a; }
  summary { cursor: pointer; }
  small, figcaption { opacity: .7; }
  pre { white-space: pre-wrap; overflow-wrap: anywhere; }
  .pictures { display: grid; grid-template-columns: repeat(3, 1fr); gap: .8rem; }
  figure { margin: 0; }
  img { width: 100%; image-rendering: pixelated; background: repeating-conic-gradient(#999 0 25%, #666 0 50%) 0 0 / 16px 16px; }
  .wipe { max-width: 40rem; margin: .8rem 0; }
  .wipe div { position: relative; display: grid; align-items: start; }
  .wipe img { grid-area: 1 / 1; }
  .wipe div::after { content: ""; position: absolute; inset: 0 auto 0 var(--split); width: 2px; margin-left: -1px; background: #fff; box-shadow: 0 0 2px #000; pointer-events: none; }
  .wipe .expected { clip-path: inset(0 calc(100% - var(--split)) 0 0); }
  .wipe .actual { clip-path: inset(0 0 0 var(--split)); }
  .wipe input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: ew-resize; appearance: none; }
  .wipe input::-webkit-slider-thumb { appearance: none; width: 1px; height: 1px; }
  .wipe input::-moz-range-thumb { width: 1px; border: 0; }
  .wipe:focus-within div { outline: 2px solid Highlight; outline-offset: 2px; }
  .wipe figcaption { display: flex; justify-content: space-between; gap: 1rem; }
</style>
)";

/// A wipe borrows the pictures of the figures beside it, so that the file holds each once. Its slider lies
/// unseen over them, which gives it the mouse, touch and the keyboard.
constexpr std::string_view html_tail = R"(<script>
for (const wipe of document.querySelectorAll(".wipe")) {
  const [expected, actual] = [...wipe.parentNode.querySelectorAll(".pictures img")].map(shown => shown.cloneNode());
  const slider = wipe.querySelector("input");
  const follow = () => wipe.style.setProperty("--split", slider.value + "%");
  expected.className = "expected";
  actual.className = "actual";
  slider.before(expected, actual);
  slider.addEventListener("input", follow);
  follow();
  wipe.hidden = false;
}
</script>
</html>
)";

constexpr std::string_view html_wipe =
    R"(<figure class="wipe" hidden><div><input type="range" step="any" value="50" aria-label="How much shows the expected picture"></div>)"
    "<figcaption><span>Expected</span><span>Drag, or use the arrow "
    "keys</span><span>Actual</span></figcaption></figure>\n";

std::string html_figure(const Picture& picture, std::string_view caption) {
  const Result<std::string> png = media::encode_png(picture);
  if (!png) return {};
  return fmt::format(
      R"(<figure><img alt="{0}" src="data:image/png;base64,{1}"><figcaption>{0}, {2}&times;{3}</figcaption></figure>)",
      caption, base64(*png), picture.width, picture.height);
}

std::string html_case(const TestResult& result) {
  const std::string expected = html_figure(result.expected, "Expected");
  const std::string actual = html_figure(result.actual, "Actual");
  const bool has_wipe = !expected.empty() && !actual.empty() &&
                        result.expected.width == result.actual.width &&
                        result.expected.height == result.actual.height;
  return fmt::format(
      "<details{}><summary><b>{}</b> {} <small>in {:.2f} s</small></summary>\n<small>{}:{} &nbsp; "
      "{}</small>\n"
      "<pre>{}</pre>\n{}<div class=\"pictures\">{}{}{}</div></details>\n",
      result.passed() ? "" : " class=\"failed\" open", escaped(result.test.name),
      result.passed() ? "passed" : "failed", result.seconds, escaped(to_utf8(result.test.file)),
      result.test.line, escaped(result.driver), escaped(to_string(result.diagnostics)),
      has_wipe ? html_wipe : "", expected, actual, html_figure(result.difference, "Difference"));
}

}  // namespace

std::string junit_report(std::span<const TestResult> results) {
  std::string cases;
  double seconds = 0;
  for (const TestResult& result : results) {
    cases += junit_case(result);
    seconds += result.seconds;
  }
  const std::string totals = fmt::format(R"(name="kiln" tests="{}" failures="{}" errors="0" time="{:.3f}")",
                                         results.size(), count_failures(results), seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} skipped=\"0\">\n"
      "{1}  </testsuite>\n</testsuites>\n",
      totals, cases);
}

std::string html_report(std::span<const TestResult> results) {
  const std::ptrdiff_t failures = count_failures(results);
  std::string html = fmt::format(
      "{}<h1>{} passed, {} failed</h1>\n<p>In a difference, yellow marks pixels beyond the tolerance, and "
      "red "
      "what is beyond the perceptual one.</p>\n",
      html_head, std::ssize(results) - failures, failures);
  for (const bool passed : {false, true}) {
    for (const TestResult& result : results) {
      if (result.passed() == passed) html += html_case(result);
    }
  }
  return html.append(html_tail);
}

}  // namespace kiln
