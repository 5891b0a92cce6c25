#include "engine/debug/probe_runner.hpp"

#include <algorithm>

#include "engine/runtime/loop_reports.hpp"
#include "shadergen/passes/instrument/nan_watch.hpp"
#include "shadergen/passes/instrument/probe.hpp"

namespace kiln::debug {

using namespace runtime;

namespace {

constexpr std::uint32_t trace_bytes = instrument::trace_words * sizeof(std::uint32_t);

Result<void> check_watchable(const Target& target, const PipelineVersion& build) {
  const Stage stage = build.shaders->back().reflection.stage;
  if (stage != Stage::fragment && stage != Stage::compute)
    return fail("probe-off", "only fragment and compute shaders can be probed");
  if (!build.layout->instrument_set) {
    const std::string& why = build.layout->no_instrument_set;
    return fail("probe-off",
                "probing is off: " + (why.empty() ? "the host turned instant numbers off" : why));
  }
  if (!may_store(target, stage))
    return fail("probe-off",
                "probing is off: the device's fragmentStoresAndAtomics is not known to be enabled");
  return {};
}

Result<std::vector<instrument::Site>> add_watch(const Environment& environment, const PipelineVersion& build,
                                                Watch::Kind kind, spirv::Module& module) {
  const Reflection& entry = build.shaders->back().reflection;
  const std::uint32_t set = *build.layout->instrument_set;
  if (kind == Watch::Kind::values) return instrument::add_probe(module, entry, set);
  return instrument::watch_for_nans(
      module, entry,
      {.set = set,
       .shared_memory_bytes = (*environment.device)->vk.properties.limits.maxComputeSharedMemorySize,
       .specialization = build.config->specialization(entry.spec_constants)});
}

}  // namespace

void ProbeRunner::set(const std::optional<Watch>& watch) {
  if (watch == watch_) return;
  // While a probe is dragged, the last answer stays until the next arrives.
  if (!watch || !watch_ || watch->pipeline != watch_->pipeline || watch->kind != watch_->kind) report_ = {};
  report_.ready = false;
  watch_ = watch;
}

void ProbeRunner::begin_frame(const gpu::Frame& frame) {
  suspended_ = std::exchange(skips_next_, false);
  if (!watch_ && copy_) retirement_.keep(std::move(copy_), frame_);
  frame_ = frame.number;
  if (auto unused = retirement_.release(frame.completed); !unused.empty())
    jobs_.run_in_background([unused = std::move(unused)] {});

  if (capture_ && capture_->visible_after && *capture_->visible_after <= frame.completed) collect();
  if (std::exchange(written_, false)) show_writes_to_host((*environment_.device)->vk, frame.cmd);
  if (capture_ && !capture_->visible_after) capture_->visible_after = frame.number;
}

bool ProbeRunner::bind(VkCommandBuffer cmd, Pipeline pipeline,
                       const std::shared_ptr<const PipelineVersion>& build) {
  if (!stands_in_for(pipeline)) return false;
  if (!copy_ || copy_->of != build || copy_->kind != watch_->kind) start_copy(build);
  if (!copy_->done) return false;
  if (const Result<void> usable = copy_->program ? create_trace() : errors_of(copy_->program); !usable) {
    report_ = {.ready = true, .errors = usable.error()};
    return false;
  }
  if (!capture_) {
    instrument::start_trace(trace_words(), watch_->place);
    capture_ = Capture{copy_, *watch_, frame_};
  }
  written_ = true;
  const gpu::Vulkan& vk = (*environment_.device)->vk;
  const VkPipelineBindPoint point = build->config->bind_point();
  const std::array<std::uint32_t, 2> offsets{0, capture_->frame == frame_ ? 0 : trace_bytes};
  vk.CmdBindPipeline(cmd, point, (*copy_->program)->pipeline());
  vk.CmdBindDescriptorSets(cmd, point, *build->layout->handle, *build->layout->instrument_set, 1, &set_,
                           offsets.size(), offsets.data());
  return true;
}

void ProbeRunner::start_copy(const std::shared_ptr<const PipelineVersion>& build) {
  if (copy_) retirement_.keep(std::move(copy_), frame_);
  report_.ready = false;
  copy_ = std::make_shared<Copy>();
  copy_->of = build;
  copy_->kind = watch_->kind;
  jobs_.run_in_background([&environment = environment_, wanted = std::weak_ptr(copy_)] {
    const std::shared_ptr<Copy> copy = wanted.lock();
    if (!copy) return;
    copy->program = instrumented(environment, *copy);
    copy->done = true;
    if (environment.desc.wake) environment.desc.wake();
  });
}

Result<std::unique_ptr<LazyPipeline>> ProbeRunner::instrumented(const Environment& environment, Copy& copy) {
  const PipelineVersion& build = *copy.of;
  KILN_CHECK(check_watchable(environment.target, build));
  LazyPipeline::Stages stages;
  for (const Shader& shader : *build.shaders) {
    KILN_TRY(spirv::Module module, spirv::parse(shader.words));
    if (&shader == &build.shaders->back()) {
      KILN_TRY(copy.sites, add_watch(environment, build, copy.kind, module));
    }
    // The trace has taken the place of loop reports, but loops must still end.
    if (std::vector<instrument::LoopPlace> places; environment.desc.loop_budget != 0)
      KILN_CHECK(instrument::limit_loops(module, {.iterations = environment.desc.loop_budget}, places));
    stages.push_back(module.words());
  }
  auto program = std::make_unique<LazyPipeline>(
      PipelineInputs{environment, build.config, build.layout, build.shaders}, std::move(stages));
  KILN_CHECK(program->build());
  return program;
}

Result<void> ProbeRunner::create_trace() {
  if (set_ != VK_NULL_HANDLE) return {};
  const DeviceObjects& device = **environment_.device;
  KILN_TRY(trace_, gpu::create_buffer(device.vk, VkDeviceSize{2} * trace_bytes,
                                      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, gpu::Memory::readback));
  instrument::start_trace(trace_words().subspan(instrument::trace_words), instrument::nowhere);
  KILN_TRY(set_, device.instruments->allocate_set({*trace_.handle, 0, trace_bytes}, pool_));
  return {};
}

void ProbeRunner::collect() {
  const Capture capture = *std::exchange(capture_, std::nullopt);
  if (capture.copy != copy_ || !watch_ || capture.watch.pipeline != watch_->pipeline ||
      capture.watch.kind != watch_->kind)
    return;
  report_ = {.ready = capture.watch == *watch_};
  if (copy_->kind == Watch::Kind::values) {
    report_.trace = instrument::read_probe(copy_->sites, trace_words());
  } else {
    report_.nans = instrument::read_nans(copy_->sites, trace_words());
  }
}

std::span<std::uint32_t> ProbeRunner::trace_words() const {
  return {reinterpret_cast<std::uint32_t*>(trace_.bytes.data()), trace_.bytes.size() / sizeof(std::uint32_t)};
}

}  // namespace kiln::debug
