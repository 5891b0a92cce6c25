// From the words that a probe wrote to values that people read.
#include <algorithm>
#include <bit>
#include <map>

#include "shadergen/passes/instrument/probe.hpp"

namespace kiln::instrument {
namespace {

long double decode_component(const Site& site, std::span<const std::uint32_t> words,
                             std::uint32_t component) {
  const std::uint64_t wide = site.is_wide ? words[0] | std::uint64_t{words[1]} << 32 : 0;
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

/// Gathers the values in one invocation's log.
class LogReader {
 public:
  using Words = std::span<const std::uint32_t>;

  LogReader(const ProbeMap& map, Words log) : map_(map) {
    for (std::size_t row = 0; !has_end;) {
      const Words rest = log.subspan(row * probe_layout::row_words);
      if (rest[0] == 0 && row < map.usable_rows) {
        was_full = true;
        row = map.usable_rows;
        continue;
      }
      if (rest[0] == 0 || rest[0] > map.batches.size()) return;
      const ProbeMap::Batch& batch = map.batches[rest[0] - 1];
      row += batch.rows;
      if (row > (batch.closes ? map.log_rows : map.usable_rows)) return;
      const Words words = rest.first(std::size_t{batch.rows} * probe_layout::row_words);
      if (batch.closes && words.back() == 0) return;
      if (!was_full) read_runs(batch, words.subspan(1));
      if (batch.closes) read_end(words.subspan(1 + batch.masks.size() + batch.value_words));
    }
  }

  std::vector<ProbedValue> values;
  std::vector<ProbedValue> inputs;
  bool was_full = false;
  bool has_end = false;

 private:
  void read_runs(const ProbeMap::Batch& batch, Words words) {
    for (std::size_t at = 0; at < batch.masks.size(); ++at) {
      for (const ProbeMap::Run& run : map_.masks[batch.masks[at]]) {
        const std::uint32_t bits = words[at] >> run.bit;
        if ((bits & 1) != 0)
          read_run(map_.segments[run.segment], bits, words.subspan(batch.masks.size() + run.first_value));
      }
    }
  }

  void read_run(const ProbeMap::Segment& segment, std::uint32_t bits, Words words) {
    for (const std::uint32_t number : segment.sites) {
      const Site& site = map_.sites[number];
      if (probe_layout::is_flag(site)) {
        bits >>= 1;
        add_run(number, std::array{bits & 1}, segment.is_in_loop);
      } else {
        add_run(number, words, segment.is_in_loop);
        words = words.subspan(site.words());
      }
    }
  }

  void add_run(std::uint32_t number, Words words, bool is_counted_later) {
    const Site& site = map_.sites[number];
    std::vector<ProbedValue>& list = site.is_input ? inputs : values;
    const auto [position, is_new] = positions_.try_emplace(number, list.size());
    if (is_new) list.push_back({site.file, site.line, site.name, site.base, {}, 0, site.occurrence});
    ProbedValue& value = list[position->second];
    if (!is_counted_later) ++value.run_count;
    if (value.runs.size() == max_probed_runs) return;
    std::vector<long double>& run = value.runs.emplace_back();
    for (std::uint32_t component = 0; component < site.components; ++component)
      run.push_back(decode_component(site, words, component));
  }

  void read_end(Words words) {
    has_end = true;
    std::size_t at = 0;
    for (const ProbeMap::Segment& segment : map_.segments) {
      if (!segment.is_in_loop) continue;
      const std::uint32_t count = words[at++];
      for (const std::uint32_t number : segment.sites) {
        if (const auto position = positions_.find(number); position != positions_.end())
          values[position->second].run_count += count;
      }
    }
  }

  const ProbeMap& map_;
  /// In `values` or `inputs`, by site.
  std::map<std::uint32_t, std::size_t> positions_;
};

}  // namespace

Census read_census(const ProbeMap& map, Stage stage, std::span<const std::uint32_t> words) {
  namespace layout = probe_layout;
  Census census;
  census.invocations.resize(std::min(words[layout::invocation_count], max_fragment_id));
  for (std::size_t at = 0; at < std::min<std::size_t>(census.invocations.size(), layout::max_listed); ++at) {
    const auto entry =
        words.subspan((layout::first_census_row + at * layout::census_rows) * layout::row_words);
    ProbedInvocation& invocation = census.invocations[at];
    census.tags.push_back(entry[0]);
    invocation.wrote_nan = entry[3] != 0;
    if (stage != Stage::fragment) continue;
    invocation.depth = std::bit_cast<float>(entry[1]);
    if (entry[2] == 0) {
      invocation.fate = Fate::discarded;
    } else if (map.has_colour) {
      invocation.colour =
          std::bit_cast<std::array<float, 4>>(std::array{entry[4], entry[5], entry[6], entry[7]});
    }
  }
  return census;
}

ProbeReading read_probe(const ProbeMap& map, std::span<const std::uint32_t> words, std::uint32_t log) {
  namespace layout = probe_layout;
  ProbeReading reading{.trace = {.invocations = words[layout::invocation_count]}};
  if (words[layout::first_logged] + log >= reading.trace.invocations) return reading;
  LogReader reader(
      map, words.subspan(std::size_t{layout::first_log_row + log * map.log_rows} * layout::row_words));
  reading.is_broken_off = !reader.has_end;
  reading.trace.values = std::move(reader.values);
  reading.trace.inputs = std::move(reader.inputs);
  reading.trace.truncated = reader.was_full || !reader.has_end;
  return reading;
}

}  // namespace kiln::instrument
