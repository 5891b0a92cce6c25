// The inspector's way into a runtime. It is installed only because hosts compile the inspector's sources.
// Like all of kiln/detail, it may change in any release.
#pragma once

#include <deque>

#include <kiln/detail/choices.hpp>
#include <kiln/detail/findings.hpp>
#include <kiln/runtime.hpp>

namespace kiln::detail {

struct ReloadRecord {
  Pipeline pipeline;
  /// Road::none for a save that failed.
  Road road = Road::none;
  /// From the save until it was ready to be drawn.
  std::chrono::nanoseconds duration{};
};

/// What to find out from a pipeline's last stage while it draws.
struct Watch {
  enum class Kind : std::uint8_t { values, nans };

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
  std::vector<NanSource> nans;
};

/// A view, so it is cheap to make and copy. The runtime's rule on threads holds for it too.
class Debugger {
 public:
  explicit Debugger(Runtime& runtime) : state_(*runtime.state_) {}

  /// What the inspector remembers between frames. Its type is the inspector's, which the host may compile.
  [[nodiscard]] std::shared_ptr<void>& memory() const;

  /// The latest saves of all pipelines, oldest first.
  [[nodiscard]] const std::deque<ReloadRecord>& history() const;
  /// Goes up with each save of any pipeline, good or not.
  [[nodiscard]] std::uint64_t saves() const;
  /// Those that its newest save read, in the order of reading.
  [[nodiscard]] std::span<const std::filesystem::path> files(Pipeline pipeline) const;
  /// Of the good save before the last. Empty if there was none.
  [[nodiscard]] std::span<const Shader> previous_shaders(Pipeline pipeline) const;

  /// As the host gave them.
  [[nodiscard]] const PipelineOptions& options(Pipeline pipeline) const;
  [[nodiscard]] const Choices& choices(Pipeline pipeline) const;
  /// Rebuilds the pipeline, if they differ from what it has.
  void choose(Pipeline pipeline, Choices choices) const;
  /// The runtime's and the pipeline's, with the chosen variant over them.
  [[nodiscard]] std::vector<Define> defines(Pipeline pipeline) const;

  /// From the host's file system, whatever is being previewed.
  [[nodiscard]] Result<std::string> read(const std::filesystem::path& file) const;
  /// Atomically. It is refused when the host has a file system of its own.
  [[nodiscard]] Result<void> write(const std::filesystem::path& file, std::string_view bytes) const;
  /// Pipelines see these bytes in place of the file's, until it is called with none.
  void preview(const std::filesystem::path& file, std::optional<std::string> bytes) const;
  /// Lets the runtime move the process when a branch switch deletes its current folder and makes it again.
  void follow_current_folder() const;

  /// While it stands, `bind` gives that pipeline an instrumented copy. It computes the same within rounding,
  /// except that watching for NaNs paints over them.
  void watch(const std::optional<Watch>& watch) const;
  [[nodiscard]] const std::optional<Watch>& watched() const;
  [[nodiscard]] const WatchReport& report() const;
  /// The plain pipeline draws for the rest of this frame.
  void suspend_watch() const;
  /// What `bind` would find out about the pipeline in this frame, if anything.
  [[nodiscard]] std::optional<Watch::Kind> watch_on(Pipeline pipeline) const;

 private:
  Runtime::State& state_;
};

}  // namespace kiln::detail
