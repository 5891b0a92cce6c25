#pragma once

#include "tests/engine/debug/layers.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {

/// A paused scene.
class ProbedScene : public testing::Test, protected Viewer {
 protected:
  /// As in Kiln's own hosts.
  ProbedScene() { for_probing = use_spare_set = true; }

  static std::string layers_pass(int count, const std::string& more = "depth = true",
                                 const std::string& stem = "a") {
    return "[[passes]]\nvertex = '" + stem + ".vert'\nfragment = '" + stem +
           ".frag'\nvertices = 3\ninstances = " + std::to_string(count) + '\n' + more + '\n';
  }

  void write_layers(const std::string& depth, const std::string& statements = "",
                    const std::string& stem = "a") const {
    dir.write(stem + ".vert", layer_vertices(depth));
    dir.write(stem + ".frag", layer_fragments(statements));
  }

  void open_paused(const std::string& toml) {
    open_scene(toml);
    input.replay = scene::Replay::prepare;
    draw();
    input.replay = scene::Replay::exactly;
  }

  /// The one that the picture has there.
  int drawn_layer(std::uint32_t x = 3, std::uint32_t y = 4) {
    const Rgba colour = pixel(x, y);
    return colour[0] + 256 * colour[1];
  }

  WatchReport answer_to(Watch watch, std::size_t pass = 0) {
    const Debugger debugger(*runtime);
    watch.pipeline = scene().passes()[pass].pipeline->handle();
    debugger.watch(watch);
    EXPECT_TRUE(until([&] { return debugger.report().ready; }));
    EXPECT_EQ(to_string(debugger.report().errors), "");
    return debugger.report();
  }
  ProbeTrace probe(std::size_t pass = 0) { return answer_to({.place = {3, 4}}, pass).trace; }
};

}  // namespace kiln::test
