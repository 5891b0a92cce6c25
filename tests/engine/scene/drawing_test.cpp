// What lone shaders and scenes draw, and what they refuse.
#include "engine/scene/pass.hpp"
#include "tests/engine/scene/viewer.hpp"

namespace kiln::test {
namespace {

class Drawing : public testing::Test, public Viewer {};

TEST_F(Drawing, KnownMembersAreFilledInTheirOwnTypes) {
  dir.write("a.frag",
            checking(R"(
      layout(binding = 0) uniform Block { float time; int u_time; uvec2 resolution; float timeDelta; float other;
                                          mat4 view_projection; mat4 inverse_view; mat3 view; vec3 camera_position; };
      layout(push_constant) uniform Push { layout(offset = 16) float frame; vec4 mouse; };
      vec4 centre = view_projection * vec4(0, 0, 0, 1), above = view_projection * vec4(0, 1, 0, 1);)",
                     "time == 2.5 && u_time == 3 && resolution == uvec2(8, 4) && timeDelta == 0.25 && "
                     "other == 0 && frame == 2 && mouse == vec4(3, 1, 0, 0) && length(centre.xy) < 1e-5 && "
                     "above.y < 0 && abs(length(camera_position) - 4) < 1e-5 && camera_position.y > 0 && "
                     "distance(inverse_view[3].xyz, camera_position) < 1e-5 && "
                     "distance(view * camera_position, vec3(0, 0, 4)) < 1e-5"));
  input = {.size = {8, 4}, .time = 2.25, .time_delta = 0.25, .pointer = {3, 1}};
  open("a.frag");
  draw(2);
  input.time = 2.5;
  EXPECT_EQ(next_pixel(), green);
  tweaks().set("time", {0});
  EXPECT_NE(next_pixel(), green);
}

TEST_F(Drawing, ShadertoysMouseFollowsItsRules) {
  dir.write("a.glsl",
            "void mainImage(out vec4 c, vec2 p) { c = vec4((p.x < 1. ? iMouse.xyz : iMouse.www) + 100., 1) / "
            "255.; }");
  open("a.glsl");
  const auto mouse_after = [&](scene::Pointer pointer) {
    input.pointer = pointer;
    const Rgba first = next_pixel();
    return Rgba{first[0] - 100, first[1] - 100, first[2] - 100, pixel(1)[0] - 100};
  };
  EXPECT_EQ(mouse_after({5, 5}), (Rgba{0, 0, 0, 0}));
  EXPECT_EQ(mouse_after({2, 1, true}), (Rgba{2, 7, 2, 7}));
  EXPECT_EQ(mouse_after({4, 3, true}), (Rgba{4, 5, 2, -7}));
  EXPECT_EQ(mouse_after({6, 6}), (Rgba{4, 5, -2, -7}));
}

TEST_F(Drawing, DraggingOrbitsAndScrollingZooms) {
  dir.write("a.frag", fragment("layout(push_constant) uniform P { vec3 camera_position; };",
                               "vec4((camera_position + 100) / 255, 1)"));
  open_scene("camera = { distance = 10, pitch = 0 }\n[[passes]]\nfragment = 'a.frag'");
  input.pointer = {0, 0, true};
  EXPECT_EQ(next_pixel(), (Rgba{100, 100, 110, 255}));
  input.pointer = {4, 0, true, 1};
  EXPECT_EQ(next_pixel(), (Rgba{91, 100, 100, 255}));
}

TEST_F(Drawing, ALoneShaderGetsStandIns) {
  const std::pair<const char*, const char*> cases[] = {
      {"layout(binding = 0) uniform sampler2D a[2]; layout(set = 2, binding = 5) uniform samplerCube b;"
       "layout(binding = 1) uniform sampler3D c; layout(binding = 2) uniform sampler1DArray d;"
       "layout(binding = 3) uniform samplerCubeArray e; layout(binding = 4) uniform samplerBuffer unused;",
       "texture(a[0], uv) != texture(a[1], uv + 0.3) && texture(b, uv.xyy).r * texture(c, uv.xyy).r * "
       "texture(d, uv).r * texture(e, uv.xyxy).r > 0"},
      {"layout(binding = 0) uniform usampler2D a; layout(binding = 1) uniform itexture2DArray b;"
       "layout(binding = 2) uniform sampler s; layout(binding = 3) uniform sampler2DShadow c;",
       "texture(a, uv).r > 0 && texture(isampler2DArray(b, s), uv.xyy) != ivec4(0) && texture(c, vec3(uv, "
       "0.5)) == 1"},
      {"layout(binding = 0) readonly buffer A { vec4 head; float tail[]; } a[2];"
       "layout(binding = 1, r32ui) uniform uimage2D b; layout(binding = 2) uniform B { int x; } c[2];",
       "a[1].head == vec4(0) && a[0].tail.length() >= 64 && imageSize(b) == ivec2(8) && "
       "imageAtomicAdd(b, ivec2(gl_FragCoord), 1u) == 0 && c[1].x == 0"}};
  for (const auto& [declarations, condition] : cases) {
    dir.write("a.frag", checking(declarations, condition));
    open("a.frag");
    EXPECT_EQ(next_pixel(), green) << declarations << errors();
  }
}

TEST_F(Drawing, WhatCannotBeServedIsRefusedByNameAndThePictureStays) {
  dir.write("a.frag", checking("", "true"));
  open("a.frag");
  const std::array<const char*, 3> cases[] = {
      {"layout(binding = 0) uniform samplerBuffer texels;", "texelFetch(texels, 0)", "'texels'"},
      {"layout(binding = 0) uniform sampler2DMS many;", "texelFetch(many, ivec2(0), 0)", "'many'"},
      {"layout(input_attachment_index = 0, binding = 0) uniform subpassInput earlier;",
       "subpassLoad(earlier)", "'earlier'"},
      {"layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform samplerShadow bare;",
       "vec4(texture(sampler2DShadow(t, bare), uv.xyy))", "'bare'"},
      {"layout(binding = 0) uniform Huge { vec4 v[5000]; };", "v[7]", "'Huge'"},
      {"layout(location = 1) out vec4 second;", "second = vec4(1)", "'second'"},
      {"#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R { vec4 v; };"
       "layout(binding = 0) buffer B { R lists[2]; };",
       "lists[1].v", "'lists'"}};
  for (const auto& [declarations, colour, name] : cases) {
    dir.write("a.frag", fragment(declarations, colour));
    EXPECT_TRUE(complains(name)) << name;
    EXPECT_EQ(pixel(), green);
  }
}

TEST_F(Drawing, WhatAShaderLeavesUnwrittenIsOpaqueBlack) {
  dir.write("a.frag",
            "#version 450\nlayout(location = 0) out vec3 c;\n"
            "void main() { if (gl_FragCoord.x < 1) discard; c = vec3(0, 1, 0); }");
  open("a.frag");
  EXPECT_EQ(next_pixel(), (Rgba{0, 0, 0, 255}));
  EXPECT_EQ(pixel(1), green);
}

// lavapipe keeps a target's pixels even when told not to care, so only the plan can show this.
TEST_F(Drawing, AShaderThatMasksItsSamplesDoesNotCoverItsTarget) {
  for (const bool masks : {false, true}) {
    dir.write("a.frag", fragment("", masks ? "vec4(gl_SampleMask[0] = int(uv.x > 0.5))" : "vec4(1)"));
    open("a.frag");
    draw();
    EXPECT_EQ(scene().passes()[0].plan->covers, !masks);
  }
}

TEST_F(Drawing, ALongPassIsTimedAcrossTheCountersWrap) {
  vk.properties.limits.timestampPeriod = 1;
  vk.GetQueryPoolResults = [](VkDevice, VkQueryPool, std::uint32_t, std::uint32_t, std::size_t, void* data,
                              VkDeviceSize, VkQueryResultFlags) {
    static_cast<std::uint64_t*>(data)[0] = (std::uint64_t{1} << 36) - 1'000'000'000;
    static_cast<std::uint64_t*>(data)[1] = 2'000'000'000;
    return VK_SUCCESS;
  };
  dir.write("a.frag", fragment("", "vec4(1)"));
  open("a.frag");
  input.timed = true;
  draw(5);
  ASSERT_EQ(scene().pass_times().size(), 1);
  EXPECT_EQ(scene().pass_times().begin()->second, 3000);
}

TEST_F(Drawing, AComputeShaderKeepsItsPictureAcrossFramesAndResizes) {
  dir.write("a.glsl",
            compute("#pragma shader_stage(compute)\nlayout(binding = 0, rgba32f) uniform image2D sum;",
                    "imageStore(sum, at, imageLoad(sum, at) + 1.0 / 255);"));
  open("a.glsl");
  for (const VkExtent2D size : {VkExtent2D{8, 8}, {3, 17}, {40, 2}, {40, 2}, {7, 5}}) {
    input.size = size;
    draw();
  }
  EXPECT_EQ(pixel(6, 4), (Rgba{5, 5, 5, 5}));
}

TEST_F(Drawing, OnlyWhatNoEditCouldMendFailsToOpen) {
  dir.write("notes.txt", "Buy milk.");
  dir.write("a.vert", "#version 450\nvoid main() {}");
  EXPECT_THROW(open("absent.frag"), std::runtime_error);
  EXPECT_THROW(open("notes.txt"), std::runtime_error);
  EXPECT_THROW(open("a.vert"), std::runtime_error);

  const std::string head = "#pragma shader_stage(compute)\nlayout(binding = 0) writeonly uniform image2D o;";
  dir.write("a.glsl", compute(head, "oops;"));
  open("a.glsl");
  EXPECT_EQ(next_pixel(), no_picture);
  EXPECT_TRUE(contains(errors(), "a.glsl:6: error")) << errors();
  dir.write("a.glsl", compute(head, "imageStore(o, at, vec4(0, 1, 0, 1));"));
  EXPECT_TRUE(shows(green));
  EXPECT_EQ(errors(), "");
}

TEST_F(Drawing, APassReadsTheLatestContentsOrThePreviousFrames) {
  dir.write("count.frag", fragment("layout(binding = 0) uniform sampler2D sum;", "texture(sum, uv) + 1"));
  dir.write("count.comp", compute("layout(binding = 0, r32f) readonly uniform image2D before;"
                                  "layout(binding = 1, r32f) writeonly uniform image2D after;",
                                  "if (i > 0) imageStore(after, at, imageLoad(before, ivec2(0)) + 100);"));
  dir.write("show.frag", fragment("layout(binding = 0) uniform sampler2D s[2];",
                                  "vec4(texture(s[0], uv).r, texture(s[1], uv).r, 0, 0) / 255"));
  open_scene(R"(images.sum.format = "r32f"
      passes = [{ fragment = "count.frag", targets = "sum", repeat = 3 },
                { compute = "count.comp", bind = { before = "sum", after = "sum" } },
                { fragment = "show.frag", bind = { s = "sum", "s[1]" = "sum.previous" } }])");
  draw(4);
  EXPECT_EQ(pixel(0), (Rgba{12, 9, 0, 0})) << errors();
  EXPECT_EQ(pixel(5), (Rgba{112, 109, 0, 0}));
}

TEST_F(Drawing, ImagesAreTheRightWayUpForEachDialect) {
  dir.write("toy.glsl",
            "void mainImage(out vec4 c, vec2 p) { c = p.y > 4. ? vec4(0, 1, 0, 1) : vec4(0, 0, 1, 1); }");
  dir.write("copy.frag", fragment("layout(binding = 0) uniform sampler2D a;", "texture(a, uv)"));
  dir.write("copy.glsl",
            "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel2, p / iChannelResolution[2].xy); }");
  for (const std::string last : {"", ", { fragment = 'copy.glsl', bind.iChannel2 = 'picture' }"}) {
    open_scene(
        "images.a = {}\npasses = [{ fragment = 'toy.glsl', targets = 'a' }, { fragment = 'copy.frag' }" +
        last + "]");
    draw(2);
    EXPECT_EQ(pixel(0, 0), green) << errors();
    EXPECT_EQ(pixel(0, 7), blue);
  }
}

TEST_F(Drawing, TexturesComeFromFiles) {
  must(write_png(dir / "a.png", {1, 2, {255, 0, 0, 255, 0, 0, 188, 255}}));
  must(write_png(dir / "b.png", {1, 1, {0, 255, 0, 255}}));
  must(write_png(dir / "c.png", {1, 1, {0, 0, 255, 255}}));
  dir.write("d.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x84");
  dir.write(
      "a.frag",
      checking(R"(layout(binding = 0) uniform sampler2D plain; layout(binding = 1) uniform sampler2D turned;
      layout(binding = 2) uniform sampler2D bright; layout(binding = 3) uniform samplerCube sky;)",
               "texelFetch(plain, ivec2(0), 0).r == 1 && abs(textureLod(plain, uv, 9).r - 0.5) < 0.01 && "
               "abs(texelFetch(turned, ivec2(0), 0).b - 0.5) < 0.01 && texture(bright, uv).rgb == vec3(8, 4, "
               "2) && "
               "texture(sky, vec3(0, 1, 0)).b > 0.99 && texture(sky, vec3(0, -1, 0)).g > 0.99"));
  open_scene(R"(passes = [{ fragment = "a.frag" }]
      [images]
      plain.file = "a.png"
      turned = { file = "a.png", flip = true, srgb = true }
      bright.file = "d.hdr"
      sky.file = ["b.png", "b.png", "c.png", "b.png", "b.png", "b.png"])");
  EXPECT_EQ(next_pixel(), green) << errors();
}

TEST_F(Drawing, DrawsTestDepthBlendAndFillSeveralTargets) {
  dir.write("quad.vert", R"(#version 450
      layout(location = 3) in vec3 inPosition;
      layout(push_constant) uniform V { float z; };
      void main() { gl_Position = vec4(inPosition.x, -inPosition.y, z, 1); })");
  dir.write("two.frag", R"(#version 450
      layout(push_constant) uniform F { float z; vec4 tint; };
      layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;
      void main() { first = tint; second = vec4(z); })");
  dir.write("dot.vert", R"(#version 450
      void main() { gl_Position = vec4(-0.875 + 0.25 * gl_InstanceIndex, -0.875, 0, 1); gl_PointSize = 1; })");
  dir.write("dot.frag", "#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(1); }");
  dir.write("show.frag",
            checking("layout(binding = 0) uniform sampler2D s[3];",
                     "texture(s[0], uv) == vec4(1, 2, 0, 0) + vec4(uv.x < 0.375 && uv.y < 0.125) && "
                     "texture(s[1], uv).r == 0.75 && texture(s[2], uv).r == 0.25"));
  std::string toml = "images = { a = {}, b = {} }\nbuffers.dots.count = 3\n";
  for (const char* rest : {"parameters = { z = 0.5, tint = [1, 0, 0, 0] }\ncull = 'back'",
                           "parameters = { z = 0.75, tint = [9, 9, 9, 9] }",
                           "parameters = { z = 0.25, tint = [0, 2, 0, 0] }\nblend = 'add'",
                           "parameters = { z = 0, tint = [9, 9, 9, 9] }\ncull = 'front'"}) {
    toml +=
        "[[passes]]\nvertex = 'quad.vert'\nfragment = 'two.frag'\nmesh = 'quad'\ntargets = ['a', 'b']\n"
        "depth = true\n" +
        std::string(rest) + "\n";
  }
  open_scene(toml + R"([[passes]]
      vertex = "dot.vert"
      fragment = "dot.frag"
      topology = "points"
      instances = "dots"
      targets = "a"
      blend = "add"
      [[passes]]
      fragment = "show.frag"
      bind = { "s[0]" = "a", "s[1]" = "b", "s[2]" = "a.depth" })");
  draw(2);
  for (const std::uint32_t x : {0, 2, 3}) EXPECT_EQ(pixel(x), green) << x << errors();
}

TEST_F(Drawing, MistakesBetweenSceneAndShaderNameTheLine) {
  dir.write("read.frag",
            fragment("layout(binding = 0) uniform sampler2D normal_map;", "texture(normal_map, uv)"));
  dir.write("store.comp",
            compute("layout(binding = 0, r32f) uniform image2D a;", "imageStore(a, at, vec4(1));"));
  dir.write("fill.comp", compute("layout(binding = 0) buffer B { float b[]; };", "b[i] = 1;"));
  dir.write("a.vert",
            "#version 450\nlayout(location = 0) in vec4 postion; void main() { gl_Position = postion; }");
  dir.write("b.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }");
  dir.write("bad.png", "\x89PNG");
  const std::pair<const char*, const char*> cases[] = {
      {"images.normalmap = {}\n[[passes]]\nfragment = 'read.frag'", "did you mean 'normalmap'?"},
      {"\n[[passes]]\nfragment = 'raed.frag'", "did you mean 'read.frag'?"},
      {"images.normal_map.format = 'r8ui'\n[[passes]]\nfragment = 'read.frag'", "has the format r8ui"},
      {"images.normal_map.size = [2, 2, 2]\n[[passes]]\nfragment = 'read.frag'", "is 3D"},
      {"images.a = {}\n[[passes]]\ncompute = 'store.comp'", "declared for r32f texels"},
      {"buffers.b = {}\n[[passes]]\ncompute = 'fill.comp'", "[buffers.b] needs a 'count'"},
      {"buffers.b.count = 1\n[[passes]]\ncompute = 'fill.comp'\nthreads = [1, 268435456]", "workgroups"},
      {"passes = []\nimages.a = { size = [16384, 16384, 9] }", "over the limit"},
      {"\n[[passes]]\nvertex = 'a.vert'\nmesh = 'cube'", "did you mean 'position'?"},
      {"\n[[passes]]\nvertex = 'b.vert'\ntopology = 'points'", "gl_PointSize"},
      {"\n[[passes]]\nfragment = 'b.vert'", "needs a fragment shader"}};
  for (const auto& [toml, message] : cases) {
    open_scene(toml);
    EXPECT_EQ(next_pixel(), no_picture);
    EXPECT_TRUE(contains(errors(), message)) << errors();
    EXPECT_TRUE(contains(errors(), "kiln.toml:3: error") || contains(errors(), "kiln.toml:4: error"))
        << errors();
  }
  open_scene("images.a.file = 'bad.png'");
  EXPECT_TRUE(contains(errors(), "bad.png: error: it is not a PNG")) << errors();
}

TEST_F(Drawing, AnAbsentTextureIsAnErrorAndAStandInUntilItArrives) {
  dir.write("a.frag", checking("layout(binding = 0) uniform sampler2D sky;", "textureSize(sky, 0).x == 1"));
  open_scene("images.sky.file = 'sky.hdr'\n[[passes]]\nfragment = 'a.frag'");
  EXPECT_EQ(next_pixel(), (Rgba{255, 0, 0, 255}));
  EXPECT_TRUE(contains(errors(), "there is no file")) << errors();
  dir.write("sky.hdr", "#?RADIANCE\n\n-Y 1 +X 1\n\x80\x40\x20\x84");
  EXPECT_TRUE(shows(green));
  EXPECT_EQ(errors(), "");
}

TEST_F(Drawing, ANameThatReachesNothingIsReportedOnce) {
  dir.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }");
  open_scene("images.a = {}\nparameters.iTme = 1\n[[passes]]\nfragment = 'a.glsl'\nbind.iChanel0 = 'a'");
  draw(3);
  ASSERT_EQ(log.size(), 3U) << to_string(log);
  EXPECT_TRUE(contains(log[0].message, "'iChannel0' has no texture")) << to_string(log);
  EXPECT_TRUE(log[1].line == 6 && contains(log[1].message, "did you mean 'iChannel0'?")) << to_string(log);
  EXPECT_TRUE(log[2].line == 3 && contains(log[2].message, "did you mean 'iTime'?")) << to_string(log);
  EXPECT_EQ(errors(), to_string(log));
  EXPECT_NE(pixel(), no_picture);
}

// The validation layer reports no write after a write between dispatches, so the commands are read instead.
TEST_F(Drawing, BarriersSeparateJustTheDispatchesThatConflict) {
  static std::string commands;
  vk.CmdDispatch = [](VkCommandBuffer, std::uint32_t, std::uint32_t, std::uint32_t) { commands += 'd'; };
  vk.CmdPipelineBarrier2 = [](VkCommandBuffer cmd, const VkDependencyInfo* info) {
    const auto note = [](const auto& barrier) {
      const bool between_dispatches =
          (barrier.srcStageMask & barrier.dstStageMask & VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT) != 0;
      if (!between_dispatches || (barrier.srcAccessMask & VK_ACCESS_2_SHADER_WRITE_BIT) == 0) return;
      commands += (barrier.dstAccessMask & VK_ACCESS_2_SHADER_WRITE_BIT) != 0 ? 'W' : 'R';
    };
    for (const auto& barrier : std::span(info->pMemoryBarriers, info->memoryBarrierCount)) note(barrier);
    for (const auto& barrier : std::span(info->pImageMemoryBarriers, info->imageMemoryBarrierCount))
      note(barrier);
    device().vk().CmdPipelineBarrier2(cmd, info);
  };
  dir.write("write.comp", compute("layout(binding = 0) writeonly buffer B { float b; };", "b = 1;"));
  dir.write("read.comp",
            compute("layout(binding = 0) readonly buffer B { float b; }; shared float s;", "s = b;"));
  dir.write("store.comp", compute("layout(binding = 0) writeonly uniform image2D picture;",
                                  "imageStore(picture, at, vec4(1));"));
  open_scene(R"(buffers.b = {}
      passes = [{ compute = "write.comp" }, { compute = "write.comp" }, { compute = "read.comp", repeat = 2 },
                { compute = "store.comp", repeat = 2 }])");
  draw();
  EXPECT_EQ(std::exchange(commands, ""), "dWdRdddWd") << errors();
  draw();
  EXPECT_EQ(std::exchange(commands, ""), "WdWdRddWdWd");
}

TEST_F(Drawing, TheKeyboardHasRowsOfHeldPressedAndToggledKeys) {
  dir.write("a.glsl",
            "float key(int row) { return texelFetch(iChannel1, ivec2(65, row), 0).x; }\n"
            "void mainImage(out vec4 c, vec2 p) { c = vec4(key(0), key(1), key(2), 1); }");
  open_scene("passes = [{ fragment = 'a.glsl', bind.iChannel1 = 'keyboard' }]");
  const std::pair<bool, Rgba> frames[] = {{false, {0, 0, 0, 255}},
                                          {true, {255, 255, 255, 255}},
                                          {true, {255, 0, 255, 255}},
                                          {false, blue},
                                          {true, {255, 255, 0, 255}}};
  for (const auto& [down, rows] : frames) {
    input.keys[65] = down;
    EXPECT_EQ(next_pixel(), rows) << errors();
  }
}

TEST_F(Drawing, AnExportKeepsItsBuffersThroughResizesAndEdits) {
  const auto write_export = [&](const std::string& mark) {
    dir.write("a.json", R"({"renderpass": [
        {"type": "image", "inputs": [{"type": "buffer", "id": 257, "channel": 0}],
         "code": "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(1, 2), 0) / 255.; c.b = MARK; }"},
        {"type": "buffer", "outputs": [{"id": 257}], "inputs": [{"type": "buffer", "id": 257, "channel": 0}],
         "code": "void mainImage(out vec4 c, vec2 p) { c = iFrame == 0 ? floor(p).xyxy : texelFetch(iChannel0, ivec2(p), 0); }"},
        {"type": "common", "code": "#define MARK )" +
                            mark + "\"}]}");
  };
  write_export("0.");
  open("a.json");
  draw(2);
  input.size = {20, 30};
  EXPECT_EQ(next_pixel(), (Rgba{1, 2, 0, 255})) << errors();
  write_export("1.");
  EXPECT_TRUE(shows({1, 2, 255, 255}));
}

}  // namespace
}  // namespace kiln::test
