// The probe's findings in words, for the inspector, the terminal and editors alike.
#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/core.h>

#include <kiln/probe.hpp>

namespace kiln {
namespace {

constexpr int every_digit = 0;

std::string format_component(BaseType base, long double component, int digits) {
  if (base == BaseType::boolean) return component != 0 ? "true" : "false";
  if (base != BaseType::floating) return fmt::format("{:.0f}", component);
  // Its sign means nothing, and differs between drivers.
  if (std::isnan(component)) return "NaN";
  const auto number = static_cast<double>(component);
  if (digits != every_digit) {
    // "12346" is shorter than "1.235e+04", and says more.
    const bool is_whole_enough = std::abs(number) >= std::pow(10.0, digits - 1) && std::abs(number) < 1e7;
    return is_whole_enough ? fmt::format("{:.0f}", number) : fmt::format("{:.{}g}", number, digits);
  }
  const auto narrow = static_cast<float>(component);
  return narrow == component ? fmt::format("{}", narrow) : fmt::format("{}", number);
}

bool has_word_among(std::string name, std::initializer_list<std::string_view> words) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::ranges::any_of(words, [&](std::string_view part) { return name.find(part) != name.npos; });
}

std::string describe_fate(const ProbeTrace& trace, const ProbedInvocation& fragment) {
  switch (fragment.fate) {
    case Fate::seen:
      return fragment.samples < trace.samples
                 ? fmt::format("is seen in {} of {} samples", fragment.samples, trace.samples)
                 : "is seen";
    case Fate::blended:
      return "lies blended under another";
    case Fate::overdrawn:
      return "a later pass has drawn over";
    case Fate::hidden:
      return "is hidden";
    case Fate::discarded:
      return "was discarded";
    case Fate::unknown:
      break;
  }
  return "may be hidden";
}

}  // namespace

std::string_view to_string(Fate fate) {
  constexpr std::array names{"unknown", "seen", "blended", "overdrawn", "hidden", "discarded"};
  return names[static_cast<std::size_t>(fate)];
}

std::string format_run(const ProbedValue& value, std::size_t run, int digits) {
  std::string text;
  for (const long double component : value.runs[run])
    text += (text.empty() ? "" : ", ") + format_component(value.base, component, digits);
  return value.runs[run].size() > 1 ? '(' + text + ')' : text;
}

std::string format_run(const ProbedValue& value, std::size_t run) {
  return format_run(value, run, every_digit);
}

std::string summarize(const ProbedValue& value) {
  const bool is_scalar = value.runs[0].size() == 1;
  const std::size_t shown = std::min<std::size_t>(value.runs.size(), is_scalar ? 3 : 1);
  std::string text = value.name.empty() ? "" : value.name + " = ";
  for (std::size_t run = 0; run < shown; ++run)
    text += (run == 0 ? "" : " | ") + format_run(value, run, is_scalar ? 4 : 3);
  return value.run_count > shown ? fmt::format("{} ... ({} runs)", text, value.run_count) : text;
}

std::optional<std::array<double, 3>> as_colour(const ProbedValue& value, std::size_t run) {
  const std::vector<long double>& parts = value.runs[run];
  if (value.base != BaseType::floating || parts.size() < 3) return std::nullopt;
  const auto is_finite = [](long double part) { return std::isfinite(part); };
  const auto is_in_unit_range = [](long double part) { return part >= 0 && part <= 1; };
  const bool is_colour = has_word_among(value.name, {"col", "rgb", "tint", "albedo"})
                             ? std::ranges::all_of(parts, is_finite)
                             : std::ranges::all_of(parts, is_in_unit_range) &&
                                   !has_word_among(value.name, {"pos", "norm", "dir", "coord", "tangent"});
  if (!is_colour) return std::nullopt;
  return std::array{static_cast<double>(parts[0]), static_cast<double>(parts[1]),
                    static_cast<double>(parts[2])};
}

std::string describe_choice(const ProbeTrace& trace) {
  if (trace.chosen == 0)
    return trace.stage == Stage::vertex ? "The pipeline drew no such vertex."
                                        : "The pipeline ran nothing there.";
  if (trace.stage != Stage::fragment) {
    return trace.invocations == 1
               ? "It ran once."
               : fmt::format("It ran {} times. This is number {}.", trace.invocations, trace.chosen);
  }
  const std::string fate = describe_fate(trace, trace.all[trace.chosen - 1]);
  if (trace.invocations == 1) return fmt::format("One fragment ran there, which {}.", fate);
  const bool are_all_lost = std::ranges::all_of(trace.all, [](const ProbedInvocation& fragment) {
    return fragment.fate == Fate::hidden || fragment.fate == Fate::discarded;
  });
  return fmt::format("{} fragments ran there{}. This is number {}, which {}.", trace.invocations,
                     are_all_lost ? ", and the pixel kept none" : "", trace.chosen, fate);
}

}  // namespace kiln
