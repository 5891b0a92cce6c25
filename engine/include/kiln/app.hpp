// Kiln's own two hosts: a window that follows edits, and a renderer that needs no display.
//
// They open devices of their own, through volk's global functions. So run one at a time, and in a program
// that uses volk too, call volkLoadInstance again afterwards. The same holds for <kiln/testing.hpp>.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include <kiln/compile.hpp>
#include <kiln/picture.hpp>

namespace kiln {

struct AppDesc {
  /// A fragment or compute shader, a graph, a Shadertoy export, a model, a kiln.toml, or a folder that holds
  /// one.
  std::filesystem::path input;
  std::uint32_t width = 1280;
  std::uint32_t height = 720;
  /// The device decides the target's features, and caps its versions.
  CompileOptions compile;
  /// Part of a device's name. Empty takes the most capable.
  std::string device;
  /// Runs under the Khronos validation layer. Any message from it makes the run fail.
  bool validate = false;
  /// Hears of warnings, and of errors that the run outlives.
  std::function<void(const Diagnostic&)> log;
  /// A .gltf, .glb or .obj file, or a built-in shape, to draw a fragment shader on. In a kiln.toml's scene it
  /// takes the place of every pass's mesh.
  std::filesystem::path mesh;
  /// A panorama, for the skybox and for shaders that sample the environment. Empty gives a studio light.
  std::filesystem::path environment;
};

struct RenderOptions {
  /// The first frame's time, in seconds.
  double time = 0;
  std::uint32_t frames = 1;
  double frames_per_second = 60;
  /// Frames that are drawn ahead of those, and not written. The clock runs through them, from `time`.
  std::uint32_t warm_up = 0;
  /// Hears of each frame that is drawn, those of warming up included.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress;
};

/// Draws the frames, and returns the last. Fails with "no-device" if there is none to draw with.
[[nodiscard]] Result<Picture> render(const AppDesc& desc, const RenderOptions& options = {});

/// Writes the last frame, or every frame if the name has a place for its number, as "frame-%04d.png" does.
/// The name must end in .png, or in .exr or .hdr for floating-point pictures. Before it draws, it fails with
/// "output-refused" if a frame would replace a file that the scene reads, or one of another kind.
///
/// A name that ends in .mp4, .webm or .gif gets a clip of all the frames, from the ffmpeg on the PATH, or the
/// error "clip-encoder". SIGINT, SIGTERM and SIGHUP are then put off until ffmpeg has been stopped.
[[nodiscard]] Result<void> render_to_files(const AppDesc& desc, const std::filesystem::path& output,
                                           const RenderOptions& options = {});

[[nodiscard]] Result<void> write_png(const std::filesystem::path& file, const Picture& picture);

struct LiveOptions {
  bool inspector = true;
  /// Loop iterations that one invocation may make; 0 sets no limit.
  std::uint32_t loop_budget = 50'000;
};

/// Runs until the window is closed. Call it from the main thread. Fails with "no-display" or "no-device" too.
/// On SIGINT, SIGTERM or SIGHUP it keeps unsaved edits for the next run, and then lets the signal through.
[[nodiscard]] Result<void> live(const AppDesc& desc, const LiveOptions& options = {});

}  // namespace kiln
