#include <algorithm>

#include <kiln/debug.hpp>

#include "engine/debug/probe_runner.hpp"

namespace kiln {
namespace {

/// It is made at its first use, so a host that never debugs links none of it.
debug::ProbeRunner& probe_of(runtime::Swapper* swapper) { return swapper->hook<debug::ProbeRunner>(); }

}  // namespace

void Debugger::watch(const std::optional<Watch>& watch) const { probe_of(runtime_).set(watch); }
const std::optional<Watch>& Debugger::watched() const { return probe_of(runtime_).watch(); }
const WatchReport& Debugger::report() const { return probe_of(runtime_).report(); }
void Debugger::skip_frame() const { probe_of(runtime_).skip_frame(); }

std::optional<Watch::Kind> Debugger::watch_on(Pipeline pipeline) const {
  return probe_of(runtime_).stands_in_for(pipeline) ? std::optional(watched()->kind) : std::nullopt;
}

bool Debugger::paints_value(Pipeline pipeline) const {
  const debug::ProbePipeline* probe = probe_of(runtime_).drawing_for(pipeline);
  return probe != nullptr && probe->map.painted;
}

void Debugger::describe(Pipeline pipeline, const std::optional<DrawDesc>& desc) const {
  probe_of(runtime_).describe(pipeline, desc);
}

std::optional<FragmentIdRequest> Debugger::fragment_ids(Pipeline pipeline) const {
  return probe_of(runtime_).fragment_ids(pipeline);
}

const Diagnostic* Debugger::loop_report(Pipeline pipeline) const {
  const Diagnostics& diagnostics = runtime_->slot_or_blank(pipeline).status.diagnostics;
  const auto found = std::ranges::find(diagnostics, codes::loop_budget, &Diagnostic::code);
  return found != diagnostics.end() ? &*found : nullptr;
}

}  // namespace kiln
