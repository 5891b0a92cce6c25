// What `kiln live` and `kiln render` draw: one shader, or the passes of a kiln.toml.
#pragma once

#include <bitset>
#include <memory>

#include <kiln/runtime.hpp>
#include <kiln/unsaved_edit.hpp>

#include "engine/gpu/frame.hpp"
#include "engine/gpu/vulkan.hpp"
#include "engine/scene/description.hpp"
#include "shadergen/project/project.hpp"

namespace kiln::scene {

struct Pass;
class Renderer;
class Resources;
class Versions;

struct Pointer {
  /// In pixels from the picture's top left.
  float x = 0;
  float y = 0;
  bool pressed = false;
  /// Wheel notches since the previous frame.
  float scroll = 0;
};

/// Drawing one frame several times, each from the state that the first started from.
enum class Replay : std::uint8_t {
  none,
  /// A new frame, which may be drawn again.
  prepare,
  /// These draw the previous one again.
  exactly,
  with_new_input,
};

struct FrameInput {
  VkExtent2D size{};
  /// In seconds.
  double time = 0;
  double time_delta = 0;
  Pointer pointer;
  /// Year, month from 0, day from 1, and seconds since midnight.
  std::array<float, 4> date{2000, 0, 1, 0};
  /// The keys that are down, by JavaScript's key codes.
  std::bitset<256> keys;
  Replay replay = Replay::none;
  /// Measure each pass on the device.
  bool timed = false;
};

struct SceneDesc {
  /// A shader, a Shadertoy export, a kiln.toml, or a folder that holds one.
  std::filesystem::path input;
  /// The options that the runtime compiles with, for reading a shader before its pipeline is made.
  CompileOptions compile;
  /// Reload the scene's own files when they change.
  bool watch_files = false;
  /// Keep what passes that do not run in each frame started from, so that they can be probed later.
  bool for_probing = false;
  /// Called once for each diagnostic that is not a pipeline's, on the thread that calls the scene.
  std::function<void(const Diagnostic&)> log;
  /// Changes each version of the scene as it is read, on any thread.
  std::function<void(Description&)> adjust;
  /// Drawn in the place of what `input` holds, unless it is null.
  std::shared_ptr<const Project> project;
};

/// A host of the runtime like any other. Destroy it before the runtime, once its frames have completed.
class Scene {
 public:
  /// Fails only when no edit could help: the input is missing, or is no kind of shader or scene.
  [[nodiscard]] static Result<std::unique_ptr<Scene>> open(const gpu::Vulkan& vk, Runtime& runtime,
                                                           SceneDesc desc);
  ~Scene();

  /// Records every pass, after the runtime's `begin_frame`. A pass with no good pipeline is left out.
  [[nodiscard]] Result<void> record(const gpu::Frame& frame, const FrameInput& input);

  /// Blits the picture that `record` made, right way up, over an image of its size in the layout
  /// TRANSFER_DST_OPTIMAL.
  void blit_picture(VkCommandBuffer cmd, VkImage destination);

  /// As the last `record` left them.
  [[nodiscard]] Resources& resources();
  [[nodiscard]] std::span<const Pass> passes() const;
  /// In milliseconds, by name, of the latest timed frame that has completed.
  [[nodiscard]] const std::map<std::string, double, std::less<>>& pass_times() const;

  /// The errors that stand now, the scene's own and its pipelines'. Some, such as a name that matches
  /// nothing, are found by `record` and do not keep it from drawing.
  [[nodiscard]] Diagnostics errors() const;
  /// All that it has read, with its shaders' includes.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  /// Stores the tweaked parameters, variants and constants, where `open` finds them again.
  [[nodiscard]] Result<void> save_parameters();
  [[nodiscard]] bool has_unsaved_parameters() const;
  /// To carry them over to a later run without saving them.
  [[nodiscard]] UnsavedEdit unsaved_parameters() const;
  [[nodiscard]] Result<void> restore_parameters(const UnsavedEdit& edit) const;

 private:
  Scene(const gpu::Vulkan& vk, Runtime& runtime, SceneDesc desc);
  /// All but its pipelines', which the runtime logs.
  [[nodiscard]] Diagnostics own_diagnostics() const;
  void log_new_diagnostics();

  SceneDesc desc_;
  std::unique_ptr<Versions> versions_;
  std::unique_ptr<Renderer> renderer_;
  Diagnostics mistakes_;
  Diagnostics logged_;
};

}  // namespace kiln::scene
