// From the words that a probe wrote to values that people read.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "shadergen/passes/instrument/probe.hpp"

namespace kiln {
namespace instrument {
namespace {

long double decode_component(const Site& site, std::span<const std::uint32_t> words,
                             std::uint32_t component) {
  const std::uint64_t wide = words[0] | std::uint64_t{words[1]} << 32;
  const std::uint32_t bits = words[component];
  switch (site.base) {
    case BaseType::floating:
      return site.is_wide ? std::bit_cast<double>(wide) : std::bit_cast<float>(bits);
    case BaseType::signed_integer:
      return static_cast<long double>(site.is_wide ? static_cast<std::int64_t>(wide)
                                                   : static_cast<std::int32_t>(bits));
    default:
      return static_cast<long double>(site.is_wide ? wide : bits);
  }
}

}  // namespace

ProbeTrace read_probe(std::span<const Site> sites, std::span<const std::uint32_t> words) {
  namespace layout = probe_layout;
  ProbeTrace trace{.invocations = words[layout::invocation_count],
                   .truncated = words[layout::record_count] > layout::max_records};
  std::uint32_t chosen = 0;
  for (std::uint32_t other = 1; other < std::min(trace.invocations, layout::max_invocations); ++other) {
    if (words[layout::depths + other] <= words[layout::depths + chosen]) chosen = other;
  }

  std::map<std::uint32_t, std::size_t> positions;
  for (std::uint32_t number = 0; number < std::min(words[layout::record_count], layout::max_records);
       ++number) {
    const auto record = words.subspan(layout::records + number * layout::record_words, layout::record_words);
    // Another invocation's record wraps round, or lands past the end.
    const std::uint32_t site_number = record[0] - layout::run_counts - chosen * layout::max_sites;
    if (site_number >= sites.size()) continue;
    const Site& site = sites[site_number];
    const auto [position, is_new] = positions.try_emplace(site_number, trace.values.size());
    if (is_new) trace.values.push_back({site.file, site.line, site.name, site.base, {}, words[record[0]]});
    std::vector<long double>& run = trace.values[position->second].runs.emplace_back();
    for (std::uint32_t component = 0; component < site.components; ++component)
      run.push_back(decode_component(site, record.subspan(1), component));
  }
  return trace;
}

}  // namespace instrument

std::string format_run(const ProbedValue& value, std::size_t run) {
  std::string text;
  for (const long double component : value.runs[run]) {
    if (!text.empty()) text += ", ";
    if (value.base == BaseType::boolean) {
      text += component != 0 ? "true" : "false";
    } else if (value.base != BaseType::floating) {
      text += fmt::format("{:.0f}", component);
    } else if (std::isnan(component)) {
      // Its sign means nothing, and differs between drivers.
      text += "NaN";
    } else if (const auto narrow = static_cast<float>(component); narrow == component) {
      text += fmt::format("{}", narrow);
    } else {
      text += fmt::format("{}", static_cast<double>(component));
    }
  }
  return value.runs[run].size() > 1 ? '(' + text + ')' : text;
}

}  // namespace kiln
