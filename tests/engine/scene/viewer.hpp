#pragma once

#include <chrono>
#include <optional>
#include <thread>

#include <gtest/gtest.h>

#include "engine/app/offscreen.hpp"
#include "tests/support/device.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {

using Rgba = std::array<int, 4>;
inline constexpr Rgba green{0, 255, 0, 255};
inline constexpr Rgba blue{0, 0, 255, 255};
inline constexpr Rgba no_picture{16, 16, 20, 255};

/// A fragment shader with the input `uv` and the output `colour`.
inline std::string fragment(const std::string& declarations, const std::string& colour) {
  return "#version 450\n#extension GL_EXT_samplerless_texture_functions : enable\n"
         "layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 colour;\n" +
         declarations + "\nvoid main() { colour = " + colour + "; }\n";
}

/// One that is green where the condition holds, and red elsewhere.
inline std::string checking(const std::string& declarations, const std::string& condition) {
  return fragment(declarations, "(" + condition + ") ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1)");
}

inline std::string compute(const std::string& declarations, const std::string& body) {
  return "#version 450\nlayout(local_size_x = 4) in;\n" + declarations +
         "\nvoid main() { uint i = gl_GlobalInvocationID.x; ivec2 at = ivec2(gl_GlobalInvocationID);\n" +
         body + "}\n";
}

/// Shows a scene as `kiln live` does, with three frames in flight, under the validation layer.
class Viewer {
 public:
  /// Opens it afresh, and waits for its pipelines.
  void open(const std::string& name = "") {
    offscreen_.reset();
    scene_.reset();
    RuntimeDesc desc = device().runtime_desc();
    desc.instant_numbers = for_probing;
    desc.use_spare_set = use_spare_set;
    runtime.emplace(desc);
    scene_ = must(
        scene::Scene::open(vk, *runtime,
                           {.input = dir / name,
                            .compile = {.target = device().target()},
                            .watch_files = true,
                            .for_probing = for_probing,
                            .log = [this](const Diagnostic& diagnostic) { log.push_back(diagnostic); }}));
    offscreen_.emplace(device().vk(), *runtime, *scene_, must(app::Frames::create(device(), 3)));
    runtime->wait();
  }

  void open_scene(const std::string& toml) {
    write_scene(toml);
    open();
  }
  void write_scene(const std::string& toml) const { dir.write("kiln.toml", "version = 1\n" + toml); }

  void draw(int frames = 1) {
    for (; frames > 0; --frames, ++frames_drawn) must(offscreen_->draw(input));
  }

  /// Of the last frame drawn.
  Rgba pixel(std::uint32_t x = 0, std::uint32_t y = 0) {
    const Picture picture = must(offscreen_->read());
    const std::uint8_t* at = &picture.pixels.at(std::size_t{4} * (y * picture.width + x));
    return {at[0], at[1], at[2], at[3]};
  }

  Rgba next_pixel(std::uint32_t x = 0, std::uint32_t y = 0) {
    draw();
    return pixel(x, y);
  }

  /// Draws frames until it is so, and gives up after many seconds.
  testing::AssertionResult until(const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    for (draw(); !done(); draw()) {
      if (std::chrono::steady_clock::now() > deadline) return testing::AssertionFailure() << errors();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return testing::AssertionSuccess();
  }
  testing::AssertionResult shows(Rgba colour) {
    return until([&] { return pixel() == colour; });
  }
  testing::AssertionResult complains(std::string_view part) {
    return until([&] { return contains(errors(), part); });
  }

  scene::Scene& scene() { return *scene_; }
  std::string errors() const { return to_string(scene_->errors()); }
  Parameters& tweaks() { return runtime->parameters(runtime->pipelines().back()); }

  TempDir dir;
  /// The scene's own copy, in which a test may replace functions.
  gpu::Vulkan vk = device().vk();
  scene::FrameInput input{.size = {8, 8}};
  bool for_probing = false;
  bool use_spare_set = false;
  int frames_drawn = 0;
  Diagnostics log;
  std::optional<Runtime> runtime;

 private:
  std::unique_ptr<scene::Scene> scene_;
  std::optional<app::Offscreen> offscreen_;
};

}  // namespace kiln::test
