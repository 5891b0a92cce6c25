// One more run of a test that is not finite, under the NaN finder.
#include <algorithm>

#include <fmt/core.h>

#include "engine/gpu/device_target.hpp"
#include "engine/testing/checks.hpp"
#include "engine/testing/report_buffers.hpp"
#include "shadergen/passes/instrument/nan_watch.hpp"

namespace kiln::test_suite {
namespace {

struct TracedStage {
  Stage stage = Stage::fragment;
  std::string buffer;
  std::vector<instrument::Site> sites;
};

/// Leaves out the stages that cannot be traced.
Result<void> trace_pass(project::Description& scene, project::PassSpec& pass, const app::Device& device,
                        std::vector<TracedStage>& stages) {
  ReportBuffers buffers(scene, pass);
  for (project::ShaderSpec& stage : pass.shaders) {
    if (!stage.built || !gpu::may_store(device.target(), stage.built->reflection.stage)) continue;
    const Reflection reflection = stage.built->reflection;
    KILN_TRY(spirv::Module module, spirv::parse(stage.built->words));
    Result<std::vector<instrument::Site>> sites = instrument::watch_for_nans(
        module, reflection,
        {.set = buffers.set(),
         .shared_memory_bytes = device.vk().properties.limits.maxComputeSharedMemorySize,
         .binding = buffers.next_binding()});
    if (!sites) continue;
    KILN_TRY(std::string buffer, buffers.add(stage, module, instrument::nan_trace_words, device.target()));
    stages.push_back({reflection.stage, std::move(buffer), std::move(*sites)});
  }
  return {};
}

std::string describe_example(const NanSource& source, Stage stage, const scene::Pass& pass,
                             scene::Resources& resources) {
  const auto [x, y, z] = source.example;
  if (stage == Stage::vertex) return fmt::format("vertex {} of instance {}", x, y);
  if (stage == Stage::compute) return fmt::format("invocation [{}, {}, {}]", x, y, z);
  const std::uint32_t rows = resources.size_of(pass.plan->written_images[0])[1];
  return fmt::format("[{}, {}]", x, pass.plan->upside_down ? rows - 1 - y : y);
}

/// What the pass has reported so far, its vertex shader's first.
Result<Diagnostics> origins_in(const scene::Pass& pass, app::OfflineRun& run,
                               std::span<const TracedStage> stages, std::uint32_t frame) {
  scene::Resources& resources = run.scene().resources();
  Diagnostics notes;
  bool last_has_any = false;
  for (const TracedStage& stage : stages) {
    if (!project::has_named(pass.spec->links, stage.buffer)) continue;
    KILN_TRY(const std::vector<std::uint32_t> words,
             read_report(run, stage.buffer, instrument::nan_trace_words));
    const std::vector<NanSource> sources = instrument::read_nans(stage.sites, words);
    last_has_any = !sources.empty();
    const bool is_downstream = !notes.empty();
    for (const NanSource& source : sources) {
      if (source.line == 0) continue;
      notes.push_back(
          {Severity::note, codes::test_finite,
           fmt::format("a NaN begins here{}, at {} of the pass '{}' in frame {}",
                       is_downstream ? " or comes in from the vertex shader" : "",
                       describe_example(source, stage.stage, pass, resources), pass.spec->name, frame),
           source.file, source.line});
    }
  }
  // A varying's NaN does no harm unless it is written.
  return last_has_any || !pass.plan->written_buffers.empty() ? notes : Diagnostics();
}

}  // namespace

Result<Diagnostics> find_nan_origins(const FoundTest& test, project::Description scene,
                                     const app::Device& device, const DrawScene& open) {
  std::vector<TracedStage> stages;
  for (project::PassSpec& pass : scene.passes) KILN_CHECK(trace_pass(scene, pass, device, stages));
  KILN_TRY(app::OfflineRun run, open(scene));
  Diagnostics notes;
  std::vector<const scene::Pass*> named;
  for (std::uint32_t frame = 0; frame < test.frames; ++frame) {
    KILN_CHECK(run.draw_next());
    for (const scene::Pass& pass : run.scene().passes()) {
      if (!pass.plan || std::ranges::count(named, &pass) != 0) continue;
      KILN_TRY(const Diagnostics origins, origins_in(pass, run, stages, frame));
      if (origins.empty()) continue;
      notes.insert(notes.end(), origins.begin(), origins.end());
      // From here on, lines only pass the NaN along, unless a depth test has hidden it.
      if (pass.spec->depth.name.empty()) return notes;
      named.push_back(&pass);
    }
  }
  return notes;
}

}  // namespace kiln::test_suite
