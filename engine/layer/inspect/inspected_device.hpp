// What the inspector may see of a program's Vulkan device, and do to it. The layer implements it.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <kiln/picture.hpp>
#include <kiln/runtime.hpp>

namespace kiln::layer {

/// For finding out what a pipeline draws.
enum class Highlight : std::uint8_t { none, tinted, hidden };

struct InspectedStage {
  Stage stage = Stage::vertex;
  /// Empty until a source has been found.
  std::filesystem::path file;
  /// As in "named by its debug information", or why none was found. Empty while the search goes on.
  std::string found_by;
};

/// One of the program's pipelines or shader objects.
struct InspectedPipeline {
  /// From 1, in the order of creation. It is never used again.
  std::uint64_t id = 0;
  /// What the program named it, if anything.
  std::string debug_name;
  /// In pipeline order.
  std::vector<InspectedStage> stages;
  /// It names nothing until the runtime has the pipeline.
  Pipeline pipeline;
  /// Why it is not followed. Empty if it is, or will be.
  std::string passed_through;

  /// In the last frame.
  bool is_used = false;
  std::optional<double> gpu_milliseconds;
  /// Of the render area where it last drew. Zeros if that is not known.
  std::array<std::uint32_t, 2> size{};

  Highlight highlight = Highlight::none;
  bool can_tint = false;
  bool can_hide = false;
};

/// It is called only from within `Inspector::update`.
class InspectedDevice {
 public:
  struct Activity {
    /// Presents, or for a program that has made none, submissions.
    std::uint64_t frames = 0;
    /// Of the presented picture. Zeros if there is none.
    std::array<std::uint32_t, 2> size{};
  };

  [[nodiscard]] virtual Runtime& runtime() = 0;
  /// It is asked in every update, so it must be cheap.
  [[nodiscard]] virtual Activity activity() = 0;
  /// Ordered by id. The span lasts until the next call. It is asked about four times a second, and after each
  /// of the next two calls, but never while the window is closed.
  [[nodiscard]] virtual std::span<const InspectedPipeline> pipelines() = 0;

  /// The user has selected it, so it should be given to the runtime before all others. These two ignore an id
  /// that names nothing.
  virtual void follow(std::uint64_t id) = 0;
  virtual void highlight(std::uint64_t id, Highlight highlight) = 0;

  /// Off at first. Timing a few frames a second is enough.
  virtual void time_pipelines(bool on) = 0;

  /// Asks for a copy of a coming presented picture, no larger than `most` and with its aspect ratio.
  virtual void request_picture(std::array<std::uint32_t, 2> most) = 0;
  /// Gives each copy once, when the device has made it. Its alpha is ignored.
  [[nodiscard]] virtual std::optional<Picture> take_picture() = 0;

 protected:
  ~InspectedDevice() = default;
};

}  // namespace kiln::layer
