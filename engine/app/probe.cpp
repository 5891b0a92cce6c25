#include "engine/app/probe.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/debug.hpp>

#include "engine/app/offline_run.hpp"

namespace kiln::app {
namespace {

Result<WatchReport> answer_to(const Watch& watch, OfflineRun& run) {
  Runtime& runtime = run.runtime();
  const Debugger debugger(runtime);
  debugger.watch(watch);
  // Each step takes the runtime a frame, and only one of them needs to draw. A driver may take two tries,
  // and so may finding one fragment among many. A GPU may run those in another order each time.
  constexpr int most_tries = 16;
  for (int tries = 0; tries < most_tries && !debugger.report().ready; ++tries) {
    KILN_CHECK(run.offscreen().idle());  // Asks for the instrumented pipeline.
    runtime.wait();
    KILN_CHECK(run.draw_again());
    KILN_CHECK(run.offscreen().idle());  // Copies the trace.
    KILN_CHECK(run.offscreen().idle());  // Reads it.
  }
  if (!debugger.report().ready)
    return fail(codes::probe_off, "the pass did not draw, so there is nothing to probe");
  if (!debugger.report().errors.empty()) return tl::unexpected(debugger.report().errors);
  return debugger.report();
}

std::string source_place(const std::string& file, std::uint32_t line) {
  return line == 0 ? "(no line)" : fmt::format("{}:{}", file, line);
}

std::string describe_fragment(const ProbeTrace& trace, std::size_t at) {
  const ProbedInvocation& fragment = trace.all[at];
  std::string text = fmt::format("{} {:>{}}  {:9}", at + 1 == trace.chosen ? '>' : ' ', at + 1,
                                 std::to_string(trace.all.size()).size(), to_string(fragment.fate));
  if (fragment.depth) text += fmt::format("  depth {}", *fragment.depth);
  if (fragment.colour)
    text += "  wrote " + format_run({.runs = {{fragment.colour->begin(), fragment.colour->end()}}}, 0);
  if (trace.samples > 1 && fragment.samples != 0)
    text += fmt::format("  in {} of {} samples", fragment.samples, trace.samples);
  return text + '\n';
}

/// Of a long list: its ends, the chosen one with its neighbours, and those on top.
std::string list_fragments(const ProbeTrace& trace) {
  constexpr std::size_t at_each_end = 8;
  const std::size_t count = trace.all.size();
  std::string text;
  std::size_t left_out = 0;
  for (std::size_t at = 0; at < count; ++at) {
    const bool is_near_chosen = at + 2 >= trace.chosen && at <= trace.chosen;
    if (at >= at_each_end && at + at_each_end < count && !is_near_chosen && trace.all[at].samples == 0) {
      ++left_out;
      continue;
    }
    if (left_out != 0) text += fmt::format("  ... {} more\n", std::exchange(left_out, 0));
    text += describe_fragment(trace, at);
  }
  return text;
}

std::string describe_trace(const ProbeTrace& trace) {
  std::string text;
  const bool is_fragment = trace.stage == Stage::fragment;
  const auto fills_pixel = [&] {
    return trace.all[0].fate == Fate::seen && trace.all[0].samples == trace.samples;
  };
  if (trace.invocations == 0 && trace.stage != Stage::vertex) {
    text = "The pass ran nothing there.\n";
  } else if (trace.invocations != 1 || (is_fragment && !fills_pixel())) {
    text = describe_choice(trace) + '\n';
  }
  if (!trace.caveat.empty()) text += trace.caveat + '\n';
  if (is_fragment && trace.invocations > 1) text += list_fragments(trace);
  for (const ProbedValue& input : trace.inputs)
    text += fmt::format("input: {} = {}\n", input.name, format_run(input, 0));
  for (const ProbedValue& value : trace.values) {
    text += fmt::format("{}: {}{}", source_place(value.file, value.line), value.name,
                        value.name.empty() ? "" : " = ");
    for (std::size_t run = 0; run < value.runs.size(); ++run)
      text += (run == 0 ? "" : " | ") + format_run(value, run);
    text += value.run_count > value.runs.size() ? fmt::format(" ... ({} runs)\n", value.run_count) : "\n";
  }
  return trace.truncated ? text + "The trace is full, so its end is missing.\n" : text;
}

Result<const scene::Pass*> find_pass(std::span<const scene::Pass> passes, const std::string& name) {
  if (passes.empty()) return fail(codes::probe_off, "the scene has no pass to probe");
  std::string names;
  for (const scene::Pass& pass : passes) {
    if (name.empty() ? &pass == &passes.back() : pass.spec->name == name) return &pass;
    names += (names.empty() ? "" : ", ") + pass.spec->name;
  }
  return fail(codes::probe_off,
              fmt::format("there is no pass '{}' to probe; the scene has: {}", name, names));
}

class PassProber {
 public:
  PassProber(OfflineRun& run, const scene::Pass& pass) : run_(run), pass_(pass) {}

  Result<std::string> describe(const ProbeRequest& request) {
    KILN_TRY(const Watch watch, watch_for(request));
    KILN_TRY(const WatchReport values, answer_to(watch, run_));
    if (watch.invocation > values.trace.invocations) {
      return fail(codes::probe_off, fmt::format("there is no number {} to probe: {} ran there",
                                                watch.invocation, values.trace.invocations));
    }
    std::string text = (request.is_vertex ? "" : describe_size()) + describe_trace(values.trace);
    if (!values.wrote_nan || request.is_vertex) return text;
    KILN_TRY(const WatchReport nans, answer_to({watch.pipeline, Watch::Kind::nans}, run_));
    for (const NanSource& source : nans.nans) {
      KILN_TRY(const std::string place, place_to_type(source));
      text += fmt::format("{}: a NaN that is written starts here, as at {}\n",
                          source_place(source.file, source.line), place);
    }
    return text;
  }

 private:
  Result<Watch> watch_for(const ProbeRequest& request) const {
    const std::size_t axes = is_compute_ && !request.is_vertex ? 3 : 2;
    std::vector<std::uint32_t> numbers = request.place;
    if (numbers.size() > axes + 1)
      return fail(codes::probe_off, "a pixel takes X,Y, and at most the number of one of its fragments");
    numbers.resize(axes + 1);
    Watch watch{.pipeline = pass_.pipeline->handle(),
                .kind = request.is_vertex ? Watch::Kind::vertex : Watch::Kind::values,
                .invocation = numbers[axes]};
    std::copy_n(numbers.begin(), axes, watch.place.begin());
    if (request.is_vertex || is_compute_) return watch;
    if (watch.place[0] >= size_[0] || watch.place[1] >= size_[1])
      return fail(codes::probe_off,
                  fmt::format("the pixel to probe is outside the pass's {}x{}", size_[0], size_[1]));
    watch.place[1] = flipped(watch.place[1]);
    return watch;
  }

  /// A pixel is counted in the pass's target, which need not have the picture's size.
  [[nodiscard]] std::string describe_size() const {
    const scene::SceneImage* picture = run_.scene().resources().picture();
    if (size_[0] == UINT32_MAX || (picture != nullptr && size_ == picture->shape().size)) return {};
    return fmt::format("The pass draws {}x{} pixels, and the place is counted in those.\n", size_[0],
                       size_[1]);
  }

  /// Shadertoy's dialect counts rows from the bottom.
  [[nodiscard]] std::uint32_t flipped(std::uint32_t row) const {
    return pass_.plan->upside_down && !is_compute_ ? size_[1] - 1 - row : row;
  }

  /// What `--probe` takes for the NaN's invocation. Only the probe can tell the number of one among several.
  Result<std::string> place_to_type(const NanSource& source) {
    const auto [x, y, z] = source.example;
    std::string place = fmt::format("{},{}", x, flipped(y));
    const bool is_one_of_several = is_compute_ ? pass_.spec->repeat > 1 : z != 0;
    if (is_compute_ && (z != 0 || is_one_of_several)) place += fmt::format(",{}", z);
    if (!is_one_of_several) return place;
    KILN_TRY(
        const WatchReport found,
        answer_to({pass_.pipeline->handle(), Watch::Kind::values, source.example, Watch::with_nan}, run_));
    return found.trace.invocations > 1 ? fmt::format("{},{}", place, found.trace.chosen) : place;
  }

  OfflineRun& run_;
  const scene::Pass& pass_;
  const bool is_compute_ = pass_.spec->kind == project::PassKind::compute;
  const scene::Size size_ = is_compute_ || pass_.plan->written_images.empty()
                                ? scene::Size{UINT32_MAX, UINT32_MAX, 1}
                                : run_.scene().resources().size_of(pass_.plan->written_images[0]);
};

Result<std::string> probe_run(OfflineRun& run, const ProbeRequest& request) {
  KILN_CHECK(run.draw_rest());
  KILN_TRY(const scene::Pass* pass, find_pass(run.scene().passes(), request.pass));
  return PassProber(run, *pass).describe(request);
}

}  // namespace

Result<std::string> probe(const AppDesc& desc, const RenderOptions& options, const ProbeRequest& request) {
  std::string text;
  KILN_CHECK(with_offline_run({.app = desc, .clock = options, .for_probing = true}, [&](OfflineRun& run) {
    return probe_run(run, request).map([&](std::string found) { text = std::move(found); });
  }));
  return text;
}

}  // namespace kiln::app
