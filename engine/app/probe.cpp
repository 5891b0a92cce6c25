#include "engine/app/probe.hpp"

#include <fmt/core.h>

#include <kiln/debug.hpp>

#include "engine/app/offline_run.hpp"

namespace kiln::app {
namespace {

Result<WatchReport> answer_to(const Watch& watch, OfflineRun& run) {
  Runtime& runtime = run.runtime();
  const Debugger debugger(runtime);
  debugger.watch(watch);
  // Each step takes the runtime a frame, and only one of them needs to draw. A driver may take two tries.
  constexpr int most_tries = 3;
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

std::string describe_trace(const ProbeTrace& trace) {
  std::string text;
  if (trace.invocations == 0) text = "The pass ran nothing there.\n";
  if (trace.invocations > 1)
    text = fmt::format("{} invocations ran there. This is the nearest, or else the last, of the first 8.\n",
                       trace.invocations);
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

Result<std::string> probe_run(OfflineRun& run, const ProbeRequest& request) {
  KILN_CHECK(run.draw_rest());
  scene::Scene& scene = run.scene();
  KILN_TRY(const scene::Pass* pass, find_pass(scene.passes(), request.pass));

  // Shadertoy's dialect counts rows from the bottom.
  std::uint32_t rows = 0;
  if (pass->spec->kind != project::PassKind::compute && !pass->plan->written_images.empty()) {
    const scene::Size size = scene.resources().size_of(pass->plan->written_images[0]);
    if (request.place[0] >= size[0] || request.place[1] >= size[1])
      return fail(codes::probe_off,
                  fmt::format("the pixel to probe is outside the pass's {}x{}", size[0], size[1]));
    if (pass->plan->upside_down) rows = size[1];
  }
  const auto flipped = [&](std::array<std::uint32_t, 3> place) {
    if (rows != 0) place[1] = rows - 1 - place[1];
    return place;
  };

  KILN_TRY(const WatchReport values,
           answer_to({pass->pipeline->handle(), Watch::Kind::values, flipped(request.place)}, run));
  std::string text = describe_trace(values.trace);
  if (!values.wrote_nan) return text;
  KILN_TRY(const WatchReport nans, answer_to({pass->pipeline->handle(), Watch::Kind::nans}, run));
  for (const NanSource& source : nans.nans) {
    const std::array<std::uint32_t, 3> at = flipped(source.example);
    text += fmt::format("{}: a NaN that is written starts here, as at {},{}{}\n",
                        source_place(source.file, source.line), at[0], at[1],
                        at[2] != 0 ? fmt::format(",{}", at[2]) : "");
  }
  return text;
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
