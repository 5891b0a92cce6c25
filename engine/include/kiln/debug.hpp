// Looks inside a pipeline while the host's own frames draw it. The inspector is built on this.
//
//   const kiln::Debugger debugger(runtime);
//   debugger.watch(kiln::Watch{.pipeline = blur, .place = {x, y, 0}});
//   // a few frames later:
//   if (debugger.report().ready) show(debugger.report().trace);
#pragma once

#include <kiln/probe.hpp>
#include <kiln/runtime.hpp>

namespace kiln {

/// What to find out from a pipeline's fragment or compute shader.
struct Watch {
  enum class Kind : std::uint8_t {
    /// The probe: what each line computes in one invocation.
    values,
    /// The NaN finder: the lines whose NaNs reach an output, an image or a buffer.
    nans,
  };

  Pipeline pipeline;
  Kind kind = Kind::values;
  /// For values: a FragCoord, or a GlobalInvocationId.
  std::array<std::uint32_t, 3> place{};

  bool operator==(const Watch&) const = default;
};

struct WatchReport {
  /// Whether a frame has answered the watch as it now stands, or `errors` say why none will.
  bool ready = false;
  Diagnostics errors;
  ProbeTrace trace;
  /// For values: the frame wrote a NaN at some place, so a watch for NaNs would have a line to name.
  bool wrote_nan = false;
  std::vector<NanSource> nans;
};

/// A view, so it is cheap to make and copy: all the debuggers of a runtime share one watch. Call it from the
/// thread that calls `begin_frame`.
class Debugger {
 public:
  explicit Debugger(Runtime& runtime) : runtime_(runtime.impl_.get()) {}

  /// While a watch stands, an instrumented copy draws in the pipeline's place. It computes the same within
  /// rounding, except that the NaN finder paints NaNs magenta.
  void watch(const std::optional<Watch>& watch) const;
  [[nodiscard]] const std::optional<Watch>& watched() const;
  /// It follows the frames and the edits for as long as the watch stands.
  [[nodiscard]] const WatchReport& report() const;

  /// Leaves the next frame out of the watch. Call it before `begin_frame`.
  void skip_frame() const;
  /// What this frame finds out about the pipeline, if anything: for hosts that do not draw it in every frame.
  [[nodiscard]] std::optional<Watch::Kind> watch_on(Pipeline pipeline) const;

  /// The "loop-budget" warning that names a loop of the current save which was cut short. Null if none was.
  [[nodiscard]] const Diagnostic* loop_report(Pipeline pipeline) const;

 private:
  Runtime::Impl* runtime_;
};

}  // namespace kiln
