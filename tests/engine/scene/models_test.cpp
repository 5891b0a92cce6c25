// Models in a running scene: the camera, and edits of their files.
#include <cmath>

#include <fmt/core.h>

#include "engine/media/png.hpp"
#include "shadergen/base/files.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {
namespace {

class Models : public testing::Test, public Viewer {
 protected:
  /// A square of that side about (x, 0, 0), which faces +z.
  void write_square(double side, double x = 0) const {
    std::string text = "mtllib a.mtl\nusemtl a\nvt 0 0\n";
    for (const auto& [right, up] : {std::pair(-1, -1), {1, -1}, {1, 1}, {-1, 1}})
      text += fmt::format("v {} {} 0\n", x + right * side / 2, up * side / 2);
    dir.write("a.obj", text + "f 1/1 2/1 3/1 4/1\n");
  }

  void write_texture(const std::string& name, Rgba colour) const {
    dir.write(name, must(media::encode_png({1, 1, {colour.begin(), colour.end()}})));
  }

  void open_square(const std::string& more = "") {
    write_square(2);
    write_texture("a.png", green);
    dir.write("a.mtl", "newmtl a\nmap_Kd a.png\n");
    dir.write("a.frag", fragment("layout(binding = 0) uniform sampler2D base_color_texture;",
                                 "texture(base_color_texture, vec2(0.5))"));
    open_scene(
        "passes = [{ fragment = 'a.frag', mesh = 'a.obj', clear = [1, 0, 0] }]\n"
        "camera = { frame = true, yaw = 0, pitch = 0 }\n" +
        more);
    input.size = {40, 40};
  }

  void drag(scene::Pointer from, float right) {
    input.pointer = from;
    draw();
    input.pointer.x += right;
    draw();
    input.pointer = {};
    draw();
  }

  /// The first and the last column of the middle row that show the square.
  std::pair<int, int> extent() {
    draw();
    std::pair found(-1, -1);
    for (std::uint32_t x = 0; x < input.size.width; ++x) {
      if (pixel(x, input.size.height / 2) != green) continue;
      if (found.first < 0) found.first = static_cast<int>(x);
      found.second = static_cast<int>(x);
    }
    return found;
  }

  /// The square's bounding sphere, with its margin, touches the sides of a view of 45 degrees. So the square
  /// reaches 20 * cos(22.5 degrees) / (1.05 * sqrt(2)) = 12.4 pixels from the middle.
  const std::pair<int, int> framed{8, 31};
};

TEST_F(Models, TheCameraFramesAModelOfAnySizeAndPlaceInAnyPicture) {
  open_square();
  EXPECT_EQ(extent(), framed) << errors();
  write_square(0.002, 1);
  open();
  EXPECT_EQ(extent(), framed);
  input.size = {40, 120};
  EXPECT_EQ(extent(), framed);
}

TEST_F(Models, PanningKeepsTheModelUnderThePointerAndHomeGoesBack) {
  open_square();
  drag({.x = 10, .panning = true}, 5);
  EXPECT_EQ(extent(), std::pair(13, 36));
  input.keys.set(16);
  drag({.x = 20, .pressed = true}, -10);
  EXPECT_EQ(extent(), std::pair(3, 26));
  input.keys.set(36);
  EXPECT_EQ(extent(), framed);
}

TEST_F(Models, TheCameraIsSavedAndComesBack) {
  open_square();
  draw();
  EXPECT_FALSE(scene().has_unsaved_camera());
  drag({.panning = true}, 5);
  EXPECT_TRUE(scene().has_unsaved_camera());
  EXPECT_FALSE(scene().has_unsaved_parameters());
  must(scene().save_parameters());
  EXPECT_FALSE(scene().has_unsaved_camera());
  open();
  EXPECT_EQ(extent(), std::pair(13, 36));
  EXPECT_FALSE(scene().has_unsaved_camera());
}

TEST_F(Models, APoseThatWasSavedForAnotherModelKeepsOnlyItsAngles) {
  dir.write("kiln.values.toml",
            "version = 1\ncamera = { distance = 900, yaw = 180, pitch = 0, model = 'b.obj' }");
  open_square();
  EXPECT_EQ(extent(), framed);
}

TEST_F(Models, ACameraThatNoShaderReadsIsNotSaved) {
  dir.write("a.frag", fragment("", "vec4(1)"));
  open("a.frag");
  drag({.pressed = true}, 3);
  EXPECT_FALSE(scene().has_unsaved_camera());
  must(scene().save_parameters());
  EXPECT_FALSE(contains(must(read_file(dir / "a.frag.values.toml")), "camera"));
}

TEST_F(Models, EditsOfATextureAndOfAMaterialShow) {
  open_square();
  EXPECT_EQ(next_pixel(20, 20), green) << errors();
  write_texture("a.png", blue);
  EXPECT_TRUE(until([&] { return pixel(20, 20) == blue; }));
  dir.write("a.mtl", "newmtl a\nmap_Kd b.png\n");
  EXPECT_TRUE(complains("b.png"));
  write_texture("b.png", green);
  EXPECT_TRUE(until([&] { return pixel(20, 20) == green && errors().empty(); }));
}

TEST_F(Models, AnEditOfTheModelLeavesAMovedCameraWhereItIs) {
  open_square();
  drag({.panning = true}, 5);
  write_square(1);
  EXPECT_TRUE(until([&] { return pixel(14, 20) != green; }));
  EXPECT_EQ(extent(), std::pair(19, 30));
}

TEST_F(Models, AnEditOfThePanoramaShows) {
  write_texture("sky.png", green);
  dir.write("a.frag", fragment("layout(binding = 0) uniform samplerCube environment_irradiance;",
                               "texture(environment_irradiance, vec3(1))"));
  open_scene("environment = 'sky.png'\npasses = [{ fragment = 'a.frag' }]");
  EXPECT_EQ(next_pixel(), green) << errors();
  write_texture("sky.png", blue);
  EXPECT_TRUE(shows(blue));
}

}  // namespace
}  // namespace kiln::test
