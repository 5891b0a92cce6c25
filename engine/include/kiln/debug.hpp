// Looks inside a pipeline while the host's own frames draw it. The inspector is built on this.
//
//   const kiln::Debugger debugger(runtime);
//   debugger.watch(kiln::Watch{.pipeline = blur, .place = {x, y, 0}});
//   // a few frames later:
//   if (debugger.report().ready) show(debugger.report().trace);
#pragma once

#include <kiln/fragment_tests.hpp>
#include <kiln/probe.hpp>
#include <kiln/runtime.hpp>

namespace kiln {

/// What to find out from a pipeline.
struct Watch {
  enum class Kind : std::uint8_t {
    /// The probe: what each line of the fragment or compute shader computes in one invocation.
    values,
    /// The NaN finder: the lines of that shader whose NaNs reach an output, an image or a buffer.
    nans,
    /// The probe, of the vertex shader.
    vertex,
  };

  /// For `invocation`: the first that wrote a NaN, if any did.
  static constexpr std::uint32_t with_nan = ~std::uint32_t{0};

  Pipeline pipeline;
  Kind kind = Kind::values;
  /// For the probe: a FragCoord, a GlobalInvocationId, or a VertexIndex and an InstanceIndex. A
  /// NanSource::example serves too.
  std::array<std::uint32_t, 3> place{};
  /// Which of those that run there, as in ProbeTrace::chosen. With 0, or one too many, it is the fragment
  /// that is seen, or else the likeliest, or the last invocation of another stage.
  std::uint32_t invocation = 0;
  /// For values: one that every invocation writes in place of its first colour output, or else of the texels
  /// that it stores. A scalar is grey, a NaN is magenta, and an invocation that lacks the value is chequered.
  std::optional<ValuePlace> painted;
  /// The numbers that are painted as 0 and as 1.
  std::array<float, 2> paint_range{0, 1};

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
  /// What is painted, which an edit may have moved to another line. Absent if the shader lacks the value, or
  /// writes no colour of floats.
  std::optional<ValuePlace> painted;
  /// The PipelineStatus::revision whose lines these are.
  std::uint64_t revision = 0;
};

/// Which colours a pipeline's blending takes without any change to the pixel.
enum class Transparency : std::uint8_t { none, all_zero, zero_alpha };

/// What helps the probe to tell which fragment is seen.
struct DrawDesc {
  /// Kiln knows them already if it builds the pipeline, or GraphicsRequest::build does.
  std::optional<FragmentTests> tests;
  /// Offers an attachment for fragment ids: the first colour location that the host has free. With it the
  /// device itself says which fragment is seen. See FragmentIdRequest.
  std::optional<std::uint32_t> id_location;
  /// The probe looks through such fragments, as the eye does.
  Transparency transparency = Transparency::none;
};

/// A copy of a pipeline that writes fragment ids has an output of this name in its reflection.
inline constexpr std::string_view fragment_id_output = "kiln_fragment_id";

/// In this frame, the pipeline draws to one more colour attachment, which starts as zeros. It is R32_SFLOAT,
/// or R32G32B32A32_SFLOAT if anything blends. Where others blend, it takes the MAX of colours, and the new
/// alpha. The host then copies what it has kept to a buffer.
struct FragmentIdRequest {
  /// What the buffer takes if there is a pixel.
  struct Kept {
    /// The pixel in the first target, as the pipeline left it and as later draws did. Zeros will do.
    std::array<std::byte, 16> texel_after;
    std::array<std::byte, 16> texel_at_end;
    /// How many of `samples` are filled, and padding.
    std::array<std::uint32_t, 4> count;
    /// The pixel in the attachment of ids. Channels that its format lacks are 0, but for alpha.
    std::array<std::array<float, 4>, 96> samples;
  };

  std::uint32_t location = 0;
  /// Without one, the buffer is an array of words. For each texel whose red is n > 0, word n takes the
  /// greater of itself and (y << 16 | x) + 1.
  std::optional<std::array<std::uint32_t, 2>> pixel;
  /// For transfers and storage. The pipeline writes other parts of it, so barriers are needed on both sides.
  VkDescriptorBufferInfo buffer{};
};

/// A view, so it is cheap to make and copy: all the debuggers of a runtime share one watch. Call it from the
/// thread that calls `begin_frame`.
class Debugger {
 public:
  explicit Debugger(Runtime& runtime) : runtime_(runtime.impl_.get()) {}

  /// While a watch stands, an instrumented copy draws in the pipeline's place. It computes the same within
  /// rounding, except that the NaN finder paints NaNs magenta, and for Watch::painted.
  void watch(const std::optional<Watch>& watch) const;
  [[nodiscard]] const std::optional<Watch>& watched() const;
  /// It follows the frames and the edits for as long as the watch stands.
  [[nodiscard]] const WatchReport& report() const;

  /// Leaves the next frame out of the watch. Call it before `begin_frame`.
  void skip_frame() const;
  /// What this frame finds out about the pipeline, if anything: for hosts that do not draw it in every frame.
  [[nodiscard]] std::optional<Watch::Kind> watch_on(Pipeline pipeline) const;
  /// Whether, in this frame, the pipeline paints one of its values in place of its colours.
  [[nodiscard]] bool paints_value(Pipeline pipeline) const;

  /// Call it before the pipeline is watched, and with nothing when it is removed.
  void describe(Pipeline pipeline, const std::optional<DrawDesc>& desc) const;
  /// For a host that has given a DrawDesc::id_location.
  [[nodiscard]] std::optional<FragmentIdRequest> fragment_ids(Pipeline pipeline) const;

  /// The "loop-budget" warning that names a loop of the current save which was cut short. Null if none was.
  [[nodiscard]] const Diagnostic* loop_report(Pipeline pipeline) const;

 private:
  Runtime::Impl* runtime_;
};

}  // namespace kiln
