// Pictures that the user gives to samplers, through saves and edits.
#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "tests/engine/app/png_of.hpp"

namespace kiln::test {
namespace {

constexpr Rgba mid_grey{128, 128, 128, 255};

class ChosenTexture : public testing::Test, public Viewer {
 protected:
  ChosenTexture() {
    dir.write("green.png", png_of({green}));
    dir.write(u8"é art/blue.PNG", png_of({blue}));
    dir.write("grey.png", png_of({mid_grey}));
    dir.write("a.frag", fragment("layout(binding = 0) uniform sampler2D map;", "texture(map, uv)"));
  }
  void choose(const std::string& file, const std::string& sampler = "map", std::optional<bool> srgb = {}) {
    must(scene().choose_texture({scene().passes().back().spec->name, sampler},
                                file.empty() ? "" : dir / utf8_path(file), srgb));
  }
  void open_with_green() { open_scene("images.map.file = 'green.png'\n[[passes]]\nfragment = 'a.frag'\n"); }
  std::string saved(const std::string& file = "kiln.values.toml") { return must(read_file(dir / file)); }
  scene::SamplerState first_sampler() { return scene().samplers(scene().passes().back()).at(0); }
};

TEST_F(ChosenTexture, IsSavedFromTheScenesFolderAndComesBackInTheFirstFrame) {
  open_with_green();
  choose("é art/blue.PNG");
  EXPECT_TRUE(shows(blue));
  EXPECT_TRUE(scene().has_unsaved_parameters());
  must(scene().save_parameters());
  EXPECT_FALSE(scene().has_unsaved_parameters());
  EXPECT_TRUE(contains(saved(), "version = 2\n\n[textures.a]\nmap = ")) << saved();
  EXPECT_EQ(must(project::parse_saved_values(saved(), "")).textures.at({"a", "map"}).file,
            utf8_path("é art/blue.PNG"));
  open();
  EXPECT_EQ(next_pixel(), blue);
  EXPECT_EQ(to_string(log), "");
}

TEST_F(ChosenTexture, OnceResetLeavesTheScenesOwnAndAFileOfVersion1) {
  dir.write("kiln.values.toml", "version = 2\ntextures.a.map = 'grey.png'");
  open_with_green();
  EXPECT_EQ(next_pixel(), mid_grey);
  choose("");
  EXPECT_TRUE(shows(green));
  must(scene().save_parameters());
  EXPECT_TRUE(saved().ends_with("version = 1\n")) << saved();
}

TEST_F(ChosenTexture, IsWatchedBeforeItIsSaved) {
  open("a.frag");
  choose("green.png");
  EXPECT_TRUE(shows(green));
  dir.write("green.png", png_of({blue}));
  EXPECT_TRUE(shows(blue));
}

TEST_F(ChosenTexture, OutlivesAnEditOfTheSceneAndGivesWayToOneOfTheSavedFile) {
  open_with_green();
  choose("grey.png");
  EXPECT_TRUE(shows(mid_grey));
  write_scene("images.map.file = 'green.png'\n[[passes]]\nfragment = 'a.frag'\nrepeat = 2\n");
  EXPECT_TRUE(until([&] { return scene().passes()[0].spec->repeat == 2; }));
  EXPECT_EQ(next_pixel(), mid_grey);
  dir.write("kiln.values.toml", "version = 2\ntextures.a.map = 'é art\\blue.PNG'");
  EXPECT_TRUE(shows(blue));
  EXPECT_FALSE(scene().has_unsaved_parameters());
}

TEST_F(ChosenTexture, IsDecodedIfItIsSaidToBeSrgb) {
  open("a.frag");
  choose("grey.png", "map", true);
  EXPECT_TRUE(shows({55, 55, 55, 255}));
  must(scene().save_parameters());
  open("a.frag");
  EXPECT_EQ(next_pixel(), (Rgba{55, 55, 55, 255}));
}

TEST_F(ChosenTexture, ReachesEveryDialectsSamplersWithItsSize) {
  dir.write("wide.png", png_of({green, green, green}));
  dir.write(
      "toy.glsl",
      "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel2, p) * (iChannelResolution[2].x - 2.); }");
  dir.write("gl.frag",
            "uniform sampler2D u_tex0;\nuniform vec2 u_tex0Resolution;\n"
            "void main() { gl_FragColor = texture2D(u_tex0, vec2(0)) * (u_tex0Resolution.x - 2.); }");
  dir.write("apart.frag",
            fragment("layout(binding = 0) uniform texture2D bare;\nlayout(binding = 1) uniform sampler how;",
                     "texture(sampler2D(bare, how), uv)"));
  for (const auto& [file, sampler] :
       {std::pair("toy.glsl", "iChannel2"), {"gl.frag", "u_tex0"}, {"apart.frag", "bare"}}) {
    open(file);
    choose("wide.png", sampler);
    EXPECT_TRUE(shows(green)) << file;
  }
}

TEST_F(ChosenTexture, ReplacesOneElementOfAnArray) {
  dir.write("a.frag", fragment("layout(binding = 0) uniform sampler2D map[2];",
                               "texture(map[0], uv) + texture(map[1], uv)"));
  open_with_green();
  choose("é art/blue.PNG", "map[1]");
  EXPECT_TRUE(shows({0, 255, 255, 255}));
}

TEST_F(ChosenTexture, KeepsTheFilterOfThePictureThatItReplaces) {
  dir.write("two.png", png_of({blue, green}));
  open_scene("images.map = { file = 'grey.png', filter = 'nearest' }\n[[passes]]\nfragment = 'a.frag'\n");
  choose("two.png");
  EXPECT_TRUE(shows(blue));
}

TEST_F(ChosenTexture, LeavesAPassItsMaterials) {
  dir.write("a.frag",
            "#version 450\nlayout(location = 0) out vec4 colour;\n"
            "layout(binding = 0) uniform M { vec4 base_color_factor; };\n"
            "layout(binding = 1) uniform sampler2D base_color_texture;\n"
            "void main() { colour = base_color_factor * texture(base_color_texture, vec2(0)); }");
  open_scene("[[passes]]\nfragment = 'a.frag'\nmesh = 'sphere'\n");
  draw();
  EXPECT_TRUE(first_sampler().is_srgb);
  choose("green.png", "base_color_texture");
  EXPECT_TRUE(until([&] { return pixel(4, 4)[0] == 0 && pixel(4, 4)[1] > 100; }));
}

TEST_F(ChosenTexture, MendsASamplerThatTheSceneHasNoImageFor) {
  open_scene("[[passes]]\nfragment = 'a.frag'\n");
  EXPECT_TRUE(complains("the scene has no image of that name"));
  EXPECT_EQ(first_sampler().name, "map");
  choose("green.png");
  EXPECT_TRUE(shows(green));
  EXPECT_EQ(errors(), "");
}

TEST_F(ChosenTexture, ThatIsMissingIsReportedAtItsLineAndKeptUntilItComes) {
  dir.write("kiln.values.toml", "version = 2\n[textures.a]\nmap = 'gray.png'");
  open_with_green();
  EXPECT_EQ(next_pixel(), green);
  EXPECT_TRUE(contains(
      errors(), "kiln.values.toml:3: error: cannot use the texture chosen for 'map': there is no file"))
      << errors();
  EXPECT_TRUE(contains(errors(), "did you mean 'grey.png'?")) << errors();
  EXPECT_TRUE(first_sampler().has_failed);
  must(scene().save_parameters());
  EXPECT_TRUE(contains(saved(), "gray.png"));
  dir.write("gray.png", png_of({blue}));
  EXPECT_TRUE(shows(blue));
  EXPECT_EQ(errors(), "");
}

TEST_F(ChosenTexture, ThatIsDamagedIsReported) {
  dir.write("cut.png", png_of({blue}).substr(0, 40));
  open_with_green();
  choose("cut.png");
  EXPECT_TRUE(complains("cut.png': "));
  EXPECT_EQ(next_pixel(), green);
}

TEST_F(ChosenTexture, OfTheWrongShapeIsReported) {
  dir.write("a.frag", fragment("layout(binding = 0) uniform samplerCube map;", "texture(map, vec3(uv, 1))"));
  open("a.frag");
  choose("green.png");
  EXPECT_TRUE(complains("the texture chosen for 'map' does not suit its type: the image 'green.png' is 2D"));
  EXPECT_TRUE(first_sampler().has_failed);
}

TEST_F(ChosenTexture, SavedForASamplerThatIsGoneIsReportedAndCanBeReset) {
  dir.write("kiln.values.toml", "version = 2\ntextures.a.mop = 'grey.png'");
  open_with_green();
  EXPECT_TRUE(
      complains("kiln.values.toml:2: error: the pass 'a' has no sampler named 'mop'; did you mean 'map'?"));
  EXPECT_EQ(scene().samplers(scene().passes()[0]).at(1).name, "mop");
  choose("", "mop");
  EXPECT_TRUE(until([&] { return errors().empty(); }));
}

TEST_F(ChosenTexture, WhoseSamplerIsGoneIsNotSaved) {
  open_with_green();
  draw();
  choose("grey.png", "gone");
  must(scene().choose_texture({"no pass", "map"}, dir / "grey.png"));
  must(scene().save_parameters());
  EXPECT_FALSE(contains(saved(), "grey.png")) << saved();
  EXPECT_FALSE(scene().has_unsaved_parameters());
}

TEST_F(ChosenTexture, IsSavedForAGraphsNodeThatIsNotLinkedYet) {
  const auto write_graph = [&](const std::string& colour) {
    dir.write("a.graph.json", R"({"version": 1, "kind": "fragment", "nodes": [{"id": "wood", "type": "image"},
                                 {"id": "output", "type": "output", "inputs": {"color": )" +
                                  colour + "}}]}");
  };
  write_graph("[0, 0, 1]");
  open("a.graph.json");
  draw();
  choose("green.png", "wood");
  must(scene().save_parameters());
  open("a.graph.json");
  EXPECT_EQ(next_pixel(), blue);
  EXPECT_EQ(errors(), "");
  write_graph("\"wood\"");
  EXPECT_TRUE(shows(green));
}

TEST_F(ChosenTexture, IsRestoredInALaterRunWithoutBeingSaved) {
  open_with_green();
  choose("grey.png");
  const UnsavedEdit edit = scene().unsaved_parameters();
  open();
  must(scene().restore_parameters(edit));
  EXPECT_TRUE(shows(mid_grey));
  EXPECT_TRUE(scene().has_unsaved_parameters());
}

TEST_F(ChosenTexture, WhosePathCouldNotBeReadBackIsRefused) {
  open("a.frag");
  EXPECT_FALSE(scene().choose_texture({"main", "map"}, dir / "a\tb.png"));
  EXPECT_FALSE(scene().has_unsaved_parameters());
}

TEST(SavedTextures, OfTheWrongFormAreRefused) {
  for (const char* text :
       {"textures = 1", "textures.a = 'b.png'", "textures.a.map = 1", "textures.a.map = ''",
        "textures.a.map.srgb = true", "textures.a.map = { file = 'b.png', flip = true }"})
    EXPECT_FALSE(project::parse_saved_values("version = 2\n" + std::string(text), "")) << text;
}

}  // namespace
}  // namespace kiln::test
