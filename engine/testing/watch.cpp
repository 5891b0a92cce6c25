// A second run of a test, with shaders that report what their results cannot show.
#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/gpu/device_target.hpp"
#include "engine/testing/checks.hpp"
#include "engine/testing/report_buffers.hpp"
#include "shadergen/passes/finish.hpp"
#include "shadergen/passes/instrument/result_watch.hpp"

namespace kiln::test_suite {
namespace {

using instrument::ResultWatch;
using instrument::TexelSink;

struct WatchedStage {
  std::filesystem::path file;
  std::string buffer;
  ResultWatch watch;
};

/// The image that takes the sink's texels. Empty if the pass drops them.
std::string image_behind(const TexelSink& sink, const scene::Pass& pass) {
  const project::PassSpec& spec = *pass.spec;
  if (sink.kind == TexelSink::Kind::depth) return spec.depth.name;
  if (sink.kind == TexelSink::Kind::output)
    return sink.location < spec.targets.size() ? spec.targets[sink.location].name : "";
  for (const scene::PassSlot& slot : pass.plan->slots) {
    const bool is_there = sink.kind == TexelSink::Kind::unknown_image
                              ? slot.is_image() && slot.binding.writable
                              : slot.binding.set == sink.set && slot.binding.binding == sink.binding;
    if (is_there && !slot.descriptors.empty()) return slot.descriptors[0].resource;
  }
  return {};
}

bool has_channel(const project::Format& format, std::uint32_t channel) {
  return format.is_depth()
             ? channel == 0
             : format.name.substr(0, format.name.find("_s")).find("rgba"[channel]) != std::string_view::npos;
}

std::optional<std::string> describe_bad_texel(const TexelSink& sink, std::size_t number,
                                              std::span<const std::uint32_t> words, const scene::Pass& pass,
                                              scene::Resources& resources) {
  const std::string name = image_behind(sink, pass);
  if (name.empty()) return std::nullopt;
  const scene::ImageRequest& image = resources.image(name).shape();
  const bool blends = sink.kind == TexelSink::Kind::output && pass.spec->state.blend != project::Blend::none;
  for (std::uint32_t channel = 0; channel < 4; ++channel) {
    const std::optional<instrument::BadTexel> bad = ResultWatch::bad_texel(words, number, channel);
    const bool matters = has_channel(*image.format, channel) || (blends && channel == 3);
    if (!bad || !matters) continue;
    return fmt::format("an image is not finite: '{}' at [{}, {}] is given {} by the pass '{}'",
                       users_name(name), bad->x, pass.plan->upside_down ? image.size[1] - 1 - bad->y : bad->y,
                       bad->is_infinite ? "an infinity" : "a NaN", pass.spec->name);
  }
  return std::nullopt;
}

/// Instruments each of the pass's shaders that has something to report, and gives it a buffer to report in.
Result<void> watch_pass(project::Description& scene, std::size_t pass, const Target& target,
                        instrument::ResultWatchOptions options, std::vector<WatchedStage>& stages) {
  project::PassSpec& spec = scene.passes[pass];
  ReportBuffers buffers(scene, spec);
  for (project::ShaderSpec& stage : spec.shaders) {
    // Kiln's own stages are compiled by the scene.
    if (!stage.built) continue;
    const Shader& shader = *stage.built;
    options.set = buffers.set();
    options.binding = buffers.next_binding();
    KILN_TRY(spirv::Module module, spirv::parse(shader.words));
    std::optional<ResultWatch> watch = instrument::watch_results(module, shader.reflection, options);
    if (!watch) continue;
    if (!gpu::may_store(target, shader.reflection.stage)) {
      return fail(codes::probe_off,
                  "its results cannot be checked: the device allows no stores from its stage",
                  to_utf8(stage.file));
    }
    KILN_TRY(const std::string buffer, buffers.add(stage, module, watch->word_count(), target));
    stages.push_back({stage.file, buffer, std::move(*watch)});
  }
  return {};
}

Result<Diagnostics> reported_failures(const FoundTest& test, app::OfflineRun& run,
                                      std::span<const WatchedStage> stages) {
  scene::Scene& drawn = run.scene();
  Diagnostics found;
  for (const WatchedStage& stage : stages) {
    KILN_TRY(const std::vector<std::uint32_t> words,
             read_report(run, stage.buffer, stage.watch.word_count()));
    if (ResultWatch::loops_were_cut(words)) {
      found.push_back(test.failure(
          codes::test_loop_cut,
          fmt::format(
              "the driver cut the loops of '{}' short, so what it drew is wrong: Mesa 22's lavapipe ends a "
              "shader's loops after 65535 iterations in all; loop less, or test on another driver",
              to_utf8(stage.file))));
    }
    // The scene adds passes of its own, such as a skybox, so the description's positions do not hold.
    const auto& passes = drawn.passes();
    const auto pass = std::ranges::find_if(
        passes, [&](const scene::Pass& one) { return project::has_named(one.spec->links, stage.buffer); });
    for (std::size_t sink = 0; sink < stage.watch.sinks.size(); ++sink) {
      if (auto text = describe_bad_texel(stage.watch.sinks[sink], sink, words, *pass, drawn.resources()))
        found.push_back(test.failure(codes::test_finite, std::move(*text)));
    }
  }
  return found;
}

}  // namespace

Result<std::vector<std::uint32_t>> finish_for_device(std::span<const std::uint32_t> words,
                                                     const Reflection& reflection, Target device) {
  device.spirv = reflection.spirv;
  KILN_TRY(Shader finished, finish(words, device, {.provenance = Provenance::compiled, .reflect = false}));
  return std::move(finished.words);
}

Result<Diagnostics> check_instrumented(const FoundTest& test, project::Description scene,
                                       const app::Device& device, bool texels, const DrawScene& draw) {
  // A GPU's driver resets a device whose shader runs too long, which fails the test too.
  const bool loops = device.vk().properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  std::vector<WatchedStage> stages;
  for (std::size_t pass = 0; pass < scene.passes.size(); ++pass)
    KILN_CHECK(watch_pass(scene, pass, device.target(), {.texels = texels, .loops = loops}, stages));
  if (stages.empty()) return Diagnostics();
  KILN_TRY(app::OfflineRun run, draw(scene));
  return reported_failures(test, run, stages);
}

}  // namespace kiln::test_suite
