// What survives while a running scene and its files are edited.
#include "engine/scene/loaded_scene.hpp"
#include "engine/scene/resources.hpp"
#include "shadergen/base/files.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {
namespace {

class Editing : public testing::Test, public Viewer {
 protected:
  void write_tinted_shader() const {
    dir.write("a.frag", fragment("layout(push_constant) uniform P { vec3 tint; };", "vec4(tint, 1)"));
  }
  static std::string tinted_scene(const std::string& tint) {
    return "# Mine.\n[[passes]]\nfragment = 'a.frag'\nparameters.tint = " + tint + "  # Also mine.\n";
  }
  std::vector<Pipeline> pipelines() const {
    return {runtime->pipelines().begin(), runtime->pipelines().end()};
  }
};

TEST_F(Editing, ABrokenSceneKeepsTheLastGoodOneAndAnUnchangedPassItsPipeline) {
  write_tinted_shader();
  open_scene(tinted_scene("[0, 1, 0]"));
  const std::vector<Pipeline> before = pipelines();
  EXPECT_EQ(next_pixel(), green);

  write_scene("[[passes]\n");
  EXPECT_TRUE(complains("kiln.toml:2: error"));
  EXPECT_EQ(pixel(), green);
  std::filesystem::remove(dir / "kiln.toml");
  EXPECT_TRUE(complains("no such file"));

  write_scene(tinted_scene("[0, 0, 1]") + "[[passes]]\nfragment = 'b.frag'\ntargets = 'b'\n[images.b]");
  EXPECT_TRUE(complains("there is no file"));
  dir.write("b.frag", fragment("", "oops"));
  EXPECT_TRUE(complains("b.frag:6: error"));
  EXPECT_EQ(pixel(), green);
  dir.write("b.frag", fragment("", "vec4(1)"));
  EXPECT_TRUE(shows(blue));
  EXPECT_EQ(errors(), "");
  ASSERT_EQ(pipelines().size(), 2U);
  EXPECT_EQ(pipelines()[0], before[0]);

  write_scene(tinted_scene("[0, 1, 0]"));
  EXPECT_TRUE(shows(green));
  EXPECT_EQ(pipelines(), before);
}

TEST_F(Editing, ASaveThatComesJustBeforeItsWatchIsNotMissed) {
  const auto load = [&](const std::string& opened, const std::string& saved) {
    const auto save = [&](const std::filesystem::path& file) {
      if (file == dir / saved) dir.write(saved, "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }");
    };
    must(scene::load_scene(device().vk(), {.input = dir / opened}, nullptr, save));
  };
  write_scene("[[passes]]\nfragment = 'absent.glsl'");
  EXPECT_NO_THROW(load("kiln.toml", "absent.glsl"));
  for (const char* text : {"broken", "#version 450\n#pragma shader_stage(vertex)\nvoid main() {}"}) {
    dir.write("a.glsl", text);
    EXPECT_NO_THROW(load("a.glsl", "a.glsl")) << text;
  }
}

TEST_F(Editing, AVersionThatTheDeviceCannotHoldLeavesTheLastOneRunning) {
  static bool is_full = false;
  vk.AllocateMemory = [](VkDevice handle, const VkMemoryAllocateInfo* info,
                         const VkAllocationCallbacks* callbacks, VkDeviceMemory* memory) {
    if (is_full && info->allocationSize >= 16 << 20) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return device().vk().AllocateMemory(handle, info, callbacks, memory);
  };
  const std::string block = "layout(binding = 0) buffer Counts { uvec4 counts[]; };";
  dir.write("count.comp", compute(block, "if (i == 0) counts[0].x += 1;"));
  dir.write("a.frag", fragment("readonly " + block, "vec4(counts[0].x % 256 / 255.0, 1, 0, 1)"));
  const auto scene_with = [](const std::string& more, const std::string& count = "4") {
    return "passes = [{ compute = 'count.comp', threads = 4 }, { fragment = 'a.frag' "
           "}]\nbuffers.counts.count = " +
           count + "\n" + more;
  };
  open_scene(scene_with(""));
  draw();

  is_full = true;
  std::string many;
  for (int at = 0; at < 250; ++at) many += "images.i" + std::to_string(at) + ".size = [16384, 16384]\n";
  std::vector<std::pair<std::string, const char*>> edits = {
      {scene_with("images.a.size = [16384, 16384, 9]"), "kiln.toml:4: error: an image of"},
      {scene_with("images.a = { size = [8192, 8192], cube = true }"), "kiln.toml:4: error: a cube of"},
      {scene_with("", "268435456"), "kiln.toml:3: error: the buffer 'counts' needs"},
      {scene_with(many), "the images and buffers need"},
      {scene_with("images.a.size = [2048, 2048]", "1"), "kiln.toml:4: error"},
      {scene_with("", "2000000"), "kiln.toml:3: error"}};
  if (vk.properties.limits.maxImageDimension3D < 16384)
    edits.emplace_back(scene_with("images.a.size = [2, 2, 16384]"), "the device's range");
  for (const auto& [toml, message] : edits) {
    write_scene(toml);
    EXPECT_TRUE(complains(message));
    const Rgba next = next_pixel();
    EXPECT_EQ(next, (Rgba{frames_drawn % 256, 255, 0, 255})) << message;
  }

  is_full = false;
  write_scene(scene_with("", "2000001"));
  EXPECT_TRUE(until([&] { return errors().empty() && scene().resources().size_of("counts")[0] == 2000001; }));
  EXPECT_EQ(pixel(), (Rgba{frames_drawn % 256, 255, 0, 255}));

  // A shader's new layout cannot wait, as its pipeline has taken over. The picture stands still.
  dir.write("count.comp",
            compute("layout(binding = 0) buffer Counts { uvec4 counts[][64]; };", "counts[0][0].x = 0;"));
  EXPECT_TRUE(complains("the buffer 'counts' needs"));
  EXPECT_EQ(pixel()[1], 255);
}

TEST_F(Editing, AShaderAndItsSceneMayBeSavedInEitherOrder) {
  must(write_png(dir / "green.png", {1, 1, {0, 255, 0, 255}}));
  must(write_png(dir / "blue.png", {1, 1, {0, 0, 255, 255}}));
  const auto write_shader = [&](const std::string& image) {
    dir.write("a.frag",
              fragment("layout(binding = 0) uniform sampler2D " + image + ";", "texture(" + image + ", uv)"));
  };
  const auto scene_of = [](const std::string& image) {
    return "passes = [{ fragment = 'a.frag' }]\nimages." + image + ".file = '" + image + ".png'";
  };
  write_shader("green");
  open_scene(scene_of("green"));

  write_shader("blue");
  EXPECT_TRUE(complains("'blue'"));
  EXPECT_EQ(pixel(), green);
  write_scene(scene_of("blue"));
  EXPECT_TRUE(shows(blue));

  write_scene(scene_of("green"));
  EXPECT_TRUE(complains("'blue'"));
  EXPECT_EQ(pixel(), blue);
  write_shader("green");
  EXPECT_TRUE(shows(green));

  dir.write("green.png", "half a file");
  EXPECT_TRUE(complains("green.png: error"));
  EXPECT_EQ(pixel(), green);
  must(write_png(dir / "green.png", {2, 1, {9, 8, 7, 6, 9, 8, 7, 6}}));
  EXPECT_TRUE(shows({9, 8, 7, 6}));
}

TEST_F(Editing, AMeshFollowsItsFiles) {
  const auto write_triangle = [&](float size) {
    const std::array<float, 9> corners{-1, -1, 0, size, -1, 0, -1, size, 0};
    dir.write("a b.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
  };
  write_triangle(3);
  dir.write("a.gltf",
            R"({"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "a%20b.bin"}]})");
  dir.write("a.vert",
            "#version 450\nlayout(location = 0) in vec4 position; void main() { gl_Position = position; }");
  dir.write("a.frag", "#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(0, 1, 0, 1); }");
  open_scene("passes = [{ vertex = 'a.vert', fragment = 'a.frag', mesh = 'a.gltf', clear = [0, 0, 1] }]");
  EXPECT_EQ(next_pixel(), green) << errors();
  write_triangle(-1);
  EXPECT_TRUE(shows(blue));
}

TEST_F(Editing, AnImageOutlivesEditsOfItsShaderFormatAndSize) {
  const auto write_counter = [&](const std::string& mark) {
    dir.write(
        "count.frag",
        fragment(
            "layout(binding = 0) uniform sampler2D sum; layout(push_constant) uniform P { float frame; };",
            "vec4(texture(sum, uv).r + 1, frame + 1, " + mark + ", 1)"));
  };
  const auto scene_of = [](const std::string& image) {
    return "passes = [{ fragment = 'count.frag', targets = 'sum' }, { fragment = 'show.frag' "
           "}]\n[images.sum]\n" +
           image;
  };
  write_counter("0");
  dir.write("show.frag", fragment("layout(binding = 0) uniform sampler2D sum; vec4 s = texture(sum, uv);",
                                  "vec4(s.r == s.g ? 255 : 0, textureSize(sum, 0).x, s.b, 255) / 255"));
  open_scene(scene_of("format = 'rgba16f'\nfilter = 'nearest'"));
  draw(5);
  write_counter("7");
  EXPECT_TRUE(shows({255, 8, 7, 255}));
  write_scene(scene_of("format = 'rgba32f'\nfilter = 'nearest'\nsize = [3, 3]"));
  EXPECT_TRUE(shows({255, 3, 7, 255}));
}

TEST_F(Editing, ASimulationCarriesOnWhenItsStructChanges) {
  const auto write_struct = [&](const std::string& members, const std::string& also) {
    dir.write("p.glsl", "struct P { " + members +
                            " };\nlayout(binding = 0) ACCESS buffer B { P p[]; };\n#define ALSO " + also +
                            "\n");
  };
  write_struct("vec2 id; int age; float gone; mat2 m; float tail[2];", "q.gone == 0");
  dir.write("seed.comp",
            compute("#define ACCESS\n#include \"p.glsl\"",
                    "p[i].id.xy = vec2(i, 7); p[i].age = 0; p[i].m[1][0] = 5; p[i].tail[1] = i;"));
  dir.write("step.comp", compute("#define ACCESS\n#include \"p.glsl\"", "p[i].age += 1;"));
  dir.write("show.frag", fragment(R"(#define ACCESS readonly
      #include "p.glsl"
      layout(push_constant) uniform F { int frame; };
      vec4 check() {
        for (int i = 0; i < p.length(); ++i) {
          P q = p[i];
          if (q.id.xy != vec2(i, 7) || q.age != frame + 1 || q.m[1][0] != 5 || q.tail[1] != i || !(ALSO)) return vec4(0);
        }
        return vec4(p[0].id.length(), p[0].tail.length(), p.length() / 100, 255) / 255;
      })",
                                  "check()"));
  input.size = {1, 1};
  open_scene(
      "buffers.p.count = 300\npasses = [{ compute = 'seed.comp', run = 'once' }, { compute = 'step.comp' }, "
      "{ fragment = 'show.frag' }]");
  draw(4);
  EXPECT_EQ(pixel(), (Rgba{2, 2, 3, 255})) << errors();
  write_struct("float tail[3]; vec4 added; mat3 m; float age; vec3 id;", "q.added == vec4(0) && q.id.z == 0");
  EXPECT_TRUE(shows({3, 3, 3, 255}));
}

TEST_F(Editing, PassesThatDisagreeAboutABufferWaitForEachOther) {
  const auto write_pair = [&](const std::string& name, const std::string& members) {
    dir.write(name, name == "a.comp"
                        ? compute("layout(binding = 0) buffer b { " + members + " };", "x = 1;")
                        : checking("layout(binding = 0) readonly buffer b { " + members + " };", "x == 1"));
  };
  write_pair("a.comp", "float x;");
  write_pair("a.frag", "float x;");
  open_scene("buffers.b = {}\npasses = [{ compute = 'a.comp', run = 'once' }, { fragment = 'a.frag' }]");
  EXPECT_EQ(next_pixel(), green);
  write_pair("a.frag", "vec4 y; float x;");
  EXPECT_TRUE(complains("lays out the buffer 'b' differently from the pass 'a'"));
  EXPECT_EQ(pixel(), green);
  write_pair("a.comp", "vec4 y; float x;");
  EXPECT_TRUE(until([&] { return errors().empty(); }));
  EXPECT_EQ(next_pixel(), green);
}

TEST_F(Editing, APassRunsAgainOnReloadOnlyIfItAsksTo) {
  const auto write_shader = [&](const std::string& step) {
    dir.write("add.frag",
              fragment("", "vec4(" + step + " / 255.0) * vec4(equal(ivec4(0, 1, 2, 3), ivec4(CHANNEL)))"));
  };
  write_shader("1");
  open_scene(
      R"(passes = [{ fragment = "add.frag", blend = "add", clear = false, run = "once", defines.CHANNEL = 0 },
                { fragment = "add.frag", blend = "add", clear = false, run = "on-reload", defines.CHANNEL = 1 }])");
  draw(3);
  EXPECT_EQ(pixel(), (Rgba{1, 1, 0, 0}));
  write_shader("10");
  EXPECT_TRUE(shows({1, 11, 0, 0}));
}

TEST_F(Editing, TweaksOutliveReloadsUntilTheSceneChangesThatValue) {
  write_tinted_shader();
  open_scene(tinted_scene("[1, 0, 0]"));
  tweaks().set("tint", {0, 1, 0});
  const std::vector<Pipeline> before = pipelines();
  write_scene(tinted_scene("[1, 0, 0]") + "defines.REBUILD = 1");
  EXPECT_TRUE(until([&] { return pipelines().size() == 1 && pipelines() != before; }));
  EXPECT_EQ(pixel(), green);
  write_scene(tinted_scene("[0, 0, 1]"));
  EXPECT_TRUE(shows(blue));
}

TEST_F(Editing, SavedValuesComeBackAndLeaveTheSceneAlone) {
  write_tinted_shader();
  open_scene(tinted_scene("[1, 0, 0]"));
  tweaks().set("tint", {1, 0, 0});
  EXPECT_FALSE(scene().has_unsaved_parameters());
  tweaks().set("tint", {0, 1, 0});
  EXPECT_TRUE(scene().has_unsaved_parameters());
  must(scene().save_parameters());
  EXPECT_FALSE(scene().has_unsaved_parameters());
  EXPECT_EQ(must(read_file(dir / "kiln.toml")), "version = 1\n" + tinted_scene("[1, 0, 0]"));

  open();
  EXPECT_EQ(next_pixel(), green);
  dir.write("kiln.values.toml", "version = 1\npasses.a.tint = [0, 0, 1]");
  EXPECT_TRUE(shows(blue));

  dir.write("kiln.values.toml", "version = 3");
  EXPECT_EQ(error_of(scene().save_parameters()).code, "scene-version");
  EXPECT_EQ(must(read_file(dir / "kiln.values.toml")), "version = 3");
  std::filesystem::resize_file(dir / "kiln.values.toml", max_file_size + 1);
  EXPECT_EQ(error_of(scene().save_parameters()).code, "file-too-large");

  open("a.frag");
  tweaks().set("tint", {0, 1, 0});
  must(scene().save_parameters());
  open("a.frag");
  EXPECT_EQ(next_pixel(), green);
}

}  // namespace
}  // namespace kiln::test
