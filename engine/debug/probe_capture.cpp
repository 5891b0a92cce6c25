#include "engine/debug/probe_capture.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/debug/fragment_fates.hpp"
#include "shadergen/passes/instrument/nan_watch.hpp"

namespace kiln::debug {
namespace {

namespace layout = instrument::probe_layout;
using TraceWords = std::span<const std::uint32_t>;
using Position = std::optional<std::size_t>;

constexpr VkDeviceSize word_bytes = sizeof(std::uint32_t);
static_assert(layout::kept_ids * word_bytes + sizeof(FragmentIdRequest::Kept) <=
              layout::first_census_row * layout::row_words * word_bytes);

Position first_position(std::size_t count, const auto& matches) {
  for (std::size_t at = 0; at < count; ++at) {
    if (matches(at)) return at;
  }
  return std::nullopt;
}

/// The invocation that a NaN's example leads to. Fragments share a tag if only their uniforms differ, and a
/// scene that has moved on may have no fragment with it.
Position find_nan(const ProbeTrace& trace, TraceWords tags, std::uint32_t tag) {
  const auto wrote_nan = [&](std::size_t at) { return trace.all[at].wrote_nan; };
  const auto is_tagged = [&](std::size_t at) { return tags[at] == tag; };
  const auto is_kept = [&](std::size_t at) {
    return trace.all[at].fate == Fate::blended || trace.all[at].samples != 0;
  };
  Position found =
      first_position(tags.size(), [&](std::size_t at) { return is_tagged(at) && wrote_nan(at); });
  if (!found) found = first_position(tags.size(), is_tagged);
  if (!found)
    found = first_position(tags.size(), [&](std::size_t at) { return is_kept(at) && wrote_nan(at); });
  return found ? found : first_position(tags.size(), wrote_nan);
}

/// Absent if the watch asks for none in particular.
Position find_wanted(const Watch& watch, const ProbeTrace& trace, TraceWords tags, Focus& focus) {
  const bool is_fragment = trace.stage == Stage::fragment;
  if (watch.invocation == 0 || watch.invocation == Watch::with_nan) {
    const std::uint32_t tag = is_fragment ? watch.place[2] : 0;
    if (tag < instrument::tag_bit && watch.invocation == 0) return std::nullopt;
    return find_nan(trace, tags, tag | instrument::tag_bit);
  }
  if (watch.invocation > trace.all.size()) return std::nullopt;
  const std::size_t named = watch.invocation - 1;
  if (named >= tags.size() || tags[named] == focus.tag) return named;
  const Position moved = first_position(tags.size(), [&](std::size_t at) { return tags[at] == focus.tag; });
  if (!moved) focus.tag = tags[named];
  return moved.value_or(named);
}

WatchReport report_nans(const ProbePipeline& probe, TraceWords words) {
  // Otherwise the NaN may be in only some of the pixel's samples, or under a fragment that blends.
  const std::optional<FragmentTests>& tests = probe.draw.tests;
  const bool is_whole_pixel = tests && tests->samples == 1 && !tests->blends;
  return {.nans = instrument::read_nans(probe.map.sites, words, words.subspan(instrument::nan_trace_words),
                                        is_whole_pixel ? 0 : instrument::tag_bit)};
}

}  // namespace

std::array<std::uint32_t, instrument::trace_start_words> trace_start(const Watch& watch, const Focus& focus) {
  std::array<std::uint32_t, instrument::trace_start_words> words{};
  std::ranges::copy(watch.place, words.begin());
  const auto [black, white] = watch.paint_range;
  words[layout::first_logged] = focus.first_logged;
  words[layout::paint_least] = std::bit_cast<std::uint32_t>(black);
  words[layout::paint_scale] = std::bit_cast<std::uint32_t>(white != black ? 1 / (white - black) : 1.0F);
  return words;
}

VkDeviceSize trace_bytes(Watch::Kind kind) {
  const VkDescriptorBufferInfo ids = kept_ids_range(kind);
  return kind == Watch::Kind::nans ? ids.offset + ids.range : instrument::trace_words * word_bytes;
}

VkDescriptorBufferInfo kept_ids_range(Watch::Kind kind) {
  if (kind == Watch::Kind::nans)
    return {.offset = instrument::nan_trace_words * word_bytes,
            .range = instrument::max_nan_lines * word_bytes};
  return {.offset = layout::kept_ids * word_bytes, .range = sizeof(FragmentIdRequest::Kept)};
}

CaptureReading read_capture(const ProbePipeline& probe, const Watch& watch, TraceWords words, Focus& focus) {
  if (watch.kind == Watch::Kind::nans) return {report_nans(probe, words)};
  const instrument::ProbeMap& map = probe.map;
  WatchReport report{.wrote_nan = words[layout::nan_flag] != 0};
  if (map.painted) {
    const instrument::Site& site = map.sites[map.painted->site];
    report.painted = {site.file, site.line, site.name, site.occurrence};
  }
  instrument::Census census = instrument::read_census(map, probe.stage, words);
  ProbeTrace& trace = report.trace;
  trace.invocations = words[layout::invocation_count];
  trace.stage = probe.stage;
  trace.all = std::move(census.invocations);
  if (trace.all.empty()) {
    if (map.tests_early) trace.caveat = "Fragments that fail the depth or stencil test do not run.";
    return {std::move(report)};
  }

  std::size_t usual = trace.all.size() - 1;
  if (probe.stage == Stage::fragment) {
    FragmentIdRequest::Kept kept{};
    std::memcpy(&kept, &words[layout::kept_ids], sizeof kept);
    usual = settle_fates({probe.draw.tests, map.tests_early, map.masks_samples, probe.runs_in_order, &kept,
                          probe.draw.transparency},
                         trace);
  }
  const auto chosen =
      static_cast<std::uint32_t>(find_wanted(watch, trace, census.tags, focus).value_or(usual));
  const std::uint32_t log = chosen - words[layout::first_logged];
  if (log >= map.log_count()) {
    // With room on both sides, for a scene that moves.
    focus.first_logged = chosen - std::min(chosen, map.log_count() / 2);
    return {};
  }
  instrument::ProbeReading reading = instrument::read_probe(map, words, log);
  trace.chosen = chosen + 1;
  trace.values = std::move(reading.trace.values);
  trace.inputs = std::move(reading.trace.inputs);
  trace.truncated = reading.trace.truncated;
  return {std::move(report), reading.is_broken_off};
}

}  // namespace kiln::debug
